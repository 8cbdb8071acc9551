#include <thread>

#include <gmock/gmock.h>

#include "compute/cuda/devices.hpp"
#include "compute/cuda/queue.hpp"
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

  const std::vector<Timing> rows = merged(gpu->finish());
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0].name, "many");
  EXPECT_EQ(rows[0].cost.bytes, 100'000);
  EXPECT_GT(rows[0].ms, 100 * rows[1].ms);
  EXPECT_EQ(rows[1].name, "few");
  EXPECT_EQ(rows[1].cost.bytes, 3);
  EXPECT_EQ(rows[2].name, kWaitingRow);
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
  const std::vector<Timing> rows = merged(gpu->finish());
  ASSERT_EQ(rows.size(), 2);
  EXPECT_GT(rows.back().ms, kPauses * kPauseMs - 1);
  EXPECT_LT(rows.back().end_ms(), watch.elapsed_ms());
}

TEST_F(LaunchClock, StartsAfreshAfterAbandonedWork) {
  launch("abandoned", 3000);
  gpu->abandon();
  launch("next", 2);
  const std::vector<Timing> rows = gpu->finish();
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows.front().name, "next");
  EXPECT_EQ(rows.front().start_ms, 0);
}

}  // namespace
}  // namespace warplight::testing
