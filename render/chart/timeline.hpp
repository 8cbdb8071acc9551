#pragma once

#include "render/chart/chart.hpp"

namespace warplight::render {

/// Where the parts of a timeline lie in an area.
class TimelinePlaces {
 public:
  TimelinePlaces(const Painter& painter, const Area& area, const Timeline& chart);

  /// Whether there is anything to draw, and room for it.
  bool is_shown() const { return is_shown_; }
  /// What all the tracks take.
  const Area& plot() const { return plot_; }
  double whole() const { return whole_; }
  double from() const { return chart_.view_from * whole_; }
  double to() const { return chart_.view_to * whole_; }
  double pitch() const { return plot_.height() / static_cast<double>(chart_.lanes.size()); }

  double x_of(double time) const;
  Area track_of(int lane) const;
  /// Nothing for one that is out of view.
  std::optional<Area> box_of(const Timeline::Span& span) const;
  /// The nearest within a few pixels, or null.
  const Timeline::Span* span_at(Point point) const;

 private:
  const Timeline& chart_;
  double em_;
  double whole_ = 0;
  Area plot_;
  bool is_shown_ = false;
};

/// Its name, its length and its start, and the share of the view in which its lane is busy.
std::string details_of(const Timeline::Span& span, const Timeline& chart,
                       const TimelinePlaces& places);

}  // namespace warplight::render
