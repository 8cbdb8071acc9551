#pragma once

// A band over interleaved channels would be mostly zeros, so channels are taken apart first.

#include <functional>

#include "compute/core/value/border.hpp"
#include "compute/cuda/kernel/launch.cuh"

namespace warplight::ops::banded {

template <int Count>
using Words = cuda::Pack<unsigned, Count>;

/// Word i of the result has byte i of each word.
__device__ __forceinline__ Words<4> transposed(const Words<4>& in) {
  const unsigned low[] = {__byte_perm(in[0], in[1], 0x5140), __byte_perm(in[2], in[3], 0x5140)};
  const unsigned high[] = {__byte_perm(in[0], in[1], 0x7362), __byte_perm(in[2], in[3], 0x7362)};
  return {__byte_perm(low[0], low[1], 0x5410), __byte_perm(low[0], low[1], 0x7632),
          __byte_perm(high[0], high[1], 0x5410), __byte_perm(high[0], high[1], 0x7632)};
}

/// Four pixels, as a word for each channel.
template <int Channels>
__device__ __forceinline__ Words<Channels> by_channel(const Words<Channels>& in) {
  if constexpr (Channels == 1) {
    return in;
  } else if constexpr (Channels == 2) {
    return {__byte_perm(in[0], in[1], 0x6420), __byte_perm(in[0], in[1], 0x7531)};
  } else if constexpr (Channels == 3) {
    return {__byte_perm(__byte_perm(in[0], in[1], 0x0630), in[2], 0x5210),
            __byte_perm(__byte_perm(in[0], in[1], 0x0741), in[2], 0x6210),
            __byte_perm(__byte_perm(in[0], in[1], 0x0052), in[2], 0x7410)};
  } else {
    return transposed(in);
  }
}

/// The reverse of by_channel.
template <int Channels>
__device__ __forceinline__ Words<Channels> by_pixel(const Words<Channels>& in) {
  if constexpr (Channels == 2) {
    return {__byte_perm(in[0], in[1], 0x5140), __byte_perm(in[0], in[1], 0x7362)};
  } else if constexpr (Channels == 3) {
    return {__byte_perm(__byte_perm(in[0], in[1], 0x1040), in[2], 0x3410),
            __byte_perm(__byte_perm(in[0], in[1], 0x6205), in[2], 0x3250),
            __byte_perm(__byte_perm(in[0], in[1], 0x0730), in[2], 0x7216)};
  } else {
    return by_channel(in);
  }
}

/// Four pixels, of which the first `count` are in the image. The others are its padding.
template <int Channels>
__device__ __forceinline__ void store_pixels(std::byte* first, int count,
                                             const Words<Channels>& channels) {
  const Words<Channels> pixels = by_pixel(channels);
  auto* to = reinterpret_cast<unsigned*>(first);
  if constexpr (Channels == 3) {
#pragma unroll
    for (int i = 0; i < Channels; ++i) {
      if (4 * i < count * Channels) to[i] = pixels[i];
    }
  } else {
    cuda::store_pack(to, pixels);
  }
}

/// Images of one size.
template <class Image>
struct Planes {
  Image at[4];
};

struct PlaneJob {
  Planes<ConstView> in;
  Planes<View> out;
};

/// Images with what their border puts beside each row, so that every load is a plain one. A branch
/// for the edge would keep loads from overlapping.
struct Bordered {
  static constexpr int kGroup = 8;  // Pixels of a row are all in the image, or all in its apron.

  Planes<ConstView> images;
  /// Each has the `margin` pixels before a row, and then those from its last whole group on.
  Planes<View> aprons;
  int margin;
  Border border;

  struct Column {
    const std::byte* top;
    std::ptrdiff_t stride;
    int height;
    Border border;

    /// y may lie anywhere.
    template <int Count>
    __device__ __forceinline__ void load(int y, Words<Count>& words) const {
      y = inside(y, height, border);
      words = {};
      if (y >= 0)
        words = cuda::load_pack<Count>(reinterpret_cast<const unsigned*>(top + y * stride));
    }
  };

  WARPLIGHT_PORTABLE int whole_width() const { return images.at[0].width / kGroup * kGroup; }

  /// From -margin on. One that is further than that past the image has any pixels.
  __device__ Column column(int plane, int x) const {
    const ConstView& image = images.at[plane];
    const View& apron = aprons.at[plane];
    if (x >= 0 && x < whole_width())
      return {image.data + x * image.channels, image.stride, image.height, border};
    const int place =
        lesser(margin + (x < 0 ? x : x - whole_width()), apron.width - kGroup + (x & (kGroup - 1)));
    return {apron.data + place * image.channels, apron.stride, image.height, border};
  }
};

/// `margin` is a multiple of kGroup. Call it within timed().
Bordered with_aprons(cuda::Queue& queue, const Planes<ConstView>& images, int count, int margin,
                     Border border);

/// Has `filter` work on the first `count` channels as images of their own, and passes on the rest.
void with_planes(cuda::Queue& queue, const ConstView& in, const View& out, int count,
                 const std::function<void(const PlaneJob&)>& filter);

}  // namespace warplight::ops::banded
