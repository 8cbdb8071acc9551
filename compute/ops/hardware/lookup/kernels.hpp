#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

/// Sums of entries from a small table, whose entry i holds i.
struct Lookups {
  static constexpr int kEntries = 2048;

  int stride;
  int distinct;
  int rounds;

  /// The entry that a thread reads in its first round. Each later round reads the next.
  WARPLIGHT_PORTABLE int first_entry(int thread) const { return thread % 32 % distinct * stride; }

  WARPLIGHT_PORTABLE float sum_for(int thread, const float* table) const {
    const int first = first_entry(thread);
    float sum = 0;
#ifdef __CUDA_ARCH__
#pragma unroll 16
#endif
    for (int round = 0; round < rounds; ++round) sum += table[(first + round) & (kEntries - 1)];
    return sum;
  }
};

struct LookupTable {
  float entries[Lookups::kEntries];
};

constexpr LookupTable counting_table() {
  LookupTable table{};
  for (int i = 0; i < Lookups::kEntries; ++i) table.entries[i] = static_cast<float>(i);
  return table;
}

void launch_lookup_global(cuda::Queue& queue, const Lookups& lookups, const View& out);
void launch_lookup_constant(cuda::Queue& queue, const Lookups& lookups, const View& out);
void launch_lookup_shared(cuda::Queue& queue, const Lookups& lookups, const View& out);

}  // namespace warplight::ops
