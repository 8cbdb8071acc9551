#pragma once

// Filters of u8 images on the tensor cores.
//
// Sixteen neighbouring results of a filter are the product of a matrix and the pixels around them.
// Each row of the matrix has the same weights, one place further on, so they form a band. Tensor
// cores multiply bytes, and a weight is written as three of them, in base 256. All sums are of
// whole numbers, so a result does not depend on where in a tile it lies, or on the card.

#include "compute/ops/filter/convolve/kernels.hpp"
#include "compute/ops/filter/gaussian/kernels.hpp"
#include "compute/ops/filter/window.hpp"

namespace warplight::ops::banded {

/// A narrower bell has a weight of a half or more, which three digits do not reach.
inline constexpr double kLeastSigma = 0.85;
/// The sum of a wider row does not fit in two bytes.
inline constexpr int kMostBoxRadius = 128;

void launch_blur(cuda::Queue& queue, const Blur& blur);
void launch_box(cuda::Queue& queue, const WindowJob& job);

/// `weights` is on the host. It does nothing and returns false unless the result is u8, and three
/// digits hold the weights as closely as `check` asks.
bool launch_stencil(cuda::Queue& queue, const Stencil& stencil, const float* weights);

}  // namespace warplight::ops::banded
