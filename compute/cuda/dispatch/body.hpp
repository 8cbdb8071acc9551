#pragma once

// A body is a small struct of pointers and numbers whose call operator does one item's share of
// some work, and is compiled for both the CPU and the GPU. A Dispatcher runs it. A .cu file beside
// each body names it once, with a macro of kernels.cuh.

#include "compute/core/parallel/atomics.hpp"
#include "compute/core/parallel/hash.hpp"
#include "compute/cuda/stream/queue.hpp"

namespace warplight {

struct Cell {
  int row;
  int column;
  /// Chooses among copies of an accumulator. On the CPU no two threads have the same.
  int worker;
};

/// Two numbers that Dispatcher::accumulate adds up.
struct SumPair {
  double first = 0;
  double second = 0;

  WARPLIGHT_PORTABLE void add(const SumPair& terms) {
    first += terms.first;
    second += terms.second;
  }
};

/// Where the blocks of such a kernel leave their sums.
struct BlockSums {
  static constexpr int kMostBlocks = 2048;

  unsigned finished_blocks;  ///< Zero between kernels.
  SumPair of_blocks[kMostBlocks];
};

/// How Dispatcher::grid lays out threads. A body may state its own as `kThreads`.
struct GridThreads {
  int across = 32;
  int down = 8;
  int rows_each = 1;  ///< More than one suits a body so short that starting a block takes as long.
};

// The GPU's side of the Dispatcher's functions.
template <class Body>
void launch_each(cuda::Queue& queue, const cuda::Label& label, int count, const Body& body);
template <class Body>
void launch_grid(cuda::Queue& queue, const cuda::Label& label, int width, int height,
                 const Body& body);
template <class Body>
void launch_cells(cuda::Queue& queue, const cuda::Label& label, int rows, int columns,
                  const Body& body);
template <class Body>
void launch_fold(cuda::Queue& queue, const cuda::Label& label, int rows, int columns, int parts,
                 const Body& body, typename Body::Total* totals);
template <class Body>
void launch_accumulate(cuda::Queue& queue, const cuda::Label& label, int count, const Body& body,
                       BlockSums* room);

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

}  // namespace warplight
