#pragma once

#include <string>

namespace warplight::cuda {

struct Compilation {
  std::string log;
  std::string machine_code;  ///< Empty if the source has errors, which the log then names.
  std::string ptx;           ///< With line information.
  std::string symbol;        ///< Of the kernel that was asked for.
};

/// Compiles CUDA C++ with NVRTC, which needs no GPU. Functions and variables without a qualifier
/// are for the device. Exists only in a build with CUDA.
Compilation compile(const std::string& source, const std::string& kernel, int compute_capability,
                    bool fast_math);

/// Machine code for PTX, made quickly and with few enough registers for the largest block. The
/// driver could do this too, but not for a toolkit that is newer than itself.
std::string assemble(const std::string& ptx, int compute_capability);

}  // namespace warplight::cuda
