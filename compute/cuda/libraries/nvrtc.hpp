#pragma once

#include <string>

namespace warplight::cuda {

/// What NVRTC compiles for.
struct Target {
  int capability = 0;
  /// Otherwise the result stays PTX, which the driver compiles for the card as it loads.
  bool is_the_card = true;
};

/// The card's own architecture, or for one that is newer than NVRTC, the last that it knows.
Target target_for(int compute_capability);

struct Compilation {
  std::string log;
  std::string machine_code;  ///< For the driver. Empty if there are errors, which the log names.
  std::string ptx;           ///< With line information.
  std::string symbol;        ///< Of the kernel that was asked for.
};

/// Compiles CUDA C++ with NVRTC, which needs no GPU. Functions and variables without a qualifier
/// are for the device. Exists only in a build with CUDA.
Compilation compile(const std::string& source, const std::string& kernel, Target target,
                    bool fast_math);

/// Machine code for PTX, made quickly and with few enough registers for the largest block. The
/// driver could do this too, but not for a toolkit that is newer than itself.
std::string assemble(const std::string& ptx, int compute_capability);

}  // namespace warplight::cuda
