#include <limits>

#include "compute/core/timing/report.hpp"
#include "compute/core/value/statistics.hpp"
#include "tests/support/fixtures.hpp"

namespace warplight {
namespace {

using testing::error_from;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

TEST(Shape, PadsImageRowsButNotMatrixRows) {
  EXPECT_EQ(Shape::image(DType::u8, 11, 2, 3).stride(), 64);
  EXPECT_EQ(Shape::matrix(DType::f32, 2, 11).stride(), 44);
}

TEST(Shape, RefusesSizesPastTheLimitsWithoutOverflow) {
  constexpr std::int64_t kHuge = std::numeric_limits<std::int64_t>::max();
  EXPECT_THAT(error_from([] { Shape::matrix(DType::f64, 1'000'000'000, 1'000'000'000); }),
              HasSubstr("too large"));
  EXPECT_THAT(error_from([] { Shape::image(DType::u8, kHuge, kHuge, 4); }), HasSubstr("too large"));
  EXPECT_THAT(error_from([] { Shape::image(DType::u8, 0, 5, 1); }), HasSubstr("holds no data"));
  EXPECT_THAT(error_from([] { Shape::image(DType::u8, 5, 5, 4097); }),
              HasSubstr("1 to 4096 channels"));
}

TEST(Pixel, RoundsToNearestAndSaturates) {
  EXPECT_EQ(to_pixel<std::uint8_t>(1.49F), 1);
  EXPECT_EQ(to_pixel<std::uint8_t>(1.51F), 2);
  EXPECT_EQ(to_pixel<std::uint8_t>(-3), 0);
  EXPECT_EQ(to_pixel<std::uint8_t>(300), 255);
  EXPECT_EQ(to_pixel<std::uint16_t>(1e9F), 65535);
  EXPECT_EQ(to_pixel<std::uint16_t>(static_cast<float>(kNan)), 0);
}

TEST(Statistics, SkipAndCountWhatIsNotFinite) {
  const ChannelStatistics found = statistics_of(matrix_of({{0, 1}, {kNan, 0.5}}).host()).at(0);
  EXPECT_EQ(found.least, 0);
  EXPECT_EQ(found.most, 1);
  EXPECT_EQ(found.mean(), 0.5);
  EXPECT_EQ(found.non_finite, 1);
  EXPECT_EQ(found.non_zero, 2);
}

TEST(Statistics, GiveAFiniteNormWhereTheSquaresOverflow) {
  EXPECT_DOUBLE_EQ(statistics_of(matrix_of({{3e200, 4e200}}).host()).at(0).norm, 5e200);
}

TEST(Spread, FindsTheMedianAndTheTail) {
  std::vector<double> samples(200);
  for (int i = 0; i < 200; ++i) samples[i] = 200 - i;
  const Spread spread = spread_of(samples);
  EXPECT_EQ(spread.median, 100.5);
  EXPECT_EQ(spread.least, 1);
  EXPECT_EQ(spread.p99, 198);
}

TEST(BlockPool, ReusesFreedBlocksAndGivesThemUpWhenShortOfRoom) {
  std::size_t in_use = 0;
  int acquired = 0;
  const auto pool = std::make_shared<BlockPool>(
      BlockPool::Source{.acquire = [&](std::size_t size) -> std::byte* {
                          if (in_use + size > 1000) return nullptr;
                          in_use += size;
                          ++acquired;
                          return new std::byte[size];
                        },
                        .release =
                            [&](const std::byte* data, std::size_t size) {
                              in_use -= size;
                              delete[] data;
                            },
                        .most_idle_bytes = 1000});
  EXPECT_TRUE(pool->allocate(600));
  EXPECT_TRUE(pool->allocate(550));
  EXPECT_EQ(acquired, 1);
  const Memory large = pool->allocate(900);
  EXPECT_EQ(in_use, 900U);
  EXPECT_FALSE(pool->allocate(200));
}

}  // namespace
}  // namespace warplight
