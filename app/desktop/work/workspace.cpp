#include "app/desktop/work/workspace.hpp"

#include <fmt/core.h>

#include "compute/core/limits.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::desktop {

using session::Document;

std::string title_of(const Step& step) {
  const Operation* operation = ops::catalog().find(step.operation);
  return operation != nullptr ? operation->title : step.operation;
}

Workspace::Workspace(Document document) : history_(std::move(document)) {
  if (!this->document().steps.empty()) selected_ = this->document().steps.front().id;
  select_untrusted_step();
}

void Workspace::announce(int old_position) {
  const Pipeline& steps = document().steps;
  if (selected_step() == nullptr) {
    selected_ = steps.empty()
                    ? 0
                    : steps[std::clamp(old_position, 0, static_cast<int>(steps.size()) - 1)].id;
  }
  Q_EMIT document_changed();
  Q_EMIT selection_changed();
}

void Workspace::edit(const std::string& title, const std::function<void(Document&)>& change,
                     const std::string& gesture) {
  Document changed = document();
  change(changed);
  if (complete_edit) complete_edit(document(), changed);
  if (changed == document()) return;
  const int position = document().position_of(selected_);
  history_.apply(std::move(changed), title, gesture);
  announce(position);
}

void Workspace::edit_step(int step_id, const std::string& title,
                          const std::function<void(Step&)>& change, const std::string& gesture) {
  const int position = document().position_of(step_id);
  if (position >= 0)
    edit(
        title, [&](Document& changed) { change(changed.steps[position]); }, gesture);
}

void Workspace::adopt(session::History history) {
  history_ = std::move(history);
  announce(0);
}

void Workspace::undo() {
  const int position = document().position_of(selected_);
  history_.undo();
  announce(position);
}

void Workspace::redo() {
  const int position = document().position_of(selected_);
  history_.redo();
  announce(position);
}

void Workspace::add_step(const std::string& operation) {
  if (operation == "kernel") return insert(session::templates().front().document().steps.front());
  Step step{.operation = operation};
  // A step that needs further inputs starts with them, so that it shows something at once.
  for (const Port& port : ops::catalog().overloads(operation).front()->inputs) {
    if (port.name != "in" && !port.optional) step.sources[port.name] = "@input";
  }
  insert(step);
}

void Workspace::add_template(const session::Template& example) {
  const Document made = example.document();
  const bool has_data = document().current_source() != nullptr || !document().steps.empty();
  if (made.steps.size() == 1 && has_data) return insert(made.steps.front());
  edit("Open a template", [&](Document& changed) {
    changed = made;
    selected_ = std::ranges::find_if(made.steps, session::holds_code)->id;
  });
}

void Workspace::add_recipe(const session::Offer& recipe) {
  Pipeline steps;
  for (const std::string& spec : recipe.specs) steps.push_back(parse_spec(spec));
  insert(steps, recipe.title);
}

void Workspace::insert(const Step& step) { insert({step}, title_of(step)); }

void Workspace::insert(const Pipeline& steps, const std::string& title) {
  if (std::ssize(document().steps) + std::ssize(steps) > limits::kMaxSteps) return;
  int position = document().position_of(selected_);
  edit("Add " + title, [&](Document& changed) {
    for (const Step& step : steps) selected_ = changed.insert(step, ++position).id;
  });
}

void Workspace::remove_step(int step_id) {
  const int position = document().position_of(step_id);
  if (position < 0) return;
  edit("Remove " + title_of(document().steps[position]),
       [&](Document& changed) { changed.steps.erase(changed.steps.begin() + position); });
}

void Workspace::move_step(int step_id, int position) {
  const int from = document().position_of(step_id);
  if (from < 0 || position < 0 || position >= std::ssize(document().steps)) return;
  const Step step = document().steps[from];
  edit("Move " + title_of(step), [&](Document& changed) {
    changed.steps.erase(changed.steps.begin() + from);
    changed.steps.insert(changed.steps.begin() + position, step);
  });
}

void Workspace::connect_step(int step_id, const std::string& port, int earlier_id,
                             const std::string& result) {
  edit("Change input", [&](Document& changed) {
    const std::string name = changed.name_step(changed.position_of(earlier_id));
    changed.steps.at(changed.position_of(step_id)).sources[port] =
        "@" + name + (result.empty() ? "" : "." + result);
  });
}

const Step* Workspace::selected_step() const {
  const int position = document().position_of(selected_);
  return position >= 0 ? &document().steps[position] : nullptr;
}

void Workspace::select_untrusted_step() {
  const auto step = std::ranges::find(document().steps, false, &Step::is_trusted);
  if (step != document().steps.end()) select_step(step->id);
}

void Workspace::select_step(int step_id) {
  if (std::exchange(selected_, step_id) != step_id) Q_EMIT selection_changed();
}

}  // namespace warplight::desktop
