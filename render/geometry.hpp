#pragma once

namespace warplight::render {

struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

/// In screen pixels, from the top left.
struct Box {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  bool contains(Point point) const {
    return point.x >= x && point.y >= y && point.x < x + width && point.y < y + height;
  }
};

}  // namespace warplight::render
