#pragma once

// Which pixels a mark covers, and how large it is.

#include "compute/core/drawing/marks.hpp"
#include "compute/core/value/shape.hpp"

namespace warplight {

/// Neighbouring pixels of a row.
struct RowSpan {
  int y;
  int first;
  int end;

  bool operator==(const RowSpan&) const = default;
};

/// The pixels of a grid whose centres a mark covers, each once, in raster order. The thinnest line
/// leaves no gap that a diagonal step could cross.
std::vector<RowSpan> spans_of(const Mark& mark, int width, int height);

/// The ellipse that fits between two opposite corners.
Mark ellipse_between(Vertex first, Vertex second);
Mark rectangle_of(const Region& box);

/// The corners of a polygon, or many points around an ellipse.
std::vector<Vertex> outline_of(const Mark& mark);

/// Of a path, or around a filled shape, in the spacing's unit.
double length_of(const Mark& mark, const PixelSpacing& spacing);

}  // namespace warplight
