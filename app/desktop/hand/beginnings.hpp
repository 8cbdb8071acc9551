#pragma once

// Edits that put in place the steps which some work by hand needs. Each returns the id of the step
// to select, and uses one that is there already. `frame` is of the document before the edit.

#include "app/desktop/work/frame.hpp"

namespace warplight::desktop {

/// For any operation that has a gesture. Throws Error if there is nothing for it to work on.
int begin_by_hand(const std::string& operation, session::Document& document, const Frame& frame,
                  int selected_id);

/// A `learn` step waits, switched off, for its second class, and a `within` step for its first
/// mark. After an edit of its marks, this switches it on or off, with any `classify` that reads it.
void follow_marks(const Step& before, session::Document& document);

/// `objects` and `regions`, after the `classify` that reads a `learn` step.
int add_objects(session::Document& document, int learn_id);

/// A `relabel` step that keeps the objects in the table on show.
int keep_listed_objects(session::Document& document, const Frame& frame);

/// Other methods and preconditioners, before an iterative solver and on the same system.
int add_rival_solvers(session::Document& document, const Frame& frame, int selected_id);

}  // namespace warplight::desktop
