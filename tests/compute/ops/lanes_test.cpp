#include "compute/ops/common/lanes.hpp"

#include <gtest/gtest.h>

namespace warplight::testing {
namespace {

TEST(Lanes, RowsAreRoundedAsSinglePixelsAre) {
  std::vector<float> sums = {NAN, INFINITY, -INFINITY, 3e9F, -3e9F, 70000, -70000, 0.49999997F};
  for (int quarter = -8; quarter < 1040; ++quarter) sums.push_back(static_cast<float>(quarter) / 4);
  std::vector<std::uint8_t> row(sums.size());
  ops::round_samples(sums.data(), row.data(), static_cast<int>(sums.size()) - 1);
  for (std::size_t i = 0; i + 1 < sums.size(); ++i)
    EXPECT_EQ(row[i], to_pixel<std::uint8_t>(sums[i])) << sums[i];
  EXPECT_EQ(row.back(), 0);
}

}  // namespace
}  // namespace warplight::testing
