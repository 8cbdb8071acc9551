#pragma once

#include "compute/core/operation/operation.hpp"

namespace warplight::engine {

/// How one variant did on its operation's test cases.
struct Verdict {
  const Variant* variant = nullptr;
  int passed = 0;
  int skipped = 0;      ///< There is no GPU to run them on.
  int unsupported = 0;  ///< The variant says that it does not take them.
  double worst_error = 0;
  double ms = 0;  ///< What its cases took; for the first variant, with the reference.
  std::vector<std::string> failures;
};

struct CheckOptions {
  bool small = false;  ///< Only the small cases.
  /// Blocks of exactly the size asked for, with no guard bands to hide a stray read.
  bool is_for_sanitizer = false;
};

/// Runs every variant on every case, and compares with the reference. Where the operation has
/// none, the `cpu` variant stands in, and is itself checked only for staying within its buffers
/// and for giving the same answer twice. A small image of floats is tried again with one outlier,
/// which may change only what it changes in the reference. `device` is null where there is no GPU.
std::vector<Verdict> check(const Operation& operation, Device* device, const CheckOptions& options);

/// The same for many operations, with as many cases at once as there are `devices`, each of which
/// may be null. `hear` is called on this thread, in the operations' order.
void check_all(std::span<const Operation* const> operations, std::span<Device* const> devices,
               const CheckOptions& options,
               const std::function<void(const Operation&, const std::vector<Verdict>&)>& hear);

}  // namespace warplight::engine
