// The expected numbers come from the published matrix from Display P3 to sRGB.

#include "compute/core/facts/colour.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

Value in_p3(const std::vector<double>& samples) {
  const Profile profile =
      make_profile({0.680, 0.320, 0.265, 0.690, 0.150, 0.060, 0.3127, 0.3290}, linear_from_srgb, 3);
  return filled(Shape::image(DType::u8, 1, 1, std::ssize(samples)),
                [&](int, int, int c) { return samples[c]; },
                {.alpha = samples.size() == 4 ? Alpha::straight : Alpha::none,
                 .colour = {.profile = profile}});
}

TEST(Profile, IsAppliedByAChangeOfSpace) {
  const Value srgb = result_of(in_p3({200, 100, 50, 77}), {"convert:dtype=u8,space=srgb"});
  EXPECT_EQ(rows_of(srgb), (Rows{{215, 93, 31, 77}}));
  EXPECT_EQ(srgb.facts().colour.profile, nullptr);
  // Floats hold what lies outside sRGB.
  EXPECT_THAT(rows_of(result_of(in_p3({255, 0, 0}), {"convert:space=linear"}))[0],
              Pointwise(DoubleNear(1e-3), std::vector{1.2249, -0.0421, -0.0196}));
}

TEST(Profile, OutlivesAChangeOfType) {
  const Value deep = result_of(in_p3({255, 0, 0}), {"convert:dtype=u16"});
  EXPECT_EQ(rows_of(deep), (Rows{{65535, 0, 0}}));
  EXPECT_NE(deep.facts().colour.profile, nullptr);
}

TEST(Profile, IsAppliedBeforeGrayscale) {
  // The luma of (215, 93, 31). That of the stored numbers is 118.
  EXPECT_EQ(rows_of(result_of(in_p3({200, 100, 50}), {"grayscale"})), Rows{{114}});
}

}  // namespace
}  // namespace warplight::testing
