#pragma once

// The Dispatcher's inner loops on the CPU. They are static for the same reason as visit_rows.

#include <algorithm>
#include <vector>

#include "compute/core/parallel/parallel.hpp"
#include "compute/cuda/dispatch/body.hpp"

namespace warplight {

template <class Body>
WARPLIGHT_VECTORISED static SumPair sum_stretch(int first, int end, const Body body) {
  double one = 0;
  double other = 0;
  // A struct that is declared in the loop itself keeps GCC from vectorising it.
  const auto add = [&](double& to_one, double& to_other, auto... item) {
    const SumPair terms = body(item...);
    to_one += terms.first;
    to_other += terms.second;
  };
  if constexpr (Body::kSharesItems) {
    for (int i = first; i < end; ++i) add(one, other, i, body.share(i));
  } else if constexpr (Body::kAddsUp) {
#pragma omp simd reduction(+ : one, other)
    for (int i = first; i < end; ++i) add(one, other, i);
  } else {
    for (int i = first; i < end; ++i) body(i);
  }
  return {one, other};
}

template <class Body, class Total>
WARPLIGHT_VECTORISED static void fold_rows(int first, int end, int columns, const Body body,
                                           Total* totals) {
  const int worker = this_worker();
  if (columns == 1) {
    Total total;  // In registers.
    for (int row = first; row < end; ++row) body(total, Cell{row, 0, worker});
    *totals = total;
    return;
  }
  std::vector<Total> own(columns);  // Far from other cores' cache lines.
  for (int row = first; row < end; ++row) {
    for (int column = 0; column < columns; ++column) body(own[column], Cell{row, column, worker});
  }
  std::ranges::copy(own, totals);
}

}  // namespace warplight
