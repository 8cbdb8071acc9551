#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::cuda {

/// Copies an image of three channels to one of four, as a timed row.
void pad_to_four(Queue& queue, const ConstView& image, const View& padded);

/// A texture over any image. The hardware has no three-channel formats, so such an image is first
/// copied with a fourth channel, as a timed row.
Texture texture_of(Queue& queue, const ConstView& image, TextureFilter filter, Border border);

}  // namespace warplight::cuda
