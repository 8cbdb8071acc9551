#pragma once

#include "compute/core/operation/call.hpp"

namespace warplight::engine {

/// Runs a variant that calls into a library on a thread of its own. After a stop, the caller goes
/// on at once. The thread keeps the call's data until the library returns, and nobody reads its
/// result.
class AbandonableCall {
 public:
  /// Changes `context`, so that a call which is made with it touches nothing of the caller's once
  /// it has been left behind.
  explicit AbandonableCall(Call::Context& context);

  /// Throws what the variant throws, or Cancelled.
  Call::Finished run(Call call, const std::function<void(Call&)>& variant, const std::string& name);

 private:
  struct Shared;

  std::shared_ptr<Shared> shared_;
  Prepared* prepared_;
};

/// Whether a thread that was left behind is still in its library. The process must then end without
/// running destructors.
bool has_abandoned_calls();

}  // namespace warplight::engine
