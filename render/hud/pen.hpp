#pragma once

#include <imgui.h>

#include "render/gl/imgui_backend.hpp"
#include "render/scene.hpp"

namespace warplight::render {

inline ImU32 ink(Colour colour, double opacity = 1) {
  return IM_COL32(colour >> 16 & 0xFF, colour >> 8 & 0xFF, colour & 0xFF,
                  static_cast<unsigned>(opacity * 255));
}

inline ImVec2 vec(Point point) {
  return {static_cast<float>(point.x), static_cast<float>(point.y)};
}

/// Draws shapes and text over the picture, in screen pixels.
struct Pen {
  ImDrawList& list;
  const Fonts& fonts;
  const Palette& palette;
  double scale;

  /// Logical pixels as whole screen pixels.
  double px(double logical) const { return std::round(logical * scale); }

  Point size_of(const ImFont* font, const std::string& text) const;

  /// `anchor` is the point of the text that lies on `at`: (0, 0) is its top left.
  void text(const ImFont* font, Point at, Point anchor, ImU32 colour,
            const std::string& text) const;

  /// Text on a small plate, so that it reads over any picture.
  void tag(Point at, Point anchor, const std::string& caption) const;

  void plate(Point top_left, Point bottom_right) const;

  /// A line with a dark edge, which shows on light and dark alike.
  void stroke(Point from, Point to, Colour colour) const;
  void outline(Point top_left, Point bottom_right, Colour colour) const;

  void clip_to(const Box& box) const;
  void unclip() const { list.PopClipRect(); }
};

}  // namespace warplight::render
