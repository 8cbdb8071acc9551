#pragma once

#include <functional>

#include "compute/core/value/view.hpp"

namespace warplight {

/// How many threads CPU variants use: the cores that this process may run on.
int thread_count();

/// Calls `work(first, end)` on all cores, for ranges that together cover 0 to `count`. Each item
/// takes about `item_cost` simple operations, so that small jobs stay on one thread. An exception
/// from `work` reaches the caller.
void for_each_band(int count, double item_cost, const std::function<void(int, int)>& work);

/// The same for more items than an int can count, in runs that are long enough to vectorise.
void for_each_span(std::int64_t count, double item_cost,
                   const std::function<void(std::int64_t, std::int64_t)>& work);

/// The calling thread's number among those that share the work.
int this_worker();

// Static, as GCC 14 can crash on the vectorised clones of a template that files share.
template <class Work>
WARPLIGHT_VECTORISED static void visit_rows(int first, int end, const Work& work) {
  for (int y = first; y < end; ++y) work(y);
}

/// Calls `work(y)` for each row of `view`, on all cores.
template <class Work>
void for_each_row(const ConstView& view, const Work& work, double sample_cost = 1) {
  for_each_band(view.height, view.row_samples() * sample_cost,
                [&](int first, int end) { visit_rows(first, end, work); });
}

}  // namespace warplight
