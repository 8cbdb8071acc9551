#pragma once

#include <string>

namespace warplight::cuda {

struct Compilation {
  std::string log;
  std::string machine_code;  ///< Empty if the source has errors, which the log then names.
  std::string ptx;
  std::string symbol;  ///< Of the kernel that was asked for.
};

/// Compiles CUDA C++ with NVRTC, which needs no GPU. Functions and variables without a qualifier
/// are for the device. Exists only in a build with CUDA.
Compilation compile(const std::string& source, const std::string& kernel, int compute_capability,
                    bool fast_math);

}  // namespace warplight::cuda
