#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/geometry.hpp"
#include "render/palette.hpp"

namespace warplight::render {

/// A colour by its meaning, so that one chart suits both themes.
using PaletteRole = Colour Palette::*;

struct Ink {
  PaletteRole role = &Palette::text;
  double opacity = 1;
  int channel = -1;           ///< Takes that channel's colour in place of the role's.
  std::optional<Colour> own;  ///< In place of either.

  Colour in(const Palette& palette) const {
    return own ? *own : channel < 0 ? palette.*role : palette.channels.at(channel);
  }
};

struct Area {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  double width() const { return right - left; }
  double height() const { return bottom - top; }
  Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
  Area inset(double by) const { return {left + by, top + by, right - by, bottom - by}; }
  bool overlaps(const Area& other) const {
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
  }
};

/// The little that a chart needs to draw itself, whether through ImGui, Qt or SVG. Charts measure
/// everything in lines of text, so they scale with the font.
class Painter {
 public:
  virtual ~Painter() = default;

  virtual double line_height() const = 0;
  virtual double width_of(const std::string& text) const = 0;

  virtual void fill(const Area& area, Ink ink) = 0;
  virtual void line(Point from, Point to, Ink ink, double width) = 0;
  virtual void disc(Point centre, double radius, Ink ink) = 0;
  /// `anchor` is the point of the text that lies on `at`: (0, 0) is its top left.
  virtual void text(Point at, Point anchor, Ink ink, const std::string& text) = 0;

  /// As much of `text` as fits, and then an ellipsis.
  std::string elided(std::string text, double width) const;
  /// Lines that each fit, broken at spaces.
  std::vector<std::string> wrapped(const std::string& text, double width) const;
  /// Wrapped, and centred in the area.
  void notice(const Area& area, const std::string& text);
};

}  // namespace warplight::render
