#include "compute/ops/common/primitives/primitives.hpp"

#include <numeric>

#include "compute/ops/primitive/scan/kernels.hpp"
#include "compute/ops/primitive/sort/radix.hpp"

namespace warplight::ops {
namespace {

/// Its room lasts as long as it does.
[[maybe_unused]] Workspace workspace_of(const Dispatcher& dispatcher) {
  return [&dispatcher, room = Memory()](std::size_t size) mutable -> void* {
    return (room = dispatcher.allocate(size))->data;
  };
}

/// What `amount_in(first, end)` comes to before each part, and then in all.
template <class AmountIn>
std::vector<std::int64_t> totals_before(const ArrayParts& parts, const AmountIn& amount_in) {
  std::vector<std::int64_t> totals(parts.count() + 1);
  parts.for_each([&](int part, std::int64_t first, std::int64_t end) {
    totals[part + 1] = amount_in(first, end);
  });
  std::partial_sum(totals.begin(), totals.end(), totals.begin());
  return totals;
}

}  // namespace

Array<int> numbers_below(const Dispatcher& dispatcher, int count) {
  Array<int> numbers = dispatcher.array<int>(count);
  dispatcher.each(moving("count up", numbers.bytes()), count, CountUp{numbers.data()}, 1);
  return numbers;
}

void sort_by_key(const Dispatcher& dispatcher, Array<std::uint64_t>& keys, Array<int>& values,
                 int bits) {
  if (keys.size() < 2) return;
  Array<std::uint64_t> other_keys = dispatcher.array<std::uint64_t>(keys.size());
  Array<int> other_values = dispatcher.array<int>(keys.size());
  const auto exchange = [&] {
    std::swap(keys, other_keys);
    std::swap(values, other_values);
  };
  if constexpr (kBuiltWithCuda) {
    if (dispatcher.is_gpu()) {
      launch_sort_pairs(dispatcher.queue(), workspace_of(dispatcher), keys.data(),
                        other_keys.data(), values.data(), other_values.data(), keys.count(), bits);
      return exchange();
    }
  }
  dispatcher.phase("radix sort");
  for (int shift = 0; shift < bits; shift += 8) {
    const auto byte_of = [shift, from = keys.data()](std::int64_t i) {
      return from[i] >> shift & 0xFF;
    };
    const auto move = [key = keys.data(), to_key = other_keys.data(), value = values.data(),
                       to_value = other_values.data()](std::int64_t from, std::int64_t to) {
      to_key[to] = key[from];
      to_value[to] = value[from];
    };
    if (radix_pass(keys.size(), byte_of, move, true)) exchange();
  }
}

Array<int> flagged_indices(const Dispatcher& dispatcher, const Array<bool>& flags) {
  if (flags.size() == 0) return {};
  const bool* flag = flags.data();
  if constexpr (kBuiltWithCuda) {
    if (dispatcher.is_gpu()) {
      // The count goes after the longest possible list.
      const Array<int> indices = dispatcher.array<int>(flags.size() + 1);
      int* selected = indices.data() + flags.size();
      launch_select(dispatcher.queue(), workspace_of(dispatcher), flag, flags.count(),
                    indices.data(), selected);
      return indices.first(dispatcher.read(selected));
    }
  }
  dispatcher.phase("select");
  const ArrayParts parts(flags.size());
  const std::vector<std::int64_t> before =
      totals_before(parts, [&](std::int64_t first, std::int64_t end) {
        return std::count(flag + first, flag + end, true);
      });
  Array<int> indices = dispatcher.array<int>(before.back());
  parts.for_each([&](int part, std::int64_t first, std::int64_t /*end*/) {
    // Writing every index, and moving on only after a flagged one, leaves no branch to mispredict.
    int* const last = indices.data() + before[part + 1];
    int* to = indices.data() + before[part];
    for (auto i = static_cast<int>(first); to != last; to += int{flag[i++]}) *to = i;
  });
  return indices;
}

std::int64_t running_total(const Dispatcher& dispatcher, const Array<std::int64_t>& numbers) {
  if (numbers.size() == 0) return 0;
  std::int64_t* number = numbers.data();
  if constexpr (kBuiltWithCuda) {
    if (dispatcher.is_gpu()) {
      launch_running_total(dispatcher.queue(), number, numbers.size());
      return dispatcher.read(number + numbers.size() - 1);
    }
  }
  dispatcher.phase("running total");
  const ArrayParts parts(numbers.size());
  const std::vector<std::int64_t> before =
      totals_before(parts, [&](std::int64_t first, std::int64_t end) {
        return std::reduce(number + first, number + end);
      });
  parts.for_each([&](int part, std::int64_t first, std::int64_t end) {
    std::inclusive_scan(number + first, number + end, number + first, std::plus{}, before[part]);
  });
  return before.back();
}

double total_of(Call& call, const ConstView& counts) {
  Sums<1> total;
  call.untimed([&] {
    total = Dispatcher(call.device())
                .fold({"add counts"}, static_cast<int>(counts.samples()),
                      AddCounts{counts.row<int>(0)});
  });
  return total.of[0];
}

Runs runs_of(const Dispatcher& dispatcher, Array<std::uint64_t> keys, int bits) {
  Array<int> order = numbers_below(dispatcher, keys.count());
  sort_by_key(dispatcher, keys, order, bits);
  Array<int> starts = indices_where(dispatcher, moving("find runs", keys.bytes()), keys.count(),
                                    StartsRun{keys.data()});
  return {std::move(keys), std::move(order), std::move(starts)};
}

}  // namespace warplight::ops
