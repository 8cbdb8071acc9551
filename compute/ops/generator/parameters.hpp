#pragma once

#include "compute/core/limits.hpp"
#include "compute/ops/matrix/layouts.hpp"

namespace warplight::ops {

inline Parameter side_parameter(std::string name, int initial, std::string sentence) {
  return integer(std::move(name), initial)
      .range(1, limits::kMaxSide)
      .slider(1, greater(8 * initial, 1024))
      .logarithmic()
      .help(std::move(sentence));
}

inline Parameter draw_seed_parameter() {
  return integer("seed", 1).range(0, 0x1p53).slider(0, 100).help(
      "The same seed gives the same numbers, on the CPU and on the GPU.");
}

inline Parameter generated_type_parameter(std::string initial) {
  return choice("dtype", {"f32", "f64"}, std::move(initial)).help("The type of the elements.");
}

inline DType generated_type(const Request& request) {
  return request.arguments().integer("dtype") == 0 ? DType::f32 : DType::f64;
}

/// A case for each of `settings`, in each type.
inline TestCases generator_cases(const std::vector<std::string>& settings) {
  return [=] {
    CaseList cases;
    for (const std::string& setting : settings) {
      cases.push_back({setting + ",dtype=f32"});
      cases.push_back({setting + ",dtype=f64"});
    }
    return cases;
  };
}

}  // namespace warplight::ops
