#pragma once

#include "render/chart/painter.hpp"
#include "render/hud/pen.hpp"

namespace warplight::render {

/// Draws charts through ImGui, in one font.
class PenPainter final : public Painter {
 public:
  PenPainter(const Pen& pen, const ImFont* font) : pen_(pen), font_(font) {}

  double line_height() const override { return font_->FontSize; }
  double width_of(const std::string& text) const override { return pen_.size_of(font_, text).x; }

  void fill(const Area& area, Ink with) override {
    pen_.list.AddRectFilled(vec({area.left, area.top}), vec({area.right, area.bottom}),
                            colour(with));
  }
  void line(Point from, Point to, Ink with, double width) override {
    pen_.list.AddLine(vec(from), vec(to), colour(with), static_cast<float>(width));
  }
  void disc(Point centre, double radius, Ink with) override {
    pen_.list.AddCircleFilled(vec(centre), static_cast<float>(radius), colour(with));
  }
  void text(Point at, Point anchor, Ink with, const std::string& text) override {
    pen_.text(font_, at, anchor, colour(with), text);
  }

 private:
  ImU32 colour(Ink with) const { return ink(with.in(pen_.palette), with.opacity); }

  const Pen& pen_;
  const ImFont* font_;
};

}  // namespace warplight::render
