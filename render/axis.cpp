#include "render/axis.hpp"

#include <cmath>

#include <fmt/core.h>

namespace warplight::render {

std::vector<double> ticks_between(double low, double high, int most, double least_step) {
  const double rough = std::max((high / 2 - low / 2) / std::max(most, 1) * 2, least_step);
  if (!(rough > 0) || !std::isfinite(rough)) return {low};
  const double decade = std::pow(10.0, std::floor(std::log10(rough)));
  const double step = decade * (rough > 5 * decade   ? 10
                                : rough > 2 * decade ? 5
                                : rough > decade     ? 2
                                                     : 1);
  std::vector<double> ticks;
  const double first = std::ceil(low / step);
  for (int i = 0; i <= most && (first + i) * step <= high; ++i)
    ticks.push_back((first + i) * step + 0.0);
  return ticks;
}

std::string short_number(double value, int digits) {
  const bool plain_integer = value == std::round(value) && std::abs(value) < 1e7;
  if (plain_integer || (std::abs(value) >= std::pow(10.0, digits - 1) && std::abs(value) < 1e6)) {
    return fmt::format("{:.0f}", value + 0.0);
  }
  std::string text = fmt::format("{:.{}g}", value, digits);
  const std::size_t mark = text.find('e');
  if (mark == std::string::npos) return text;
  return fmt::format("{}e{}", text.substr(0, mark), std::stoi(text.substr(mark + 1)));
}

}  // namespace warplight::render
