#include "compute/core/operation/slider.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace warplight {

double value_along(const Parameter& parameter, double place) {
  const auto [least, most] = parameter.usual;
  const double value = parameter.is_logarithmic ? least * std::pow(most / least, place)
                                                : std::lerp(least, most, place);
  const double size = parameter.is_logarithmic ? value : (most - least) / 2;
  const double grain = parameter.type == Parameter::Type::integer
                           ? 1
                           : std::pow(10.0, std::floor(std::log10(size)) - 2);
  return std::clamp(std::round(value / grain) * grain + 0.0, least, most);
}

double place_along(const Parameter& parameter, double value) {
  const auto [least, most] = parameter.usual;
  value = std::clamp(value, least, most);
  return parameter.is_logarithmic ? std::log(value / least) / std::log(most / least)
                                  : (value - least) / (most - least);
}

std::string number_text(const Parameter& parameter, double value) {
  return parameter.type == Parameter::Type::integer ? fmt::format("{:.0f}", value)
                                                    : fmt::format("{:.9g}", value);
}

double number_in(const Arguments& arguments, const Parameter& parameter) {
  return parameter.type == Parameter::Type::integer ? arguments.integer<double>(parameter.name)
                                                    : arguments.real(parameter.name);
}

double place_in_drag(double start, int moves) {
  constexpr double kReach = 0.2;
  const double wave =
      std::abs(4.0 * ((moves + 3 * kDragPeriod / 4) % kDragPeriod) / kDragPeriod - 2) - 1;
  return std::clamp(start + kReach * wave, 0.0, 1.0);
}

}  // namespace warplight
