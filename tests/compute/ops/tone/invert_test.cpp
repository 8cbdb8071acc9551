#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

TEST(Invert, LeavesAlphaButNotTheLastChannelOfAnArray) {
  const Shape shape = Shape::image(DType::u16, 1, 1, 2);
  const auto sample = [](int, int, int c) { return 1000 + c; };
  EXPECT_EQ(rows_of(result_of(filled(shape, sample, {.alpha = Alpha::straight}), {"invert"})),
            (Rows{{64535, 1001}}));
  EXPECT_EQ(rows_of(result_of(filled(shape, sample), {"invert"})), (Rows{{64535, 64534}}));
}

}  // namespace
}  // namespace warplight::testing
