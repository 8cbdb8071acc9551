#include "compute/engine/check/conformance.hpp"

#include <future>

#include "compute/core/value/conversion.hpp"
#include "compute/core/value/noise.hpp"
#include "compute/engine/worker.hpp"
#include "tests/support/matchers.hpp"

namespace warplight::testing {
namespace {

void copy_input(Call& call) { convert(call.in(), call.out()); }

/// What `check` says of a variant that copies its input and then does `mischief`.
engine::Verdict verdict_on(const std::function<void(Call&)>& mischief, bool on_gpu = false) {
  const Operation operation{
      .name = "copy",
      .inputs = {image_input()},
      .reference = copy_input,
      .cases =
          [] {
            return std::vector<TestCase>{
                {"", [] { return std::vector{noise_of(Shape::image(DType::f32, 5, 3, 1), 1)}; }}};
          },
      .variants = {{.name = "cpu", .on_gpu = on_gpu, .run = [&](Call& call) {
                      copy_input(call), mischief(call);
                    }}}};
  return engine::check(operation, nullptr, {}).front();
}

TEST(Check, PassesARightAnswer) {
  EXPECT_EQ(verdict_on([](Call&) {}).passed, 1);
}

TEST(Check, CatchesAnOutlierThatLeavesItsWindow) {
  // Each sample is added to the others and taken away again, as in a running sum.
  const engine::Verdict verdict = verdict_on([](Call& call) {
    double sum = 0;
    for (int i = 0; i < 15; ++i) sum += call.in().at(i % 5, i / 5);
    for (int i = 0; i < 15; ++i)
      call.out().set(i % 5, i / 5, 0, call.in().at(i % 5, i / 5) + sum - sum);
  });
  EXPECT_THAT(verdict.failures, ElementsAre(HasSubstr("in channel 0 at")));
}

TEST(Check, SharesCasesAmongThreadsAndReportsThemInOrder) {
  const auto spoil_odd_widths = [](Call& call) {
    copy_input(call);
    if (call.in().width % 2 == 1) call.out().row<float>(0)[0] = 7;
  };
  const auto widths = [] {
    std::vector<TestCase> cases;
    for (int width = 1; width <= 6; ++width)
      cases.push_back(
          {"", [=] { return std::vector{noise_of(Shape::image(DType::f32, width, 900, 1), 1)}; }});
    return cases;
  };
  const Operation bad{.name = "bad",
                      .inputs = {image_input()},
                      .reference = copy_input,
                      .cases = widths,
                      .variants = {{.name = "cpu", .run = spoil_odd_widths}}};
  Operation good = bad;
  good.variants.front().run = copy_input;
  std::vector<engine::Verdict> heard;
  engine::check_all(std::array<const Operation*, 2>{&bad, &good}, std::array<Device*, 3>{}, {},
                    [&](const Operation&, const auto& verdicts) { heard.push_back(verdicts[0]); });
  ASSERT_EQ(heard.size(), 2);
  EXPECT_EQ(heard[0].passed, 3);
  EXPECT_THAT(heard[0].failures,
              ElementsAre(HasSubstr("1×900"), HasSubstr("3×900"), HasSubstr("5×900")));
  EXPECT_EQ(heard[1].passed, 6);
}

TEST(Check, CatchesEachKindOfFault) {
  const auto failures = [](const std::function<void(Call&)>& mischief) {
    return verdict_on(mischief).failures;
  };
  EXPECT_THAT(failures([](Call& call) { call.out().row<float>(1)[2] += 1e-4F; }),
              ElementsAre(HasSubstr("is allowed")));
  EXPECT_THAT(failures([](Call& call) { call.out().row<float>(3)[0] = 0; }),
              ElementsAre(HasSubstr("past the end")));
  EXPECT_THAT(failures([](Call& call) { call.out().row<float>(0)[-1] = 0; }),
              ElementsAre(HasSubstr("before the start")));
  EXPECT_THAT(failures([](Call& call) { const_cast<float*>(call.in().row<float>(0))[0] = 7; }),
              ElementsAre(HasSubstr("changed its input")));
  EXPECT_THAT(
      failures([](Call& call) { call.out().row<float>(0)[4] += 0 * call.in().row<float>(0)[5]; }),
      ElementsAre(HasSubstr("error inf")));
  EXPECT_THAT(failures([](Call& call) { call.make(0, call.layout()); }),
              ElementsAre(HasSubstr("error inf")));
}

TEST(Check, SkipsGpuVariantsWithoutAGpuAndNeverPassesThem) {
  const engine::Verdict verdict = verdict_on([](Call&) {}, true);
  EXPECT_EQ(verdict.skipped, 1);
  EXPECT_EQ(verdict.passed, 0);
}

TEST(Worker, FinishesTheRunningTaskAndThenOnlyTheNewest) {
  engine::Worker worker;
  std::promise<void> started;
  std::promise<void> release;
  std::vector<int> done;
  worker.submit(
      [&](const std::stop_token& stop) {
        started.set_value();
        release.get_future().wait();
        done.push_back(stop.stop_requested() ? -1 : 1);
      },
      0);
  started.get_future().wait();
  for (const int number : {2, 3, 4})
    worker.submit([&done, number](const std::stop_token&) { done.push_back(number); }, 60'000);
  release.set_value();
  worker.wait_until_idle();
  EXPECT_THAT(done, ElementsAre(1, 4));
}

TEST(Worker, StopsATaskThatIsPastItsGrace) {
  engine::Worker worker;
  std::promise<void> started;
  worker.submit(
      [&](const std::stop_token& stop) {
        started.set_value();
        while (!stop.stop_requested()) std::this_thread::yield();
      },
      0);
  started.get_future().wait();
  bool ran = false;
  worker.submit([&](const std::stop_token&) { ran = true; }, 60'000);
  worker.stop_if_overtaken(0);
  worker.wait_until_idle();
  EXPECT_TRUE(ran);
}

}  // namespace
}  // namespace warplight::testing
