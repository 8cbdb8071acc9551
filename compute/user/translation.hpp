#pragma once

#include "compute/user/program.hpp"

namespace warplight::user {

/// What is fixed when a program is compiled.
struct Types {
  DType input = DType::f32;  ///< As both inputs are stored for it.
  DType output = DType::f32;
  int output_channels = 1;
  bool keeps_alpha = false;  ///< A formula passes the last channel on as it is.
};

/// A whole source file for NVRTC or the host's compiler. Sliders and the time are variables in it,
/// so it is the same for all their values.
std::string translate(const Program& program, const Types& types, Block block);

/// What to ask NVRTC for.
std::string kernel_name(const Program& program);

/// The variables that a run sets, in order.
std::vector<Parameter> variables_of(const Program& program);

}  // namespace warplight::user
