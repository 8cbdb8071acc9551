#include "app/desktop/dialogs/dialogs.hpp"
#include "app/desktop/hand/beginnings.hpp"
#include "app/desktop/hand/hand.hpp"
#include "app/desktop/menus/commands.hpp"
#include "app/desktop/window/main_window.hpp"
#include "compute/core/error.hpp"

namespace warplight::desktop {
namespace {

void add_beginnings(MainWindow& window, QMenu* menu) {
  for (const auto& [text, keys, button, operation] :
       {std::tuple{"&Learn from strokes", "Shift+L", "Learn", "learn"},
        {"&Correct objects", "Shift+E", "Correct", "correct"},
        {"Place &seeds", "Shift+S", "Seeds", "watershed"},
        {"L&imit the step to an area", "Shift+A", "Limit", "within"},
        {"C&rop with handles", "Shift+R", "Crop", "crop"},
        {"S&traighten", "Shift+H", "Straighten", "rotate"},
        {"&Perspective with handles", "Shift+P", "Perspective", "perspective"},
        {"Pick a &white", "Shift+W", "White balance", "white_balance"}}) {
    window.hand_bar().offer(
        add_command(menu, text, keys, [&window, name = operation] { window.hand().begin(name); }),
        button, {HandBar::kIdle});
  }
}

void find_objects(MainWindow& window) {
  const bool is_done = window.hand().edit(
      "Find objects", [](session::Document& document, const Frame& frame, int selected) {
        return add_objects(document, begin_by_hand("learn", document, frame, selected));
      });
  if (is_done) window.view_bar().set_tool(Tool::pan);
}

void save_model(MainWindow& window) {
  if (!window.evaluator().frame()->model)
    return window.banner().complain("There is no model yet. Paint two classes, or add a learner.");
  ask_for_path(
      window, "Save model", "Warplight model (*.wlmodel)", ".wlmodel",
      [&window](const std::filesystem::path& path) { window.exporter().export_model(path); });
}

}  // namespace

void build_draw_menu(MainWindow& window, QMenu* menu) {
  HandBar& bar = window.hand_bar();
  add_beginnings(window, menu);
  menu->addSeparator();
  add_command(menu, "&Next class", "C", [&] { bar.next_value(1); });
  add_command(menu, "Pre&vious class", "Shift+C", [&] { bar.next_value(-1); });
  add_command(menu, "Next &brush", "N", [&] { bar.next_nib(); });
  add_command(menu, "Lar&ger brush", "]", [&] { bar.scale_radius(1); });
  add_command(menu, "Sm&aller brush", "[", [&] { bar.scale_radius(-1); });
  menu->addSeparator();
  bar.offer(add_command(menu, "Find &objects", "Shift+O", [&] { find_objects(window); }),
            "Find objects", {"learn"});
  bar.offer(add_command(menu, "Save &model…", "", [&] { save_model(window); }), "Save model…",
            {"learn"});
  add_command(menu, "&Keep the listed objects", "", [&] {
    window.hand().edit("Keep the listed objects",
                       [](session::Document& document, const Frame& frame, int) {
                         return keep_listed_objects(document, frame);
                       });
  });
  bar.offer(
      add_command(menu, "Crop to t&he region", "Shift+X", [&] { window.hand().crop_to_region(); }),
      "Crop to it", {HandBar::kRegion});
  bar.offer(add_command(menu, "Limit the step to the r&egion", "",
                        [&] { window.hand().limit_to_region(); }),
            "Limit the step to it", {HandBar::kRegion});
  bar.offer(add_command(menu, "&Done drawing", "", [&] { window.view_bar().set_tool(Tool::pan); }),
            "Done", {"crop", "perspective", "correct", "watershed", "within", "paint"});
}

}  // namespace warplight::desktop
