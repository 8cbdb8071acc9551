#pragma once

// How the places along a plot's axis are named.

#include "render/plot/plot.hpp"

namespace warplight::render {

struct Tick {
  double value;
  std::string label;
};

/// At most about `most`, within what is seen. Those of times are on the calendar's round dates.
std::vector<Tick> ticks_of(const Plot::Axis& axis, Range seen, int most);

/// The axis's name, with the date that its ticks leave out, if they do.
std::string title_of(const Plot::Axis& axis, Range seen);

/// A time, as exactly as suits a scale that spans so many seconds.
std::string time_label(Plot::Axis::Unit unit, double seconds, double span);

/// What the pointer is over.
std::string place_text(const Plot::Axis& axis, double value);

}  // namespace warplight::render
