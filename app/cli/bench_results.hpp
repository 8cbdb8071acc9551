#pragma once

#include <sstream>

#include "app/cli/output.hpp"
#include "compute/core/timing/solver_race.hpp"
#include "compute/engine/measure/benchmark.hpp"

namespace warplight::cli {

/// Collects what `bench` measures, as text and as JSON.
class BenchResults {
 public:
  struct Key {
    int step = 0;  ///< From 1.
    std::string swept_value;
  };

  /// The parameter is empty if nothing is swept.
  explicit BenchResults(std::string swept_parameter);

  void add(const Key& key, const engine::Measurement& measured);
  void add(const Key& key, const std::string& operation, const SolverRace& race);

  /// Of the whole pipeline.
  void add_total(const std::string& swept_value, const Spread& ms);
  void add_transfer(const char* of_what, const Timing& transfer);

  void print(std::ostream& out) const;
  const Json& json() const { return json_; }

 private:
  void append(const char* list, const Key& key, Json row);

  std::string swept_parameter_;
  TextTable table_{"<<<>>>>>><"};
  std::ostringstream races_;
  Json json_ = {{"results", Json::array()}};
};

}  // namespace warplight::cli
