#include "compute/ops/common/cases.hpp"

#include <array>

#include "compute/core/value/noise.hpp"

namespace warplight::ops {
namespace {

struct Size {
  int width;
  int height;
};

constexpr std::array<Size, 7> kAwkwardSizes = {
    {{1, 1}, {37, 1}, {1, 41}, {33, 9}, {31, 17}, {64, 32}, {261, 67}}};
constexpr std::array kPixelTypes = {DType::u8, DType::u16, DType::f32};

}  // namespace

TestCase noise_case(std::string settings, std::vector<Shape> shapes, Facts facts) {
  return {std::move(settings), [shapes = std::move(shapes), facts = std::move(facts)] {
            std::vector<Value> inputs;
            inputs.reserve(shapes.size());
            for (const Shape& shape : shapes) {
              inputs.push_back(noise_of(shape, inputs.size() + 1, facts));
            }
            return inputs;
          }};
}

TestCases image_cases(const std::vector<std::string>& settings, int inputs) {
  return [=] {
    CaseList cases;
    // Three types and four channel counts share no factor, so twelve turns give every pair.
    const auto add = [&](const std::string& setting, Size size, Alpha alpha) {
      const std::size_t turn = cases.size();
      const std::size_t channels = alpha == Alpha::none ? turn % 4 + 1 : turn % 2 * 2 + 2;
      const Shape shape = Shape::image(kPixelTypes[turn % 3], size.width, size.height,
                                       static_cast<std::int64_t>(channels));
      cases.push_back(noise_case(setting, std::vector(inputs, shape), {.alpha = alpha}));
    };
    for (const std::string& setting : settings) {
      for (const Size size : kAwkwardSizes) add(setting, size, Alpha::none);
    }
    const auto next_setting = [&] { return settings[cases.size() % settings.size()]; };
    for (int i = 0; i < 12; ++i) add(next_setting(), {131 + i, 45 - i}, Alpha::none);
    for (int i = 0; i < 6; ++i) add(next_setting(), {35 + i, 19}, Alpha::straight);
    // Wider than any tile, and taller than one layer of a grid.
    add(settings.front(), {4201, 19}, Alpha::none);
    cases.push_back(
        noise_case(settings.front(), std::vector(inputs, Shape::image(DType::u8, 1, 530'000, 1))));
    return cases;
  };
}

TestCases matrix_cases(const std::vector<std::string>& settings, int inputs,
                       const std::vector<DType>& dtypes) {
  return [=] {
    CaseList cases;
    for (const std::string& setting : settings) {
      for (const DType dtype : dtypes) {
        for (const Size size : kAwkwardSizes) {
          cases.push_back(noise_case(
              setting, std::vector(inputs, Shape::matrix(dtype, size.height, size.width))));
        }
      }
    }
    return cases;
  };
}

std::vector<std::string> with_each_border(const std::vector<std::string>& settings) {
  std::vector<std::string> all;
  for (const std::string& setting : settings) {
    for (const char* border : {"clamp", "mirror", "wrap", "zero"}) {
      all.push_back(setting + (setting.empty() ? "border=" : ",border=") + border);
    }
  }
  return all;
}

TestCases operator+(const TestCases& first, const TestCases& second) {
  return [=] {
    CaseList cases = first();
    std::ranges::move(second(), std::back_inserter(cases));
    return cases;
  };
}

std::vector<Workload> image_workloads(
    const std::vector<std::pair<std::string, std::string>>& jobs) {
  std::vector<Workload> workloads;
  for (const auto& [name, settings] : jobs) {
    workloads.push_back(
        {name + " rgba8", noise_case(settings, {Shape::image(DType::u8, 7680, 4320, 4)})});
    workloads.push_back(
        {name + " rgba32f", noise_case(settings, {Shape::image(DType::f32, 7680, 4320, 4)})});
  }
  return workloads;
}

}  // namespace warplight::ops
