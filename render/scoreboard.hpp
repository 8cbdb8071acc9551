#pragma once

#include <optional>
#include <string>

#include "compute/core/timing/solver_race.hpp"

namespace warplight::render {

/// The measurements that the HUD shows. A time that has not been measured is unset.
struct Scoreboard {
  struct Agreement {
    double largest = 0;  ///< The largest difference, in stored values.
    double share = 0;    ///< The same as a share of the range.
    bool within_rounding = false;
    /// For two models that may rightly differ in single answers: how far their scores are apart.
    std::optional<double> score_gap;
  };

  bool is_visible = true;
  bool is_race = false;
  bool race_is_behind = false;  ///< Its figures are of an earlier edit.
  std::optional<double> gpu_ms;
  std::optional<double> transfer_ms;
  std::optional<double> cpu_ms;
  int cpu_threads = 1;
  std::optional<Agreement> agreement;
  std::optional<SolverRace> solver;  ///< If set, it takes the place of the other times.
  std::string remark;                ///< Why there is no GPU, for instance.
  std::string placeholder;           ///< Shown in the middle while there is no picture.
};

struct Bands;

/// The room that it takes beside the picture.
Bands bands_for(const Scoreboard& board);

}  // namespace warplight::render
