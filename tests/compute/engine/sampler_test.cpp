#include "compute/engine/measure/sampler.hpp"

#include <thread>

#include "tests/support/matchers.hpp"
#include "tests/support/small_device.hpp"

namespace warplight::testing {
namespace {

TEST(Sampler, WarmsUpAndStopsByItsPolicy) {
  int runs = 0;
  const auto count = [&] { return ++runs; };
  EXPECT_THAT(engine::sample(nullptr, {2, 1, 3, 1e9}, {}, count), ElementsAre(3, 4, 5));
  EXPECT_THAT(engine::sample(nullptr, {0, 2, 9, 0}, {}, count), ElementsAre(6, 7));
}

TEST(Sampler, HasItsGpuToItself) {
  const SmallDevice first(1);
  const SmallDevice second(1);  // Another stream of the same card.
  std::atomic<int> running = 0;
  const auto measure_on = [&](const Device* stream) {
    const auto company = engine::sample(stream, {0, 20, 20}, {}, [&] {
      const int others = running++;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      return others + --running;
    });
    EXPECT_THAT(company, ::testing::Each(0));
  };
  const std::jthread rival(measure_on, &second);
  measure_on(&first);
}

TEST(Sampler, TakesARunAgainThatUrgentWorkOverlapped) {
  int runs = 0;
  const auto disturbed_twice = [&] {
    if (++runs <= 2) const engine::UrgentWork edit(nullptr);
    return runs;
  };
  EXPECT_THAT(engine::sample(nullptr, engine::kOneSample, {}, disturbed_twice), ElementsAre(3));
}

TEST(Sampler, StopsWaitingWhenAsked) {
  const engine::UrgentWork endless(nullptr);
  const std::jthread waiting([](const std::stop_token& stop) {
    EXPECT_THROW(engine::sample(nullptr, {}, {stop}, [] { return 0; }), Cancelled);
  });
}

TEST(RollingMedian, CountsOnlyTheLatestTimesThatCanBeCompared) {
  RollingMedian recent(3);
  for (const double ms : {90, 1, 2, 3}) recent.add(ms, "small");
  EXPECT_EQ(recent.spread().median, 2);
  recent.add(50, "large");
  EXPECT_EQ(recent.spread().median, 50);
  EXPECT_THAT(recent.history(), ElementsAre(2, 3, 50));
}

}  // namespace
}  // namespace warplight::testing
