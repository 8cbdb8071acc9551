#include "app/presenter/view/parts.hpp"
#include "compute/core/text/text.hpp"
#include "compute/user/tokens.hpp"
#include "compute/user/vocabulary.hpp"

namespace warplight::presenter {
namespace {

render::PaletteRole role_of(const user::Token& token) {
  using enum user::Token::Kind;
  using render::Palette;
  if (token.kind == word)
    return user::class_of(token.text) == user::WordClass::name ? &Palette::text : &Palette::accent;
  return token.kind == comment ? &Palette::quiet
         : token.kind == mark  ? &Palette::text
                               : &Palette::transfer;
}

}  // namespace

void draw_code(const render::Pen& pen, const render::Area& area, Show& show) {
  render::PenPainter painter(pen, pen.fonts.code);
  const std::string& code = show.slide().code;
  const double advance = painter.width_of("0000000000") / 10;
  const double pitch = std::round(1.25 * painter.line_height());
  const int rows = std::max(static_cast<int>(area.height() / pitch), 1);
  const int columns = std::max(static_cast<int>(area.width() / advance), 1);
  // It scrolls by half a page, so that the code stays put under most moves of the cursor.
  const auto start_for = [](int place, int page) {
    return place < page ? 0 : (place / std::max(page / 2, 1) - 1) * (page / 2);
  };
  const int line = show.cursor.line_in(code);
  const int column = show.cursor.column_in(code);
  const int first_line = start_for(line, rows);
  const render::Point origin{area.left - advance * start_for(column, columns),
                             area.top - pitch * first_line};

  pen.clip_to({static_cast<int>(area.left) - 1, static_cast<int>(area.top),
               static_cast<int>(area.width()), static_cast<int>(rows * pitch)});
  std::string spaced = code;
  std::ranges::replace(spaced, '\t', ' ');
  for (const user::Token& token : user::tokens_of(spaced)) {
    const std::size_t start = token.offset == 0 ? 0 : spaced.rfind('\n', token.offset - 1) + 1;
    if (token.line > first_line + rows) break;
    double indent = painter.width_of(spaced.substr(start, token.offset - start));
    for (int row = token.line - 1; const std::string& part : split(token.text, '\n')) {
      const render::Point at{origin.x + std::exchange(indent, 0), origin.y + pitch * row};
      if (row >= first_line && row < first_line + rows && at.x < area.right)
        painter.text(at, {}, {role_of(token)}, painter.elided(part, area.right - at.x));
      ++row;
    }
  }
  if (show.is_editing) {
    const render::Point at{origin.x + advance * column, origin.y + pitch * line};
    painter.fill({area.left, at.y, area.right, at.y + pitch}, {&render::Palette::accent, 0.12});
    painter.fill({at.x - pen.px(1), at.y, at.x + pen.px(1), at.y + pitch},
                 {&render::Palette::accent});
  }
  pen.unclip();

  begin_panel("kernel", area, ImGuiWindowFlags_NoScrollbar);
  ImGui::SetCursorScreenPos(render::vec({area.left, area.top}));
  if (ImGui::InvisibleButton("code", render::vec({area.width(), area.height()}))) {
    const ImVec2 pointer = ImGui::GetMousePos();
    show.cursor.go_to(code, static_cast<int>((pointer.y - origin.y) / pitch),
                      static_cast<int>(std::lround((pointer.x - origin.x) / advance)));
    show.press(Key::edit);
  }
  ImGui::End();
}

}  // namespace warplight::presenter
