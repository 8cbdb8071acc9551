#include <set>

#include <fmt/format.h>

#include "compute/core/value/noise.hpp"
#include "compute/engine/check/outliers.hpp"
#include "compute/ops/operations.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"
#include "tests/support/properties.hpp"

namespace warplight::testing {
namespace {

const std::vector<std::string> pointwise_steps = {"invert",
                                                  "levels:gamma=1.2",
                                                  "exposure:stops=0.7",
                                                  "gamma:gamma=0.9",
                                                  "tonemap",
                                                  "noise:sigma=0.02",
                                                  "convert:dtype=u8",
                                                  "convert:dtype=u16,space=linear",
                                                  "convert:dtype=f32",
                                                  "threshold",
                                                  "add:value=0.1",
                                                  "subtract:with=other",
                                                  "multiply:with=@input",
                                                  "divide:value=3",
                                                  "blend:mode=overlay,with=other"};

bool have_same_numbers(const Value& first, const Value& second) {
  const auto is_same = [](double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b));
  };
  return first.shape() == second.shape() &&
         std::ranges::equal(rows_of(first), rows_of(second), [&](const auto& a, const auto& b) {
           return std::ranges::equal(a, b, is_same);
         });
}

TEST(Fusion, GivesTheNumbersAndFactsOfTheStepsOneByOne) {
  int fused_away = 0;
  check_property(400, [&] {
    // The large ones are worth a table, which the others work out.
    const Shape shape =
        Shape::image(draw_from<DType>({DType::u8, DType::u8, DType::u16, DType::f32}), draw(1, 150),
                     draw(1, 24), draw(1, 4));
    const Facts facts{
        .alpha = shape.channels % 2 == 0
                     ? draw_from<Alpha>({Alpha::none, Alpha::straight, Alpha::premultiplied})
                     : Alpha::none};
    engine::Job job{noise_of(shape, 1, facts), {}, [&](const std::string&) {
                      return noise_of(shape, 2, facts);
                    }};
    if (engine::can_hold_outlier(shape))
      job.input = engine::with_outlier(job.input, engine::outlier_for(shape, draw(0, 99)));
    std::vector<std::string> specs(draw(2, 5));
    std::ranges::generate(specs, [] { return draw_from(pointwise_steps); });
    job.steps = steps_of(specs);
    for (Device* device : std::set<Device*>{nullptr, test_gpu()}) {
      const auto run = [&](bool fuses) {
        const engine::Outcome outcome =
            engine::Executor(ops::catalog(), device, {.fuse = fuses}).run(job);
        outcome.result.fetch(Location::host, device);
        fused_away += static_cast<int>(
            std::ranges::count_if(outcome.steps, &engine::StepOutcome::is_fused_away));
        return outcome.result;
      };
      const Value fused = run(true);
      const Value plain = run(false);
      require(have_same_numbers(fused, plain) && fused.facts().role == plain.facts().role &&
                  fused.facts().colour.is_linear == plain.facts().colour.is_linear,
              fmt::format("{} on a {} with alpha {}, GPU {}", fmt::join(specs, " "),
                          describe(shape), static_cast<int>(facts.alpha), device != nullptr));
    }
  });
  EXPECT_GT(fused_away, 400);
}

TEST(Fusion, ATableGivesWhatEachSampleWouldOnItsOwn) {
  for (const int channels : {1, 2, 3, 4}) {
    for (const std::string last : {"invert", "convert:dtype=u16", "convert:dtype=f32"}) {
      const Value image = noise_of(Shape::image(DType::u8, 101, 37, channels), 1,
                                   {.alpha = channels % 2 == 0 ? Alpha::straight : Alpha::none});
      const std::string row = "crop:x=0,y=36,width=101,height=1";
      EXPECT_EQ(rows_of(result_of(image, {"levels:gamma=1.2", "gamma", last, row})),
                rows_of(result_of(image, {row, "levels:gamma=1.2", "gamma", last})));
    }
  }
}

TEST(Fusion, TimesOneKernelUnderTheLastOfItsSteps) {
  const Report report =
      outcome_of(noise_of(Shape::image(DType::u8, 64, 64, 3), 1), {"levels", "gamma", "invert"})
          .report;
  ASSERT_EQ(report.steps.size(), 3);
  EXPECT_EQ(report.steps[0].fused_into, 3);
  EXPECT_THAT(report.steps[2].kernels,
              ::testing::ElementsAre(::testing::Field(&Timing::name, "levels + gamma + invert")));
  EXPECT_EQ(report.steps[2].cost.bytes, 2 * 64 * 64 * 3);
  EXPECT_GE(report.total_ms, report.steps[2].ms());
}

bool fuses_to_the_same_on_gpu(const engine::Job& job, int& fused_away) {
  const auto run = [&](bool fuses) {
    const engine::Outcome outcome =
        engine::Executor(ops::catalog(), test_gpu(), {.keep_steps = false, .fuse = fuses}).run(job);
    outcome.require_success();
    outcome.result.fetch(Location::host, test_gpu());
    fused_away +=
        static_cast<int>(std::ranges::count_if(outcome.steps, &engine::StepOutcome::is_fused_away));
    return outcome.result;
  };
  return have_same_numbers(run(true), run(false));
}

TEST(Fusion, StencilAfterStencilGivesTheSameBits) {
  if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  int fused_away = 0;
  check_property(1000, [&] {
    const Shape shape = Shape::image(draw_from<DType>({DType::u8, DType::u16, DType::f32}),
                                     draw(1, draw_from<int>({4, 200})),
                                     draw(1, draw_from<int>({4, 150})), draw(1, 4));
    std::vector<std::string> specs(draw(2, 5));
    for (std::string& spec : specs) {
      spec = draw_from<std::string>({"gaussian:sigma=0.6", "gaussian:sigma=1.3", "gaussian:sigma=2",
                                     "unsharp:sigma=1", "unsharp:amount=3", "median:radius=1",
                                     "erode:radius=1", "dilate:radius=4", "open:radius=2",
                                     "close:radius=1", "gamma"});
      if (spec != "gamma")
        spec += ",border=" + draw_from<std::string>(
                                 {"clamp", "clamp", "mirror", "mirror", "zero", "zero", "wrap"});
    }
    engine::Job job{noise_of(shape, 1), steps_of(specs)};
    if (engine::can_hold_outlier(shape) && draw(0, 1) == 0)
      job.input = engine::with_outlier(job.input, engine::outlier_for(shape, draw(0, 99)));
    require(fuses_to_the_same_on_gpu(job, fused_away),
            fmt::format("{} on a {}", fmt::join(specs, " "), describe(shape)));
  });
  EXPECT_GT(fused_away, 1000);
}

TEST(Fusion, CurvesGoIntoTheLoadsAndStoresOfAStencil) {
  if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  int fused_away = 0;
  check_property(200, [&] {
    const Shape shape =
        Shape::image(DType::u8, draw_from<int>({1, 5, 77, 400, 1300}), draw(1, 70), draw(1, 4));
    const auto curve = [] {
      return draw_from<std::string>(
          {"invert", "levels:gamma=1.2", "gamma", "add:value=0.1", "curves:channel=all"});
    };
    std::vector<std::string> specs(draw(0, 2));
    std::ranges::generate(specs, curve);
    specs.push_back(draw_from<std::string>({"gaussian:sigma=0.7", "gaussian:sigma=2",
                                            "unsharp:sigma=1", "unsharp:amount=3"}) +
                    ",border=" + draw_from<std::string>({"clamp", "mirror", "wrap", "zero"}));
    for (int more = draw(0, 2); more > 0; --more)
      specs.push_back(shape.channels == 3 && more == 2 ? "white_balance:temperature=0.4" : curve());
    require(fuses_to_the_same_on_gpu({noise_of(shape, 1), steps_of(specs)}, fused_away),
            fmt::format("{} on a {}", fmt::join(specs, " "), describe(shape)));
  });
  EXPECT_GT(fused_away, 300);
}

TEST(Fusion, AFusedStencilKeepsItsReachAndStaysOutOfVolumes) {
  const DeviceInfo card{.compute_capability = 86};
  const auto plan_for = [&](const Shape& shape, engine::Fusing fusing) {
    const Pipeline steps =
        steps_of({"gamma", "gaussian:sigma=1", "invert", "unsharp:sigma=2", "levels"});
    return engine::with_fused_nodes(
        engine::plan_of(ops::catalog(), steps, {.input = Layout{shape}, .gpu = &card}), {}, fusing);
  };
  const engine::Plan small =
      plan_for(Shape::image(DType::u8, 300, 200, 1), engine::Fusing::stencils_too);
  ASSERT_EQ(small.nodes.size(), 1);
  EXPECT_EQ(small.nodes[0].reach(), Reach(9));
  const Shape image = Shape::image(DType::u8, 3000, 2000, 1);
  const engine::Plan plan = plan_for(image, engine::Fusing::stencils_too);
  ASSERT_EQ(plan.nodes.size(), 2);
  EXPECT_EQ(plan.nodes[0].reach(), Reach(3));
  EXPECT_EQ(engine::needed_for(plan.nodes[1], 0, Region{50, 50, 1, 1}), (Region{44, 44, 13, 13}));
  EXPECT_EQ(plan_for(image, engine::Fusing::pointwise).nodes.size(), 5);
  EXPECT_EQ(plan_for(image.stacked(1, 9), engine::Fusing::stencils_too).nodes.size(), 5);
}

}  // namespace
}  // namespace warplight::testing
