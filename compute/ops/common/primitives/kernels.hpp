#pragma once

#include <functional>

#include "compute/cuda/dispatch/body.hpp"

namespace warplight::ops {

struct CountUp {
  int* numbers;

  WARPLIGHT_PORTABLE void operator()(int index) const { numbers[index] = index; }
};

/// Records where `test(index)` holds.
template <class Test>
struct Flag {
  Test test;
  bool* flags;

  WARPLIGHT_PORTABLE void operator()(int index) const { flags[index] = test(index); }
};

struct StartsRun {
  const std::uint64_t* keys;

  WARPLIGHT_PORTABLE bool operator()(int index) const {
    return index == 0 || keys[index] != keys[index - 1];
  }
};

/// The stretches of equal keys in a sorted list.
struct RunList {
  const std::uint64_t* keys;
  const int* order;  ///< Where each key was before the sort.
  const int* starts;
  int count;
  int length;

  WARPLIGHT_PORTABLE int first(int run) const { return starts[run]; }
  WARPLIGHT_PORTABLE int end(int run) const { return run + 1 < count ? starts[run + 1] : length; }
  WARPLIGHT_PORTABLE std::uint64_t key(int run) const { return keys[starts[run]]; }
};

struct AddCounts {
  using Total = Sums<1>;

  const int* counts;

  WARPLIGHT_PORTABLE void operator()(Total& total, Cell cell) const {
    total.of[0] += counts[cell.row];
  }
};

/// Gives a call to CUB its working memory.
using Workspace = std::function<void*(std::size_t)>;

/// Sorts from the first of each pair of arrays to the second.
void launch_sort_pairs(cuda::Queue& queue, const Workspace& workspace, const std::uint64_t* keys,
                       std::uint64_t* sorted_keys, const int* values, int* sorted_values, int count,
                       int bits);
void launch_select(cuda::Queue& queue, const Workspace& workspace, const bool* flags, int count,
                   int* indices, int* selected);

}  // namespace warplight::ops
