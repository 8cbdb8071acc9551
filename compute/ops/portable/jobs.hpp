#pragma once

// Tables, graphs and models are worked on by jobs: small structs of pointers and numbers whose
// call operator does one item's share, and is compiled for both the CPU and the GPU. A Place runs
// them. A .cu file beside each job names it once, with the macros of jobs.cuh.

#include "compute/core/atomics.hpp"
#include "compute/core/hash.hpp"
#include "compute/cuda/queue.hpp"

namespace warplight::ops {

struct Cell {
  int row;
  int column;
  /// Chooses among copies of an accumulator. On the CPU no two threads have the same.
  int worker;
};

/// Calls `job(index)`.
template <class Job>
void launch_each(cuda::Queue& queue, const cuda::Label& label, int count, const Job& job);

/// Calls `job(cell)`.
template <class Job>
void launch_cells(cuda::Queue& queue, const cuda::Label& label, int rows, int columns,
                  const Job& job);

/// Calls `job(total, cell)`, and leaves `parts` × `columns` totals. A Job::Total starts as it is
/// constructed, and has `merge(other)`.
template <class Job>
void launch_fold(cuda::Queue& queue, const cuda::Label& label, int rows, int columns, int parts,
                 const Job& job, typename Job::Total* totals);

template <int N>
struct Sums {
  double of[N] = {};

  WARPLIGHT_PORTABLE void merge(const Sums& other) {
    for (int i = 0; i < N; ++i) of[i] += other.of[i];
  }
};

/// A number at random from one of `count` equal stretches of those below `end`. Together these are
/// a sample that has no number twice, and is spread evenly even if the data is sorted.
WARPLIGHT_PORTABLE int drawn_from_stretch(std::uint64_t seed, int stretch, int count, int end) {
  const auto first = static_cast<int>(std::int64_t{stretch} * end / count);
  const auto last = static_cast<int>(std::int64_t{stretch + 1} * end / count);
  return first + hashed_below(seed, stretch, last - first);
}

/// The first number from `low` up to `high` that is not `too_low`, or else `high`.
template <class TooLow>
WARPLIGHT_PORTABLE int bisect(int low, int high, const TooLow& too_low) {
  while (low < high) {
    const int middle = low + (high - low) / 2;
    if (too_low(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace warplight::ops
