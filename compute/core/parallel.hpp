#pragma once

#include <functional>

#include "compute/core/view.hpp"

// Compiles a function for wider vector units too, and picks one as the program loads. Put it on
// the function that holds a hot loop. The loader would run the choice before TSan is ready.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define WARPLIGHT_VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#else
#define WARPLIGHT_VECTORISED
#endif

namespace warplight {

/// How many threads CPU variants use: the cores that this process may run on.
int thread_count();

/// Calls `work(first, end)` on all cores, for ranges that together cover 0 to `count`. Each item
/// takes about `item_cost` simple operations, so that small jobs stay on one thread. An exception
/// from `work` reaches the caller.
void for_each_band(int count, double item_cost, const std::function<void(int, int)>& work);

template <class Work>
WARPLIGHT_VECTORISED void visit_rows(int first, int end, const Work& work) {
  for (int y = first; y < end; ++y) work(y);
}

/// Calls `work(y)` for each row of `view`, on all cores.
template <class Work>
void for_each_row(const ConstView& view, const Work& work, double sample_cost = 1) {
  for_each_band(view.height, view.row_samples() * sample_cost,
                [&](int first, int end) { visit_rows(first, end, work); });
}

}  // namespace warplight
