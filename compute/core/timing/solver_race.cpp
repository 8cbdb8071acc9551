#include "compute/core/timing/solver_race.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace warplight {

std::optional<SolveTimes> solve_times_of(const StepReport& step) {
  const std::vector<Figure>& figures = step.findings.figures;
  const auto row = std::ranges::find(step.kernels, SolveTimes::kIterationsRow, &Timing::name);
  const auto count = std::ranges::find(figures, "iterations", &Figure::name);
  const auto residual = std::ranges::find(figures, "residual", &Figure::name);
  if (row == step.kernels.end() || count == figures.end() || residual == figures.end()) {
    return std::nullopt;
  }
  return SolveTimes{.set_up_ms = step.ms() - row->ms,
                    .iterations_ms = row->ms,
                    .iterations = static_cast<int>(count->value),
                    .residual = residual->value};
}

bool SolverRace::is_fair() const {
  return gpu.residual <= target_residual && cpu.residual <= target_residual;
}

std::optional<std::int64_t> SolverRace::break_even() const {
  const double gain = cpu.each_ms() - gpu.each_ms();
  if (!is_fair() || gain <= 0) return std::nullopt;
  constexpr double kMostSolves = 1e15;
  const double debt = gpu.once_ms() - cpu.once_ms();
  return static_cast<std::int64_t>(std::clamp(std::ceil(debt / gain), 1.0, kMostSolves));
}

std::string SolverRace::verdict() const {
  if (!is_fair()) {
    const bool neither = gpu.residual > target_residual && cpu.residual > target_residual;
    return fmt::format("No verdict: {} a residual of {:g}.",
                       neither                          ? "neither side reached"
                       : gpu.residual > target_residual ? "the GPU did not reach"
                                                        : "the CPU did not reach",
                       target_residual);
  }
  const std::optional<std::int64_t> solves = break_even();
  if (!solves) return "Stay on the CPU: each solve takes longer on the GPU.";
  if (*solves == 1) return "The GPU is ahead from the first solve, transfers included.";
  return fmt::format("The GPU breaks even at {} solves with this matrix.", *solves);
}

}  // namespace warplight
