#include "compute/core/text.hpp"

#include <gtest/gtest.h>

namespace warplight {
namespace {

TEST(Text, AMeasuredRateNeverReadsAsZero) {
  EXPECT_EQ(rate_text(0), "");
  EXPECT_EQ(rate_text(0.0002), "<0.001");
  EXPECT_EQ(rate_text(0.32), "0.320");
  EXPECT_EQ(rate_text(9.44), "9.4");
  EXPECT_EQ(rate_text(2871.6), "2872");
}

}  // namespace
}  // namespace warplight
