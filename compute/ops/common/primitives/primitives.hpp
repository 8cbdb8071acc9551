#pragma once

// The building blocks that are not one body: CUB on the GPU, and threaded code on the CPU.

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/common/primitives/kernels.hpp"

namespace warplight::ops {

/// 0, 1, 2 and so on.
Array<int> numbers_below(const Dispatcher& dispatcher, int count);

/// Replaces both arrays by ones in the order of the keys, of which only the low `bits` may be set.
/// Equal keys keep their order.
void sort_by_key(const Dispatcher& dispatcher, Array<std::uint64_t>& keys, Array<int>& values,
                 int bits);

/// How many bits the numbers below `end` need.
inline int bits_below(std::int64_t end) {
  return greater(static_cast<int>(std::bit_width<std::uint64_t>(greater<std::int64_t>(end, 1) - 1)),
                 1);
}

Array<int> flagged_indices(const Dispatcher& dispatcher, const Array<bool>& flags);

/// The indices below `count` that pass a test, in order. Its kernel is WARPLIGHT_EACH(Flag<Test>).
template <class Test>
Array<int> indices_where(const Dispatcher& dispatcher, const cuda::Label& label, int count,
                         const Test& test) {
  const Array<bool> flags = dispatcher.array<bool>(count);
  dispatcher.each(label, count, Flag<Test>{test, flags.data()});
  return flagged_indices(dispatcher, flags);
}

/// Replaces each number by the sum of those up to and including it, and returns the sum of all.
std::int64_t running_total(const Dispatcher& dispatcher, const Array<std::int64_t>& numbers);

/// The sum of an i32 matrix of counts that lies where the call works. Finding it is not timed.
double total_of(Call& call, const ConstView& counts);

struct Runs {
  Array<std::uint64_t> keys;
  Array<int> order;
  Array<int> starts;

  int count() const { return starts.count(); }
  RunList list() const { return {keys.data(), order.data(), starts.data(), count(), keys.count()}; }
};

/// Sorts keys, and finds the stretches of equal ones.
Runs runs_of(const Dispatcher& dispatcher, Array<std::uint64_t> keys, int bits);

}  // namespace warplight::ops
