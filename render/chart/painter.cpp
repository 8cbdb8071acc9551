#include "render/chart/painter.hpp"

#include "compute/core/text/text.hpp"

namespace warplight::render {

std::string Painter::elided(std::string text, double width) const {
  if (width_of(text) <= width) return text;
  // Each turn drops a share of what is too much, and then the rest of a UTF-8 letter.
  for (double now = width_of(text + "…"); !text.empty() && now > width;
       now = width_of(text + "…")) {
    auto kept = static_cast<std::size_t>(static_cast<double>(text.size() - 1) *
                                         (1 + std::max(width, 0.0) / now) / 2);
    while (kept > 0 && (text[kept] & 0xC0) == 0x80) --kept;
    text.resize(kept);
  }
  return text.empty() ? text : text + "…";
}

std::vector<std::string> Painter::wrapped(const std::string& text, double width) const {
  std::vector<std::string> lines;
  for (const std::string& paragraph : split(text, '\n')) {
    lines.emplace_back();
    for (const std::string& word : split(paragraph, ' ')) {
      const std::string longer = lines.back().empty() ? word : lines.back() + ' ' + word;
      if (lines.back().empty() || width_of(longer) <= width) {
        lines.back() = longer;
      } else {
        lines.push_back(word);
      }
    }
  }
  for (std::string& line : lines) line = elided(line, width);
  return lines;
}

void Painter::notice(const Area& area, const std::string& text) {
  const std::vector<std::string> lines = wrapped(text, area.width() - 2 * line_height());
  Point at = area.centre();
  at.y -= line_height() * 1.2 * static_cast<double>(lines.size() - 1) / 2;
  for (const std::string& line : lines) {
    this->text(at, {0.5, 0.5}, {&Palette::quiet}, line);
    at.y += line_height() * 1.2;
  }
}

}  // namespace warplight::render
