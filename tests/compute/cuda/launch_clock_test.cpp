#include <thread>

#include <gmock/gmock.h>

#include "compute/core/value/noise.hpp"
#include "compute/cuda/machine/devices.hpp"
#include "compute/cuda/stream/queue.hpp"
#include "tests/support/cost.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

class LaunchClock : public ::testing::Test {
 protected:
  void SetUp() override {
    if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
    gpu = cuda::open_gpu(test_gpu()->info().ordinal);
    byte_ = gpu->allocate(1);
  }

  void launch(const char* name, int times) {
    cuda::Queue& queue = cuda::queue_of(*gpu);
    for (int i = 0; i < times; ++i)
      queue.timed({name, {.bytes = 1}}, [&] { queue.zero(byte_->data, 1); });
  }

  std::vector<Timing> finished_lap() {
    const Lap lap = gpu->end_lap();
    gpu->finish();
    return *lap;
  }

  std::unique_ptr<Device> gpu;

 private:
  Memory byte_;
};

TEST_F(LaunchClock, CountsAnyNumberOfLaunchesInLittleMemory) {
  launch("first use", 1);
  gpu->finish();
  const double before = heap_mb();
  launch("many", 100'000);
  launch("few", 3);
  EXPECT_LT(heap_mb() - before, 8);

  const std::vector<Timing> rows = merged(finished_lap());
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0].name, "many");
  EXPECT_EQ(rows[0].cost.bytes, 100'000);
  EXPECT_GT(rows[0].ms, 100 * rows[1].ms);
  EXPECT_EQ(rows[1].name, "few");
  EXPECT_EQ(rows[1].cost.bytes, 3);
  EXPECT_EQ(rows[2].name, kWaitingRow);
}

// The step's row spans its launches, and loading their module takes milliseconds.
TEST_F(LaunchClock, LeavesOutTheLoadingOfKernels) {
  const Value image = noise_of(Shape::image(DType::u16, 256, 256, 3), 1);
  EXPECT_LT(outcome_of(image, {"tonemap"}).report.steps.at(0).ms(), 0.5);
}

TEST_F(LaunchClock, CountsTheHostsPausesWhereverTheyFall) {
  constexpr int kPauses = 8;
  constexpr int kPauseMs = 50;
  const Stopwatch watch;
  for (int i = 0; i < kPauses; ++i) {
    launch("work", 512);  // So that some pauses fall where the events run out.
    cuda::queue_of(*gpu).checkpoint();
    std::this_thread::sleep_for(std::chrono::milliseconds(kPauseMs));
  }
  launch("work", 1);
  const std::vector<Timing> rows = merged(finished_lap());
  ASSERT_EQ(rows.size(), 2);
  EXPECT_GT(rows.back().ms, kPauses * kPauseMs - 1);
  EXPECT_LT(rows.back().end_ms(), watch.elapsed_ms());
}

TEST_F(LaunchClock, KeepsLapsApartWithOneWait) {
  launch("first", 1023);
  const Lap first = gpu->end_lap();
  launch("second", 3);  // The events run out within it.
  const Lap second = gpu->end_lap();
  EXPECT_GT(gpu->finish(), first->back().end_ms());
  EXPECT_EQ(first->size(), 1023);
  ASSERT_EQ(second->size(), 3);
  EXPECT_EQ(second->front().start_ms, 0);
  EXPECT_GE(second->back().start_ms, second->front().ms);
}

TEST_F(LaunchClock, StartsAfreshAfterAbandonedWork) {
  launch("ended", 1);
  const Lap ended = gpu->end_lap();
  launch("abandoned", 3000);
  gpu->abandon();
  EXPECT_EQ(ended->size(), 1);
  launch("next", 2);
  const std::vector<Timing> rows = finished_lap();
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows.front().name, "next");
  EXPECT_EQ(rows.front().start_ms, 0);
}

}  // namespace
}  // namespace warplight::testing
