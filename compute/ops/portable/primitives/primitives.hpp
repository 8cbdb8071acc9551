#pragma once

// The building blocks that are not one job: CUB on the GPU, and threaded code on the CPU.

#include "compute/ops/portable/place.hpp"
#include "compute/ops/portable/primitives/kernels.hpp"

namespace warplight::ops {

/// 0, 1, 2 and so on.
Array<int> numbers_below(const Place& place, int count);

/// Replaces both arrays by ones in the order of the keys, of which only the low `bits` may be set.
/// Equal keys keep their order.
void sort_by_key(const Place& place, Array<std::uint64_t>& keys, Array<int>& values, int bits);

/// How many bits the numbers below `end` need.
inline int bits_below(std::int64_t end) {
  return greater(static_cast<int>(std::bit_width<std::uint64_t>(greater<std::int64_t>(end, 1) - 1)),
                 1);
}

Array<int> flagged_indices(const Place& place, const Array<bool>& flags);

/// The indices below `count` that pass a test, in order. Its kernel is WARPLIGHT_EACH(Flag<Test>).
template <class Test>
Array<int> indices_where(const Place& place, const cuda::Label& label, int count,
                         const Test& test) {
  const Array<bool> flags = place.array<bool>(count);
  place.each(label, count, Flag<Test>{test, flags.data()});
  return flagged_indices(place, flags);
}

/// Replaces each number by the sum of those up to and including it, and returns the sum of all.
std::int64_t running_total(const Place& place, const Array<std::int64_t>& numbers);

struct Runs {
  Array<std::uint64_t> keys;
  Array<int> order;
  Array<int> starts;

  int count() const { return starts.count(); }
  RunList list() const { return {keys.data(), order.data(), starts.data(), count(), keys.count()}; }
};

/// Sorts keys, and finds the stretches of equal ones.
Runs runs_of(const Place& place, Array<std::uint64_t> keys, int bits);

}  // namespace warplight::ops
