#pragma once

#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {

/// Irregular whole numbers below `modulus` that are easy to make again in another language.
inline int pattern_at(int x, int y, int modulus) {
  return (x * x * 7 + y * y * 13 + x * y * 5) % modulus;
}

inline Value pattern_image(DType dtype, int width, int height, int channels = 1, int modulus = 23) {
  return filled(Shape::image(dtype, width, height, channels),
                [=](int x, int y, int c) { return pattern_at(x + c, y, modulus); });
}

/// An image of one row, with the channels of each pixel side by side in `samples`.
inline Value row_image(DType dtype, const std::vector<double>& samples, int channels = 1,
                       const Facts& facts = {}) {
  return filled(
      Shape::image(dtype, std::ssize(samples) / channels, 1, channels),
      [&](int x, int, int c) { return samples[x * channels + c]; }, facts);
}

inline Rows rows_after(const Value& input, const std::string& spec,
                       const NamedValues& others = {}) {
  return rows_of(result_of(input, {spec}, others));
}

inline std::string refusal_of(const Value& input, const std::string& spec,
                              const NamedValues& others = {}) {
  return error_from([&] { result_of(input, {spec}, others); });
}

inline auto is_near(const std::vector<double>& expected, double tolerance = 1e-4) {
  return ::testing::Pointwise(::testing::DoubleNear(tolerance), expected);
}

}  // namespace warplight::testing
