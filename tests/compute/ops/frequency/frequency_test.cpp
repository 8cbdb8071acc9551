#include <numeric>

#include "tests/compute/ops/pattern.hpp"

namespace warplight::testing {
namespace {

std::vector<double> parts_of(const Value& complex) {
  const auto* parts = complex.host().view().row<double>(0);
  return {parts, parts + 2 * complex.shape().samples()};
}

// From numpy.fft.fft2.
TEST(Fft, MatchesNumPyAndIsUndoneByIfft) {
  const Value spectrum = result_of(matrix_of({{1, 2, 4}, {0, -1, 3}}), {"fft"});
  ASSERT_EQ(spectrum.shape(), Shape::matrix(DType::c128, 2, 3));
  const double root = std::sqrt(3);
  EXPECT_THAT(parts_of(spectrum),
              is_near({9, 0, -3, 3 * root, -3, -3 * root, 5, 0, -1, -root, -1, root}, 1e-13));
  EXPECT_THAT(parts_of(result_of(spectrum, {"ifft"})),
              is_near({1, 0, 2, 0, 4, 0, 0, 0, -1, 0, 3, 0}, 1e-14));
}

TEST(Fft, TakesOneChannelUnscaled) {
  const Value spectrum = result_of(row_image(DType::u8, {200, 100}), {"fft"});
  EXPECT_EQ(spectrum.shape().dtype, DType::c64);
  EXPECT_EQ(rows_of(spectrum), (Rows{{300, 100}}));
  EXPECT_THAT(refusal_of(pattern_image(DType::u8, 4, 4, 3), "fft"), HasSubstr("grayscale"));
}

TEST(Spectrum, PutsAWaveOnBothSidesOfTheCentre) {
  const Value wave = row_image(DType::f32, {4, 3, 2, 3, 4, 3, 2, 3});
  EXPECT_THAT(rows_after(wave, "spectrum:scale=linear")[0], is_near({0, 0, 4, 0, 24, 0, 4, 0}));
  EXPECT_NEAR(rows_after(wave, "spectrum")[0][4], std::log(25), 1e-5);
}

TEST(Bandpass, HalvesAWaveAtEitherCutOff) {
  const Value wave = row_image(DType::u8, {140, 100, 60, 100});
  EXPECT_EQ(rows_after(wave, "bandpass:low=0,high=0.25"), (Rows{{120, 100, 80, 100}}));
  EXPECT_THAT(rows_after(wave, "bandpass:low=0.25,high=0,keep_mean=false")[0],
              is_near({20, 0, -20, 0}));
}

// From skimage.restoration.richardson_lucy(image, psf / 12, 5, clip=False).
TEST(Deconvolve, MatchesScikitImage) {
  const Value image = filled(Shape::image(DType::f32, 5, 4, 1),
                             [](int x, int y, int) { return pattern_at(x, y, 23) + 1; });
  const NamedValues spreads = {{"psf", matrix_of({{1, 2, 0}, {0, 4, 1}, {1, 0, 3}})},
                               {"nothing", matrix_of({{0}})}};
  EXPECT_THAT(rows_after(image, "deconvolve:with=psf,iterations=5,border=zero", spreads)[1],
              is_near({7.41088, 4.45793, 3.0832, 45.5378, 6.94973}, 2e-4));
  EXPECT_THAT(refusal_of(image, "deconvolve:with=nothing", spreads), HasSubstr("sum is positive"));
}

TEST(Deconvolve, GathersABlurredStarOnBlack) {
  const Value star = filled(Shape::image(DType::f32, 41, 41, 1),
                            [](int x, int y, int) { return x == 20 && y == 20 ? 1000 : 0; });
  const Rows restored = rows_of(result_of(star, {"gaussian:sigma=2", "deconvolve:iterations=100"}));
  double total = 0;
  for (const std::vector<double>& row : restored) total += std::reduce(row.begin(), row.end());
  EXPECT_NEAR(total, 1000, 1);
  EXPECT_GT(restored[20][20], 250);  // The blur leaves 40.
}

}  // namespace
}  // namespace warplight::testing
