#pragma once

#include <optional>
#include <string>

#include "compute/core/timing/report.hpp"

namespace warplight {

/// What one side spent on solving a linear system by iteration.
struct SolveTimes {
  /// The row of a solver's report that is paid for each right-hand side. The others are set-up.
  static constexpr const char* kIterationsRow = "iterations";

  double upload_ms = 0;  ///< Of the matrix.
  double set_up_ms = 0;
  double iterations_ms = 0;
  double exchange_ms = 0;  ///< Moving b in and x out.
  int iterations = 0;
  double residual = 0;

  double once_ms() const { return upload_ms + set_up_ms; }
  double each_ms() const { return iterations_ms + exchange_ms; }
  double total_ms() const { return once_ms() + each_ms(); }
};

/// A step's times without any transfer. Unset if it is not an iterative solver.
std::optional<SolveTimes> solve_times_of(const StepReport& step);

/// The GPU against the CPU, in the time to one residual.
struct SolverRace {
  double target_residual = 0;
  SolveTimes gpu;
  SolveTimes cpu;

  /// Times mean nothing side by side unless both got there.
  bool is_fair() const;

  /// The fewest solves with one matrix from which the GPU stays ahead. Unset if there are none.
  std::optional<std::int64_t> break_even() const;

  /// One sentence that answers "should I port this?".
  std::string verdict() const;
};

}  // namespace warplight
