#pragma once

#include "compute/engine/execute/executor.hpp"

namespace warplight::desktop {

/// The positions at which a graph is drawn. They come from the `layout` operation a few steps at a
/// time, so that the user sees the graph unfold, and last while only its colours change.
class LiveLayout {
 public:
  /// Starts afresh unless it already has the graph that was made from the value `source_id`.
  void follow(const Value& graph, std::uint64_t source_id, Device* device, const Monitor& monitor);

  bool is_moving() const;
  void advance(const Monitor& monitor);
  void finish(const Monitor& monitor);

  const Value& positions() const { return positions_; }

 private:
  void take_steps(int count, const Monitor& monitor);

  Value graph_;
  std::uint64_t source_id_ = 0;
  Device* device_ = nullptr;
  Value positions_;
  int steps_ = 0;
};

}  // namespace warplight::desktop
