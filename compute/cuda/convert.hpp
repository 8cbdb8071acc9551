#pragma once

#include "compute/core/conversion.hpp"
#include "compute/cuda/queue.hpp"

namespace warplight::cuda {

/// warplight::convert on the GPU, as a timed row.
void convert(Queue& queue, const ConstView& from, const View& to,
             Conversion conversion = Conversion::plain, float opaque = 1);

/// Copies an image of three channels to one of four, as a timed row.
void pad_to_four(Queue& queue, const ConstView& image, const View& padded);

/// A texture over any image. The hardware has no three-channel formats, so such an image is first
/// copied with a fourth channel, as a timed row.
Texture texture_of(Queue& queue, const ConstView& image, TextureFilter filter, Border border);

void copy_channels(Queue& queue, const ChannelCopy& copy);

}  // namespace warplight::cuda
