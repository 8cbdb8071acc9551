#include "compute/core/timing/solver_race.hpp"

#include "tests/support/matchers.hpp"

namespace warplight {
namespace {

SolverRace race_with(double gpu_iterations_ms) {
  return {.target_residual = 1e-8,
          .gpu = {.upload_ms = 20,
                  .set_up_ms = 7,
                  .iterations_ms = gpu_iterations_ms,
                  .exchange_ms = 1},
          .cpu = {.set_up_ms = 2, .iterations_ms = 40}};
}

TEST(SolverRace, BreaksEvenOnceTheSavingsRepayTheUploadAndSetUp) {
  EXPECT_EQ(race_with(1).break_even(), 1);
  EXPECT_EQ(race_with(29).break_even(), 3);
  EXPECT_THAT(race_with(29).verdict(), HasSubstr("3 solves"));
  EXPECT_EQ(race_with(39).break_even(), std::nullopt);
  EXPECT_THAT(race_with(39).verdict(), HasSubstr("Stay on the CPU"));
}

TEST(SolverRace, HasNoWinnerUnlessBothReachTheResidual) {
  SolverRace race = race_with(1);
  race.gpu.residual = 1e-3;
  EXPECT_EQ(race.break_even(), std::nullopt);
  EXPECT_THAT(race.verdict(), HasSubstr("the GPU did not reach"));
}

TEST(SolverRace, SplitsAReportIntoSetUpAndIterations) {
  StepReport report{.kernels = {{.name = "convert", .ms = 1},
                                {.name = "set-up", .ms = 2},
                                {.name = "iterations", .ms = 8}}};
  EXPECT_FALSE(solve_times_of(report));
  report.findings.figures = {{"iterations", 12}, {"residual", 1e-9}};
  const SolveTimes times = solve_times_of(report).value_or(SolveTimes{});
  EXPECT_EQ(times.set_up_ms, 3);
  EXPECT_EQ(times.iterations_ms, 8);
  EXPECT_EQ(times.iterations, 12);
}

}  // namespace
}  // namespace warplight
