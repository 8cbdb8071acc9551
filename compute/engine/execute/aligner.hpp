#pragma once

#include "compute/engine/execute/executor.hpp"
#include "compute/engine/plan/alignment.hpp"

namespace warplight::engine {

/// Repeats geometric steps on values that are to be shown, and keeps one round's results for the
/// next.
class Aligner {
 public:
  /// The catalog must outlive it.
  explicit Aligner(const Catalog& catalog) : catalog_(&catalog) {}

  /// Works on `device`, or on the CPU if that is null or has no room.
  Value moved(const Value& value, const Moves& moves, Device* device, const Monitor& monitor);

  /// Forgets what was not asked for since the last call.
  void end_round() { earlier_ = std::exchange(current_, {}); }
  void clear() { *this = Aligner(*catalog_); }

 private:
  const Catalog* catalog_;
  std::map<std::string, Value> current_;
  std::map<std::string, Value> earlier_;
};

}  // namespace warplight::engine
