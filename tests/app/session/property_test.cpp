// Undo and session files, on random edits.

#include "app/session/code.hpp"
#include "app/session/history.hpp"
#include "app/session/session_file.hpp"
#include "compute/ops/operations.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/properties.hpp"

namespace warplight::testing {
namespace {

using namespace session;
namespace fs = std::filesystem;

std::string draw_name() {
  return draw_text(
      {"a", " ", "@", "sample:", ",", "\"", "\\", "\n", "=", "[", "é", "写", "ع", "\xe9"}, 1, 4);
}

Source draw_source(const fs::path& folder) {
  Source source{draw_flag() ? "sample:cat" : folder / draw_name()};
  if (draw_flag()) source.pages = Pages{draw(1, 2), draw_from<int>({2, 9, Pages::kLast})};
  source.projection = static_cast<Projection>(draw(0, 2));
  if (draw_flag()) source.stack = {"ZYX", {2, 0.1, 1.0 / 3}, "um", draw(0, 2)};
  if (draw_flag()) source.variable = draw_name();
  if (draw_flag()) source.kind = static_cast<Kind>(draw(0, 3));
  if (draw_flag()) source.role = static_cast<Role>(draw(0, 3));
  if (draw_flag()) source.table = {draw_flag(), static_cast<io::DateOrder>(draw(0, 1)), ','};
  return source;
}

void edit_step(Step& step, const fs::path& folder) {
  const std::vector<Parameter> parameters = ops::catalog().parameters(step.operation);
  switch (draw(0, 4)) {
    case 0: step.enabled = !step.enabled; break;
    case 1:
      step.*draw_from<std::string Step::*>({&Step::name, &Step::take, &Step::variant}) =
          draw_name();
      break;
    case 2: step.sources["with"] = draw_flag() ? "@input" : folder / draw_name(); break;
    case 3: step.sources["in"] = folder.parent_path() / draw_name(); break;
    default:
      if (parameters.empty()) break;
      // A session reads the file that a kernel follows.
      if (const std::string name = draw_from(parameters).name; name != "file")
        step.settings[name] = draw_flag() ? "2.5" : draw_name();
  }
}

Document edited(Document document, const fs::path& folder) {
  Pipeline& steps = document.steps;
  const auto any_step = [&] { return steps.begin() + draw(0, static_cast<int>(steps.size()) - 1); };
  switch (draw(0, steps.empty() ? 1 : 6)) {
    case 0: {
      const int position = draw(0, static_cast<int>(steps.size()));
      document.insert({.operation = draw_from(ops::catalog().names())}, position);
      break;
    }
    case 1:
      document.sources.push_back(draw_source(folder));
      document.current = draw(0, static_cast<int>(document.sources.size()) - 1);
      break;
    case 2: steps.erase(any_step()); break;
    case 3: std::iter_swap(steps.begin(), any_step()); break;
    default: edit_step(*any_step(), folder);
  }
  return document;
}

TEST(Property, UndoAndRedoWalkTheListOfEdits) {
  check_property(200, [] {
    History history;
    std::vector<Document> model = {{}};
    std::size_t position = 0;
    for (int moves = draw(1, 30); moves > 0; --moves) {
      const int move = draw(0, 3);
      if (move == 2) {
        history.undo();
        position -= position > 0 ? 1 : 0;
      } else if (move == 3) {
        history.redo();
        position += position + 1 < model.size() ? 1 : 0;
      } else {
        // A drag is several changes that count as one, and as none if they cancel out.
        bool has_changed = false;
        for (int changes = move == 0 ? 1 : draw(2, 4); changes > 0; --changes) {
          const Document next =
              draw(0, 4) == 4 ? model[position] : edited(history.document(), "/data");
          has_changed |= next != history.document();
          history.apply(next, "Edit", move == 0 ? "" : "drag");
          require(history.document() == next, "an edit is lost");
        }
        history.end_gesture();
        if (has_changed) model.resize(position + 1);
        if (history.document() != model[position]) {
          model.push_back(history.document());
          ++position;
        }
      }
      require(history.document() == model[position],
              "the document is not the one at this point of the list");
      require(history.undo_title().empty() == (position == 0), "undo is offered wrongly");
      require(history.redo_title().empty() == (position + 1 == model.size()),
              "redo is offered wrongly");
    }
  });
}

TEST(Property, ASavedSessionLoadsAsItWas) {
  const TemporaryFolder temporary;
  const fs::path folder = fs::canonical(temporary.path()) / "work";
  fs::create_directory(folder);
  check_property(150, [&] {
    Session saved;
    for (int edits = draw(0, 12); edits > 0; --edits)
      saved.document = edited(saved.document, folder);
    if (draw_flag()) saved.view["plot_x"] = draw_name();
    save_session(folder / "a.warplight", saved);
    const Session loaded = load_session(folder / "a.warplight");
    int id = 0;
    for (Step& step : saved.document.steps) {
      step.id = ++id;
      step.is_trusted = !holds_code(step);
    }
    require(loaded.document == saved.document && loaded.view == saved.view,
            contents_of(folder / "a.warplight"));
  });
}

}  // namespace
}  // namespace warplight::testing
