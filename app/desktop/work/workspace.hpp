#pragma once

#include <QObject>

#include "app/session/code.hpp"
#include "app/session/history.hpp"
#include "app/session/search.hpp"

namespace warplight::desktop {

/// The document that the window edits, with its undo history and the selected step.
class Workspace : public QObject {
  Q_OBJECT

 public:
  explicit Workspace(session::Document document);

  const session::Document& document() const { return history_.document(); }
  const session::History& history() const { return history_; }

  /// Takes over the undo history of another window on the same document.
  void adopt(session::History history);

  /// Every change goes through here. See History::apply for `gesture`.
  void edit(const std::string& title, const std::function<void(session::Document&)>& change,
            const std::string& gesture = {});
  void edit_step(int step_id, const std::string& title, const std::function<void(Step&)>& change,
                 const std::string& gesture = {});
  /// If set, it is shown the document before and after each edit, and may add to that edit.
  std::function<void(const session::Document&, session::Document&)> complete_edit;
  void end_gesture() { history_.end_gesture(); }
  void undo();
  void redo();

  /// Adds an operation after the selected step, and selects it.
  void add_step(const std::string& operation);
  /// The same for a template. One with data of its own replaces the document.
  void add_template(const session::Template& example);
  /// All of its steps, as one edit.
  void add_recipe(const session::Offer& recipe);
  void remove_step(int step_id);
  void move_step(int step_id, int position);

  /// Makes an earlier step, or one of its results, the source of a step's port. The earlier
  /// one is given a name if it has none.
  void connect_step(int step_id, const std::string& port, int earlier_id,
                    const std::string& result);

  /// Null if there are no steps.
  const Step* selected_step() const;
  void select_step(int step_id);
  /// Selects the first step whose code waits to be trusted, if there is one.
  void select_untrusted_step();

 Q_SIGNALS:
  void document_changed();
  void selection_changed();

 private:
  void announce(int old_position);
  void insert(const Step& step);
  void insert(const Pipeline& steps, const std::string& title);

  session::History history_;
  int selected_ = 0;
};

/// An operation's title, or its name if there is no such operation.
std::string title_of(const Step& step);

}  // namespace warplight::desktop
