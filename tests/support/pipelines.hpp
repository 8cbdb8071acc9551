#pragma once

#include "compute/engine/execute/executor.hpp"

namespace warplight::testing {

/// The GPU if this machine has one, and otherwise null.
Device* test_gpu();

/// Steps from their specs, numbered from 1.
Pipeline steps_of(const std::vector<std::string>& specs);

/// Values that `with=NAME` can name.
using NamedValues = std::map<std::string, Value>;

/// Runs built-in steps as a user would: on the GPU if there is one, and otherwise on the CPU.
/// Throws what they throw. The result is on the host.
engine::Outcome outcome_of(const Value& input, const std::vector<std::string>& specs,
                           const NamedValues& others = {});

inline Value result_of(const Value& input, const std::vector<std::string>& specs,
                       const NamedValues& others = {}) {
  return outcome_of(input, specs, others).result;
}

/// A figure that the last step reported. Throws if there is none of that name.
double figure_of(const engine::Outcome& outcome, std::string_view name);

}  // namespace warplight::testing
