#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

/// Each thread stirs its own number, in one of several ways that cost the same.
struct Branching {
  static constexpr int kMostPaths = 8;

  int paths;
  int run;
  int rounds;

  WARPLIGHT_PORTABLE unsigned path_of(int thread) const { return thread / run % paths; }

  static WARPLIGHT_PORTABLE unsigned stirred(unsigned bits, unsigned path) {
    bits = bits * (0x9E3779B1U + 2 * path) + 1;
    return bits ^ bits >> (9 + path);
  }
};

void launch_branched(cuda::Queue& queue, const Branching& branching, const View& out);
void launch_branchless(cuda::Queue& queue, const Branching& branching, const View& out);

}  // namespace warplight::ops
