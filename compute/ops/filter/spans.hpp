#pragma once

#include <algorithm>

#include "compute/core/value/border.hpp"

namespace warplight::ops {

/// Samples `first` to `end` of row `y`, wherever they lie, each as `convert` gives it.
template <class T, class Item, class Convert>
void read_span(const ConstView& in, Border border, int y, int first, int end, Item* __restrict span,
               const Convert& convert) {
  const int row = inside(y, in.height, border);
  if (row < 0) {
    std::fill_n(span, end - first, convert(T{0}));
    return;
  }
  const T* samples = in.row<T>(row);
  const int stop = lesser(end, in.row_samples());
  for (int i = greater(first, 0); i < stop; ++i) span[i - first] = convert(samples[i]);
  const auto read_beyond = [&](int i) {
    const int channel = (i % in.channels + in.channels) % in.channels;
    span[i - first] = convert(sample_at<T>(in, (i - channel) / in.channels, row, channel, border));
  };
  for (int i = first; i < 0; ++i) read_beyond(i);
  for (int i = stop; i < end; ++i) read_beyond(i);
}

}  // namespace warplight::ops
