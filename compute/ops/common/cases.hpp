#pragma once

#include "compute/core/operation/operation.hpp"

namespace warplight::ops {

/// A case whose inputs are uniform noise of these shapes, with fixed seeds.
TestCase noise_case(std::string settings, std::vector<Shape> shapes, Facts facts = {});

/// Noise images on which kernels tend to go wrong: a single pixel, row and column, sizes one more
/// and one less than a block, and several tiles. The settings take turns, so that each meets every
/// size, and every type meets every channel count. Some images have transparency.
/// With `inputs` = 2, each case has a second image of the same shape.
TestCases image_cases(const std::vector<std::string>& settings, int inputs = 1);

/// The same for dense matrices of each of `dtypes`.
TestCases matrix_cases(const std::vector<std::string>& settings, int inputs = 1,
                       const std::vector<DType>& dtypes = {DType::f32, DType::f64});

/// Each of `settings` on the inputs that `make(kind)` gives for each of `kinds`.
template <class Kind, class Make>
TestCases each_with_each(const std::vector<std::string>& settings,
                         std::initializer_list<Kind> kinds, Make make) {
  return [=, all = std::vector(kinds)] {
    CaseList cases;
    for (const std::string& setting : settings) {
      for (const Kind& kind : all) cases.push_back({setting, [=] { return make(kind); }});
    }
    return cases;
  };
}

/// Each of `settings` with each border.
std::vector<std::string> with_each_border(const std::vector<std::string>& settings);

TestCases operator+(const TestCases& first, const TestCases& second);

/// Workloads on the suite's 7680×4320 images of four independent channels, in u8 and in f32.
/// Each job is a name and its settings, such as {"gaussian sigma=2", "sigma=2"}.
std::vector<Workload> image_workloads(const std::vector<std::pair<std::string, std::string>>& jobs);

}  // namespace warplight::ops
