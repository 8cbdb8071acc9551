#include "compute/cuda/machine/devices.hpp"
#include "compute/ops/operations.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

Value points() { return result_of({}, {"blobs:rows=10007,cols=3,classes=5,spread=4"}); }

/// Whole numbers, whose products are exact in any order.
Value square() {
  return filled(Shape::matrix(DType::f64, 37, 37),
                [](int x, int y, int) { return (7 * x + y * y) % 11; });
}

std::vector<std::string> rows_timed(const engine::Outcome& outcome) {
  std::vector<std::string> names;
  for (const Timing& row : outcome.report.steps.back().kernels) names.push_back(row.name);
  return names;
}

TEST(Shards, TheResultDoesNotDependOnTheirNumber) {
  for (const std::string variant : {"auto", "cpu"}) {
    for (const int shards : {1, 2, 3, 8}) {
      const std::string settings = fmt::format("shards={},variant={}", shards, variant);
      const engine::Outcome clusters = outcome_of(points(), {"kmeans:k=7," + settings});
      EXPECT_EQ(figure_of(clusters, "shards"), shards);
      EXPECT_EQ(rows_of(clusters.result), rows_of(result_of(points(), {"kmeans:k=7"})));
      EXPECT_EQ(rows_of(result_of(square(), {"matmul:with=@input," + settings})),
                rows_of(result_of(square(), {"matmul:with=@input"})));
    }
  }
}

TEST(Shards, OneRankGoesThroughNccl) {
  if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  const engine::Outcome clusters = outcome_of(points(), {"kmeans:shards=1"});
  if (const std::vector<std::string>& notes = clusters.report.steps.back().findings.notes;
      !notes.empty()) {
    EXPECT_THAT(notes.front(), ::testing::HasSubstr("NCCL is not installed"));
    GTEST_SKIP() << "no NCCL";
  }
  EXPECT_THAT(rows_timed(clusters),
              IsSupersetOf({"ncclBroadcast", "ncclAllReduce", "ncclAllGather"}));
  EXPECT_THAT(rows_timed(outcome_of(square(), {"matmul:with=@input,shards=1"})),
              IsSupersetOf({"ncclBroadcast", "ncclAllGather"}));
}

// Partners on one card have their own streams and memory, as those on other cards do.
TEST(Shards, PartnersEachTakeOne) {
  if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  const int ordinal = test_gpu()->info().ordinal;
  const std::unique_ptr<Device> first = cuda::open_gpu(ordinal);
  for (int i = 0; i < 2; ++i) first->add_partner(cuda::open_gpu(ordinal));
  engine::Executor executor(ops::catalog(), first.get(), {});
  for (const auto& [input, spec] :
       {std::pair{points(), "kmeans"}, {square(), "matmul:with=@input"}}) {
    engine::Outcome outcome = executor.run({input, steps_of({spec})});
    outcome.require_success();
    executor.download(outcome.result, outcome.report);
    EXPECT_EQ(figure_of(outcome, "shards"), 3);
    EXPECT_EQ(rows_of(outcome.result), rows_of(result_of(input, {spec})));
  }
}

TEST(Timings, RoundsOfOneKernelAreOneRowAndGapsCount) {
  const std::vector<Timing> rows = merged({{"a", Activity::kernel, 1, {8}, 0},
                                           {"b", Activity::kernel, 2, {}, 1},
                                           {"a", Activity::kernel, 3, {8}, 7}});
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0].ms, 4);
  EXPECT_EQ(rows[0].cost.bytes, 16);
  EXPECT_EQ(rows[2].name, kWaitingRow);
  EXPECT_EQ(rows[2].end_ms(), 10);
  EXPECT_EQ(std::ranges::count(rows_timed(outcome_of(points(), {"kmeans"})), "assign points"), 1);
}

}  // namespace
}  // namespace warplight::testing
