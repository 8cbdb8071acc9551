#include "compute/engine/execute/replay.hpp"

#include "compute/core/value/noise.hpp"
#include "compute/ops/operations.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

class Replaying : public ::testing::Test {
 protected:
  void SetUp() override {
    if (gpu == nullptr) GTEST_SKIP() << "no GPU";
  }

  engine::Job job_of(const std::vector<std::string>& specs) {
    input.fetch(gpu->location(), gpu);
    engine::Job job{input, steps_of(specs)};
    job.plan = engine::Executor(ops::catalog(), gpu, {.keep_steps = false}).plan(job);
    return job;
  }

  Rows rows_on_host(const Value& value) const {
    gpu->finish();
    value.fetch(Location::host, gpu);
    return rows_of(value);
  }

  Device* gpu = test_gpu();
  Value input = noise_of(Shape::image(DType::u8, 128, 96, 3), 1);
};

TEST_F(Replaying, EveryChainThatRecordsReadsItsInputAfresh) {
  const Value other = noise_of(input.shape(), 2);
  int recorded = 0;
  for (const std::string& name : ops::catalog().names()) {
    SCOPED_TRACE(name);
    input = noise_of(other.shape(), 1);
    const std::vector<std::string> specs = {"median:radius=1", name};
    const engine::Job job = job_of(specs);
    if (!engine::Replay::suits(*job.plan)) continue;
    const std::optional<engine::Replay> replay = engine::Replay::record(ops::catalog(), job, *gpu);
    if (!replay) continue;
    ++recorded;
    EXPECT_EQ(rows_on_host(replay->run().result),
              rows_of(result_of(noise_of(other.shape(), 1), specs)));
    const Block& block = *input.nearest().arrays().front();
    gpu->upload(block.data, other.host().arrays().front()->data, block.size);
    EXPECT_EQ(rows_on_host(replay->run().result), rows_of(result_of(other, specs)));
  }
  EXPECT_GT(recorded, 30);
}

TEST_F(Replaying, ATableOutlastsOtherWorkBetweenReplays) {
  const std::vector<std::string> specs = {"gamma", "gaussian:sigma=1", "curves", "unsharp:sigma=1",
                                          "invert"};
  const std::optional<engine::Replay> replay =
      engine::Replay::record(ops::catalog(), job_of(specs), *gpu);
  ASSERT_TRUE(replay);
  for (int turn = 0; turn < 3; ++turn) {
    const Rows expected = rows_of(result_of(noise_of(input.shape(), 1), specs));
    result_of(noise_of(input.shape(), 2), {"levels:gamma=3", "invert"});
    EXPECT_EQ(rows_on_host(replay.value().run().result), expected);
  }
}

TEST_F(Replaying, AResultThatIsStillHeldIsNeverWrittenAgain) {
  const engine::Job job = job_of({"gaussian", "erode"});
  engine::Replays replays;
  std::vector<Value> held;
  for (int call = 0; call < 20; ++call) {
    if (const auto outcome = replays.run(ops::catalog(), job, {&input, 1}, *gpu))
      held.push_back(outcome->result);
  }
  ASSERT_EQ(held.size(), 2);
  EXPECT_NE(held[0].nearest().arrays().front(), held[1].nearest().arrays().front());
  held.pop_back();
  EXPECT_TRUE(replays.run(ops::catalog(), job, {&input, 1}, *gpu));
  gpu->finish();
}

TEST_F(Replaying, WorkThatNeedsTheHostIsRefusedAndLeavesTheStreamInOrder) {
  const Memory memory = gpu->allocate(8);
  std::array<std::byte, 8> bytes{};
  EXPECT_EQ(gpu->record([&] { gpu->download(bytes.data(), memory->data, bytes.size()); }), nullptr);
  EXPECT_GT(outcome_of(input, {"gaussian"}).report.total_ms, 0);
}

}  // namespace
}  // namespace warplight::testing
