#pragma once

#include "compute/core/operation/call.hpp"
#include "compute/core/value/border.hpp"
#include "compute/user/program.hpp"

namespace warplight::user {

// What a run adds to its findings, besides the figures.
inline constexpr const char* kConsoleListing = "console";
inline constexpr const char* kWarningsListing = "warnings";
inline constexpr const char* kPtxListing = "ptx";
inline constexpr const char* kMachineCodeListing = "cubin";  ///< Bytes, and no text.
/// The row of the user's own code, among the copies around it.
inline constexpr const char* kOwnRow = "your code";

struct RunOptions {
  Block block;
  Border border = Border::clamp;
  bool fast_math = false;
  bool check_addresses = true;  ///< See address_checks.hpp.
  double time_limit = 2;
};

/// Compiles a program if need be, and runs it in a child process: on the call's GPU, or with none
/// on all cores. Its variables take the call's arguments of the same names. Throws Error for
/// mistakes in the source, with their places, and for faults.
void run(Call& call, const Program& program, const RunOptions& options);

/// Ends the children and frees their buffers, which otherwise stay for the next run.
void release_children();

}  // namespace warplight::user
