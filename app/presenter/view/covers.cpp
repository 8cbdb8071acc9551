#include "app/presenter/view/parts.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::presenter {
namespace {

using render::Area;
using render::Palette;
using render::PenPainter;

/// Hides the slide, and returns the room under the title.
Area begin_cover(const render::Pen& pen, const Area& screen, const char* title) {
  PenPainter large(pen, pen.fonts.large);
  large.fill(screen, {&Palette::canvas});
  Area room = screen.inset(pen.px(40));
  large.text({room.left, room.top}, {}, {}, title);
  room.top += pen.px(48);
  return room;
}

void draw_help(const render::Pen& pen, const Area& screen) {
  constexpr std::pair<const char*, const char*> kLines[] = {
      {"→  ↓  Page Down  Space", "The next slide"},
      {"←  ↑  Page Up  Backspace", "The slide before"},
      {"Home, End", "The first slide, or the last"},
      {"L", "The list of slides"},
      {"Tab, and + or −", "Choose a slider, and move it; or drag it"},
      {"R", "Start this slide again, with its usual settings"},
      {"E", "Edit a kernel's code, until Esc"},
      {"N, Z", "The speaker's notes and timer; start the timer again"},
      {"P", "Pause"},
      {"B or .", "Blank the screen"},
      {"T", "Light or dark"},
      {"F or F11", "Full screen, or a window"},
      {"H, ? or F1", "This help"},
      {"Esc or Enter", "Back to the slide"},
      {"Q", "Quit"}};
  const Area room = begin_cover(pen, screen, "Keys");
  PenPainter bold(pen, pen.fonts.bold);
  PenPainter plain(pen, pen.fonts.regular);
  double y = room.top;
  for (const auto& [keys, effect] : kLines) {
    bold.text({room.left, y}, {}, {&Palette::accent}, keys);
    plain.text({room.left + pen.px(260), y}, {}, {}, effect);
    y += pen.px(32);
  }
}

void draw_list(const render::Pen& pen, const Area& screen, Show& show) {
  constexpr int kRows = 15;
  const Area room = begin_cover(pen, screen, "Slides");
  const int first = show.position() / (2 * kRows) * (2 * kRows);
  PenPainter painter(pen, pen.fonts.regular);
  painter.text({room.right, room.top - pen.px(32)}, {1, 0.5}, {&Palette::quiet},
               "Click one, or choose with ↑ and ↓ and press Enter.");
  begin_panel("list", screen, ImGuiWindowFlags_NoScrollbar);
  for (int i = first; i < std::min<int>(first + 2 * kRows, static_cast<int>(show.talk().size()));
       ++i) {
    const int column = (i - first) / kRows;
    const double left = room.left + column * room.width() / 2;
    const double top = room.top + (i - first) % kRows * room.height() / kRows;
    const Area row{left, top, left + room.width() / 2 - pen.px(12), top + room.height() / kRows};
    ImGui::PushID(i);
    ImGui::SetCursorScreenPos(render::vec({row.left, row.top}));
    const bool is_chosen =
        ImGui::InvisibleButton("slide", render::vec({row.width(), row.height()}));
    if (i == show.position() || ImGui::IsItemHovered())
      painter.fill(row, {&Palette::accent, i == show.position() ? 0.3 : 0.12});
    ImGui::PopID();
    painter.text({row.left + pen.px(28), row.centre().y}, {1, 0.5}, {&Palette::quiet},
                 std::to_string(i + 1));
    painter.text({row.left + pen.px(40), row.centre().y}, {0, 0.5}, {},
                 painter.elided(show.talk()[i].title, row.width() - pen.px(44)));
    if (is_chosen) {
      show.go_to(i);
      show.cover = Show::Cover::none;
    }
  }
  ImGui::End();
}

void ask_about_code(const render::Pen& pen, const Area& screen, Show& show) {
  const Area room = begin_cover(pen, screen, "Run this code?");
  PenPainter painter(pen, pen.fonts.regular);
  painter.text({room.left, room.top}, {}, {&Palette::transfer},
               painter.elided(show.slide().name, room.width() / 2) +
                   " holds code, which would run with your rights.");
  painter.text({room.left, room.bottom}, {0, 1}, {},
               "Press Y to trust and run it, or → to skip it. The wheel, or + and −, scrolls.");
  const Area page{room.left, room.top + pen.px(30), room.right, room.bottom - pen.px(30)};
  painter.fill(page, {&Palette::panel});
  // Lines wrap, so that none can hide its end beyond the edge.
  ImGui::PushStyleColor(ImGuiCol_Text, render::ink(pen.palette.text));
  begin_panel("code", page, ImGuiWindowFlags_AlwaysVerticalScrollbar);
  if (const int turns = std::exchange(show.code_turns, 0); turns != 0)
    ImGui::SetScrollY(ImGui::GetScrollY() + static_cast<float>(turns * page.height() * 0.8));
  ImGui::PushFont(pen.fonts.small);
  ImGui::PushTextWrapPos(0);
  const std::string& code = show.slide().untrusted_code;
  for (const std::string& line : split(code, '\n')) {
    std::string shown = line;
    std::ranges::replace(shown, '\0', '?');
    ImGui::TextUnformatted(shown.c_str());
  }
  ImGui::PopTextWrapPos();
  ImGui::PopFont();
  ImGui::End();
  ImGui::PopStyleColor();
}

}  // namespace

void draw_cover(const render::Pen& pen, const Area& screen, Show& show) {
  switch (show.cover) {
    case Show::Cover::help: return draw_help(pen, screen);
    case Show::Cover::list: return draw_list(pen, screen, show);
    case Show::Cover::blank:
      return pen.list.AddRectFilled({0, 0}, render::vec({screen.right, screen.bottom}),
                                    render::ink(0));
    case Show::Cover::none: return ask_about_code(pen, screen, show);
  }
}

}  // namespace warplight::presenter
