#pragma once

#include "compute/core/value/noise.hpp"
#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

/// Which of `count` elements each thread reads.
struct ReadPattern {
  enum class Kind : std::uint8_t { coalesced, strided, scattered };

  Kind kind;
  unsigned stride;
  unsigned count;

  WARPLIGHT_PORTABLE unsigned source_of(unsigned thread) const {
    if (kind == Kind::scattered)
      return static_cast<unsigned>((hashed(0, thread) >> 32) * count >> 32);
    // Every element is still read once: a pass that reaches the end starts again, one further on.
    const unsigned pass = count / stride;
    if (kind == Kind::coalesced || thread >= pass * stride) return thread;
    return thread % pass * stride + thread / pass;
  }
};

void launch_gather(cuda::Queue& queue, const ReadPattern& pattern, const ConstView& in,
                   const View& out);

}  // namespace warplight::ops
