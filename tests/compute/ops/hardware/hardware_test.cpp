#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

std::vector<double> column_of(const std::string& spec) {
  return rows_of(result_of({}, {spec, "transpose"}))[0];
}

TEST(Hardware, HornerSumsPowers) {
  EXPECT_EQ(rows_of(result_of(matrix_of({{2, -1, 0.5}}), {"horner:degree=3"})),
            (Rows{{15, 0, 1.875}}));
}

TEST(Hardware, StridedReadsTakeEachElementOnce) {
  EXPECT_EQ(rows_of(result_of(matrix_of({{0, 1, 2, 3, 4, 5, 6}}), {"gather:stride=3"})),
            (Rows{{0, 3, 1, 4, 2, 5, 6}}));
}

TEST(Hardware, LookupsSumNeighbouringEntries) {
  EXPECT_THAT(column_of("lookup:count=4,stride=10,distinct=3,rounds=3"), ElementsAre(3, 33, 63, 3));
}

TEST(Hardware, AtomicsCountEveryItemEvenly) {
  const std::vector<double> counts = column_of("atomics:count=400000,bins=4");
  EXPECT_EQ(counts[0] + counts[1] + counts[2] + counts[3], 400'000);
  EXPECT_THAT(counts, Each(DoubleNear(100'000, 1500)));
}

TEST(Hardware, EachPathOfABranchIsItsOwn) {
  const auto stirred = [](std::uint32_t product, int shift) {
    return static_cast<std::int32_t>(product ^ product >> shift);
  };
  EXPECT_THAT(column_of("branch:count=3,paths=2,rounds=1"),
              ElementsAre(1, stirred(0x9E3779B4U, 10), stirred(0x3C6EF363U, 9)));
}

TEST(Hardware, CollatzLengthsAreTheKnownOnes) {
  EXPECT_THAT(column_of("collatz:count=7"), ElementsAre(0, 1, 7, 2, 5, 8, 16));
  EXPECT_THAT(column_of("collatz:first=27,count=1"), ElementsAre(111));
  EXPECT_THAT(column_of("collatz:first=670617279,count=1"), ElementsAre(986));
}

TEST(Hardware, CarefulArithmeticErrsLess) {
  const auto largest_error = [](const std::string& method) {
    return rows_of(
        result_of({}, {"roundoff:size=64,rounds=4096,method=" + method, "reduce:what=max"}))[0][0];
  };
  constexpr double kHalfAnUlp = 0x1p-24;
  EXPECT_LE(largest_error("fused"), kHalfAnUlp);
  EXPECT_GT(largest_error("unfused"), 1000 * kHalfAnUlp);
  EXPECT_LE(largest_error("kahan"), 2 * kHalfAnUlp);
  EXPECT_LT(5 * largest_error("blocks"), largest_error("forward"));
  EXPECT_LT(largest_error("sine"), 3 * kHalfAnUlp);
  const auto zeros = [](const std::string& method) {
    const Rows values = rows_of(
        result_of({}, {"roundoff:size=64,take=values,method=" + method, "reshape:cols=4096"}));
    return std::ranges::count(values[0], 0);
  };
  EXPECT_GT(zeros("flushed"), 4 * zeros("gradual"));
}

TEST(Roundtrip, BringsBackThePolynomialOfARamp) {
  EXPECT_THAT(column_of("roundtrip:megabytes=16e-6,degree=2,streams=3"),
              ElementsAre(1, 0.8125, 0.75, 0.8125));
}

TEST(Roundtrip, OverlapsOnStreams) {
  if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  const StepReport report = outcome_of({}, {"roundtrip:streams=4"}).report.steps[0];
  ASSERT_EQ(report.kernels.size(), 16);
  EXPECT_LT(report.ms(), 0.9 * Report{.transfers = report.kernels}.transfers_ms());
}

}  // namespace
}  // namespace warplight::testing
