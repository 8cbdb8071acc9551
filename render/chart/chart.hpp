#pragma once

#include <array>
#include <optional>
#include <variant>

#include "render/chart/painter.hpp"

namespace warplight::render {

struct Axis {
  std::string title;
  bool is_logarithmic = false;
  bool is_time = false;  ///< In milliseconds.
  /// It spans at least these and the data, so that a chart which grows keeps still.
  std::vector<double> includes;
  bool is_whole = false;  ///< It has no ticks between whole numbers.
  bool has_ticks = true;
};

struct LineChart {
  struct Curve {
    std::string name;
    Ink ink;
    std::vector<Point> points;
    bool has_dots = true;
    bool is_filled = false;  ///< Down to the axis, for evenly spaced points.
  };
  struct Mark {
    std::string label;
    Ink ink;
    Point at;
  };

  Axis x;
  Axis y;
  std::vector<Curve> curves;
  std::vector<Mark> marks;
};

/// Where `later` comes to lie below `first` for good, on logarithmic axes. Both have the same x.
/// None if that is so from the start, or never.
std::optional<Point> overtaking(const LineChart::Curve& first, const LineChart::Curve& later);

struct BarChart {
  struct Bar {
    std::string name;
    Ink ink;
    double value = 0;  ///< One below zero points to the left.
    std::string readout;
    std::string detail;  ///< A second line, where there is room.
    double least = 0;    ///< With `most`, a whisker.
    double most = 0;
  };

  std::vector<Bar> bars;
};

struct Timeline {
  struct Span {
    int lane = 0;
    double start = 0;
    double length = 0;
    Ink ink;
    std::string name;
  };

  Axis axis{.is_time = true};
  std::vector<std::string> lanes;
  std::vector<Span> spans;
  // The shares of the whole that are in view.
  double view_from = 0;
  double view_to = 1;
};

/// The 32 lanes of a warp, each wired to the place in memory that it uses.
struct Wiring {
  std::array<int, 32> target_of_lane = {};
  /// For each target, how many turns it takes to serve its lanes.
  std::vector<int> turns;
  std::string targets_title;
  bool has_queues = true;  ///< Leaves room for more turns than one.
};

using Chart = std::variant<LineChart, BarChart, Timeline, Wiring>;

void draw(Painter& painter, const Area& area, const LineChart& chart);
void draw(Painter& painter, const Area& area, const BarChart& chart);
void draw(Painter& painter, const Area& area, const Timeline& chart);
void draw(Painter& painter, const Area& area, const Wiring& chart);

inline void draw_chart(Painter& painter, const Area& area, const Chart& chart) {
  std::visit([&](const auto& kind) { draw(painter, area, kind); }, chart);
}

/// An SVG element that needs no other file.
std::string to_svg(const Chart& chart, int width, int height, const Palette& palette);

}  // namespace warplight::render
