#include "compute/ops/common/elementary.hpp"

#include <gtest/gtest.h>

namespace warplight::ops {
namespace {

TEST(Power, KeepsItsDigitsFarFromOne) {
  for (const float exponent : {0.1F, 1 / 2.4F, 2.4F, 1 / 0.3F}) {
    for (int step = -200; step <= 200; ++step) {
      const auto base = static_cast<float>(std::pow(1.1, step));
      const double exact = std::pow(double{base}, double{exponent});
      EXPECT_NEAR(power(base, exponent) / exact, 1, 4e-7) << base << " to the " << exponent;
    }
  }
}

TEST(Power, ReachesZeroAndInfinity) {
  EXPECT_EQ(power(0, 2), 0);
  EXPECT_EQ(power(1e-30F, 9), 0);
  EXPECT_EQ(power(1e30F, 9), INFINITY);
  EXPECT_EQ(power(1, 9), 1);
  EXPECT_TRUE(std::isnan(power(NAN, 2)));
}

}  // namespace
}  // namespace warplight::ops
