#include "render/hud/pen.hpp"

namespace warplight::render {

Point Pen::size_of(const ImFont* font, const std::string& text) const {
  const ImVec2 size = font->CalcTextSizeA(font->FontSize, FLT_MAX, 0, text.c_str());
  return {size.x, size.y};
}

void Pen::text(const ImFont* font, Point at, Point anchor, ImU32 colour,
               const std::string& text) const {
  const Point size = size_of(font, text);
  list.AddText(font, font->FontSize,
               vec({std::round(at.x - anchor.x * size.x), std::round(at.y - anchor.y * size.y)}),
               colour, text.c_str());
}

void Pen::plate(Point top_left, Point bottom_right) const {
  list.AddRectFilled(vec(top_left), vec(bottom_right), ink(palette.panel, 0.9),
                     static_cast<float>(px(6)));
}

void Pen::tag(Point at, Point anchor, const std::string& caption) const {
  const Point inner = size_of(fonts.regular, caption);
  const Point size{inner.x + px(18), inner.y + px(10)};
  const Point corner{at.x - anchor.x * size.x, at.y - anchor.y * size.y};
  plate(corner, {corner.x + size.x, corner.y + size.y});
  text(fonts.regular, {corner.x + px(9), corner.y + px(5)}, {}, ink(palette.text), caption);
}

void Pen::stroke(Point from, Point to, Colour colour) const {
  list.AddLine(vec(from), vec(to), ink(0, 0.55), static_cast<float>(px(2) + 2));
  list.AddLine(vec(from), vec(to), ink(colour), static_cast<float>(px(2)));
}

void Pen::outline(Point top_left, Point bottom_right, Colour colour) const {
  list.AddRect(vec(top_left), vec(bottom_right), ink(0, 0.55), 0, 0, static_cast<float>(px(2) + 2));
  list.AddRect(vec(top_left), vec(bottom_right), ink(colour), 0, 0, static_cast<float>(px(2)));
}

void Pen::clip_to(const Box& box) const {
  list.PushClipRect(vec({1.0 * box.x, 1.0 * box.y}),
                    vec({1.0 * box.x + box.width, 1.0 * box.y + box.height}), true);
}

}  // namespace warplight::render
