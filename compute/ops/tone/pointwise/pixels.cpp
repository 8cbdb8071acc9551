#include "compute/ops/tone/pointwise/pixels.hpp"

namespace warplight::ops::tone {
namespace {

template <class T, int Channels>
WARPLIGHT_VECTORISED void split_channels(const T* __restrict from, int count,
                                         Pixels& __restrict pixels) {
  for (int i = 0; i < count; ++i) {
    for (int c = 0; c < Channels; ++c) pixels.at[c][i] = static_cast<float>(from[i * Channels + c]);
  }
}

template <class T, int Channels>
WARPLIGHT_VECTORISED void join_channels(const Pixels& __restrict pixels, int count,
                                        T* __restrict to) {
  for (int i = 0; i < count; ++i) {
    for (int c = 0; c < Channels; ++c) to[i * Channels + c] = to_pixel<T>(pixels.at[c][i]);
  }
}

}  // namespace

void load_pixels(const ConstView& image, int x, int y, Pixels& pixels) {
  pixels.count = lesser(Pixels::kMost, image.width - x);
  pixels.places = image.channels;
  with_pixel_type(image.dtype, [&]<class T>(T) {
    with_channel_count(image.channels, [&](auto channels) {
      split_channels<T, channels>(image.row<T>(y) + x * channels, pixels.count, pixels);
    });
  });
}

void store_pixels(const View& image, int x, int y, const Pixels& pixels) {
  with_pixel_type(image.dtype, [&]<class T>(T) {
    with_channel_count(image.channels, [&](auto channels) {
      join_channels<T, channels>(pixels, pixels.count, image.row<T>(y) + x * channels);
    });
  });
}

}  // namespace warplight::ops::tone
