#include <fmt/core.h>

#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

TEST(Gaussian, KeepsAConstantImageAtAnyRadius) {
  const Value white = filled(Shape::image(DType::u8, 19, 7, 3), [](int, int, int) { return 255; });
  for (const std::string sigma : {"0.1", "1", "2.7", "20", "64"}) {
    EXPECT_THAT(rows_of(result_of(white, {"gaussian:sigma=" + sigma})), Each(Each(255))) << sigma;
  }
}

TEST(Gaussian, ANanSpoilsOnlyTheWindowsThatHoldIt) {
  const Value spot = filled(Shape::image(DType::f32, 90, 80, 1),
                            [](int x, int y, int) { return x == 45 && y == 40 ? NAN : 1; });
  for (const int radius : {1, 4, 7, 13, 24, 25, 33}) {
    const std::string spec = fmt::format("gaussian:sigma={}", (radius - 0.5) / 3);
    std::ptrdiff_t spoiled = 0;
    for (const std::vector<double>& row : rows_of(result_of(spot, {spec}))) {
      spoiled += std::ranges::count_if(row, [](double value) { return std::isnan(value); });
    }
    EXPECT_EQ(spoiled, (2 * radius + 1) * (2 * radius + 1)) << spec;
  }
}

// From scipy.ndimage.gaussian_filter1d([1, 0, 0, 4], 1, truncate=3, mode=...).
TEST(Gaussian, MatchesSciPyAtEachBorder) {
  const Value row = matrix_of({{1, 0, 0, 4}});
  const auto blurred = [&](const std::string& border) {
    return rows_of(result_of(row, {"gaussian:sigma=1,border=" + border})).front();
  };
  EXPECT_THAT(blurred("clamp"),
              Pointwise(DoubleNear(1e-5), {0.717257, 0.534229, 1.260338, 2.802534}));
  EXPECT_THAT(blurred("mirror"),
              Pointwise(DoubleNear(1e-5), {0.658819, 0.529796, 1.242606, 2.568779}));
  EXPECT_THAT(blurred("wrap"),
              Pointwise(DoubleNear(1e-5), {1.384927, 0.678514, 1.093888, 1.842670}));
}

TEST(Gaussian, HiddenColourDoesNotBleedButArrayChannelsDo) {
  const auto red_beside_hidden_green = [](int x, int, int c) {
    return (x == 0 ? c == 0 || c == 3 : c == 1) ? 255 : 0;
  };
  const Shape shape = Shape::image(DType::u8, 2, 1, 4);
  const Value transparent = filled(shape, red_beside_hidden_green, {.alpha = Alpha::straight});
  EXPECT_THAT(rows_of(result_of(transparent, {"gaussian:sigma=1"})).front(),
              ElementsAre(255, 0, 0, 178, 255, 0, 0, 77));
  EXPECT_THAT(
      rows_of(result_of(filled(shape, red_beside_hidden_green), {"gaussian:sigma=1"})).front(),
      ElementsAre(178, 77, 0, 178, 77, 178, 0, 77));
}

TEST(Sobel, IsUnnormalisedAndSigned) {
  const Value ramp = filled(Shape::image(DType::u8, 3, 3, 1),
                            [](int x, int y, int) { return 100 - 30 * x + 40 * y; });
  EXPECT_EQ(rows_of(result_of(ramp, {"sobel:output=x"}))[1][1], -240);
  EXPECT_EQ(rows_of(result_of(ramp, {"sobel:output=y"}))[1][1], 320);
  EXPECT_EQ(rows_of(result_of(ramp, {"sobel"}))[1][1], 400);
}

}  // namespace
}  // namespace warplight::testing
