#pragma once

#include "compute/core/operation/step.hpp"

namespace warplight::session {

/// A step's result on its way to a port of a later one.
struct Wire {
  static constexpr int kInput = -1;

  int from = kInput;  ///< Positions in the pipeline.
  int to = 0;
  std::string port;
  int lane = 0;  ///< 0 between neighbours. Other wires that overlap have different lanes.

  bool operator==(const Wire&) const = default;
};

/// Steps that are switched off pass on what the step before them made. Files have no wires.
std::vector<Wire> wires_of(const Pipeline& steps);

}  // namespace warplight::session
