#pragma once

#include "compute/core/move.hpp"
#include "compute/engine/execution.hpp"

namespace warplight::engine {

/// Geometric steps, the earliest first. They live as long as the value whose placement has them.
using Moves = std::vector<const Move*>;

/// Whether a value has a real number or a colour at each point of a grid.
bool is_pixel_grid(const Value& value);

/// The steps that bring `value` onto the grid of `target`, if both come from one value and `target`
/// has gone the same way, or further.
std::optional<Moves> moves_onto(const Value& value, const Value& target);

/// The same, but a `value` from elsewhere counts as lying where the file of `target` did, if it has
/// that file's size.
std::optional<Moves> moves_under(const Value& value, const Value& target);

/// Repeats geometric steps on other values, and keeps one round's results for the next.
class Aligner {
 public:
  /// The catalog must outlive it.
  explicit Aligner(const Catalog& catalog) : catalog_(&catalog) {}

  /// Works on `device`, or on the CPU if that is null or has no room. Any work that it takes is
  /// added to `timings`.
  Value moved(const Value& value, const Moves& moves, Device* device, const Monitor& monitor,
              std::vector<Timing>* timings = nullptr);

  /// Forgets what was not asked for since the last call.
  void end_round() { earlier_ = std::exchange(current_, {}); }
  void clear() { *this = Aligner(*catalog_); }

 private:
  const Catalog* catalog_;
  std::map<std::string, Value> current_;
  std::map<std::string, Value> earlier_;
};

}  // namespace warplight::engine
