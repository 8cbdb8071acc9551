#pragma once

#include <memory>

#include "compute/user/protocol.hpp"

namespace warplight::user {

/// The child's way of running code: on the CPU, or on one GPU.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Does all that a run needs beforehand. Lately compiled sources are not compiled again.
  virtual Message<Answer> compile(const Message<Order>& order) = 0;
  /// Runs what was compiled last, or in the `check` stage its checked copy.
  virtual Answer run(const Message<Order>& order) = 0;
};

std::unique_ptr<Backend> cpu_backend();
/// Exists only in a build with CUDA.
std::unique_ptr<Backend> gpu_backend(int ordinal);

/// The C++ compiler that $CXX names, or the first of the usual ones that is installed, or nothing.
std::string host_compiler();

}  // namespace warplight::user
