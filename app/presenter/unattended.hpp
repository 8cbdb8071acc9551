#pragma once

// Goes through a talk with nobody at the keyboard.

#include <ostream>

#include "app/presenter/view/projector.hpp"

namespace warplight::presenter {

struct Theatre {
  Screen& screen;
  Projector& projector;
  Show& show;

  /// Goes to a slide, and waits until its panes are whole and it has played for `seconds`.
  /// Throws Error, naming the slide, if it fails.
  void settle_on(int position, double seconds = 0) const;
  Value capture() const;
};

/// Carries out --frames on every slide, and --screenshot on the first.
void run_script(const Theatre& theatre, const instruments::Script& script, std::ostream& out);

/// Plays each slide, and checks the operations that it used against their references on `gpu`.
/// Returns whether all is well. `json` may be null.
bool rehearse(const Theatre& theatre, Device* gpu, std::ostream* json, std::ostream& messages);

/// Writes one page with each slide's picture, timings and source.
void export_handout(const Theatre& theatre, const std::string& path, std::ostream& messages);

}  // namespace warplight::presenter
