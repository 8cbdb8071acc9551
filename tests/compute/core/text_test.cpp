#include "compute/core/text/text.hpp"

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

TEST(Text, StaysTextInAPage) {
  EXPECT_EQ(html_text("<a href=\"x\">é&'"), "&#60;a href=&#34;x&#34;&#62;é&#38;&#39;");
}

TEST(Text, SaysWhichIsFaster) {
  EXPECT_EQ(speed_text(2.5), "2.5× faster");
  EXPECT_EQ(speed_text(0.05), "20× slower");
  EXPECT_EQ(speed_text(0.99), "as fast");
}

}  // namespace
}  // namespace warplight
