#pragma once

// For the operations that make one number for each of `count` threads.

#include "compute/ops/matrix/layouts.hpp"

namespace warplight::ops {

inline Parameter count_parameter(int initial, std::string sentence) {
  return integer("count", initial)
      .range(1, 1 << 26)
      .slider(32, 1 << 24)
      .logarithmic()
      .help(std::move(sentence));
}

inline Parameter rounds_parameter(int initial, std::string sentence) {
  return integer("rounds", initial).range(1, 4096).logarithmic().help(std::move(sentence));
}

template <DType Type>
std::vector<Layout> count_layout(const Request& request) {
  return {numbers_layout(Shape::matrix(Type, request.arguments().integer("count"), 1))};
}

inline double rounds_in_all(const Request& request) {
  return request.arguments().integer<double>("count") * request.arguments().integer("rounds");
}

}  // namespace warplight::ops
