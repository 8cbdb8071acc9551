#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

/// Which elements of an array to keep.
struct Selection {
  enum class Test : std::uint8_t { above, below, equal, unequal, finite, first_of_run };

  Test test;
  double value = 0;

  template <class T>
  WARPLIGHT_PORTABLE bool keeps(const T* array, std::int64_t i) const {
    const T element = array[i];
    // In the array's own type, so that an f32 0.1 is equal to 0.1.
    const auto mark = static_cast<T>(value);
    switch (test) {
      case Test::above: return element > mark;
      case Test::below: return element < mark;
      case Test::equal: return element == mark;
      case Test::unequal: return element != mark;
      case Test::finite: return std::isfinite(element);
      case Test::first_of_run:
        return i == 0 || (element != array[i - 1] && !std::isnan(array[i - 1]));
    }
    return false;
  }
};

/// A flag for each element of a real matrix, in working memory.
const bool* launch_flag_elements(cuda::Queue& queue, const ConstView& in,
                                 const Selection& selection);

/// Packs the flagged elements into `out`, which has room for all, and returns their number.
std::int64_t launch_keep_flagged(cuda::Queue& queue, const ConstView& in, const bool* flags,
                                 std::byte* out);

}  // namespace warplight::ops
