#pragma once

#include <string>
#include <vector>

namespace warplight::render {

/// At most about `most` round numbers from `low` to `high`, none closer than `least_step`.
std::vector<double> ticks_between(double low, double high, int most, double least_step = 0);

/// A number in a few characters, for an axis or a legend.
std::string short_number(double value, int digits = 4);

}  // namespace warplight::render
