#pragma once

// A layer's units lie one after another, each with a number for every row of a batch. A last unit
// is always 1, so that a bias is a weight like any other. Going forward, going back and finding the
// gradient are then each one product of matrices.

#include "compute/ops/learning/examples/kernels.hpp"

namespace warplight::ops {

/// A matrix, or its transpose, by the steps between its numbers.
struct Strided {
  const float* data;
  int down;
  int across;

  WARPLIGHT_PORTABLE float at(int row, int column) const {
    return data[std::int64_t{row} * down + std::int64_t{column} * across];
  }
};

/// c = a·b
struct LayerProduct {
  Strided a;
  Strided b;
  float* c;
  int pitch;  ///< Of c.
  int rows;
  int columns;
  int inner;
  bool rectifies = false;
  /// Laid out as c is. No error flows back through a unit that was zero on the way forward.
  const float* gate = nullptr;

  WARPLIGHT_PORTABLE void store(int row, int column, float sum) const {
    const std::int64_t at = std::int64_t{row} * pitch + column;
    const bool is_shut = gate != nullptr ? gate[at] <= 0 : rectifies && sum < 0;
    c[at] = is_shut ? 0 : sum;
  }
};

void launch_layer_product(cuda::Queue& queue, const cuda::Label& label,
                          const LayerProduct& product);

/// Which of a table's rows a batch has: the first, or else some at random from a list.
struct Batch {
  int count = 0;
  const int* listed = nullptr;
  int listed_count = 0;
  std::uint64_t seed = 0;

  WARPLIGHT_PORTABLE int row(int index) const {
    return listed != nullptr ? listed[hashed_below(seed, index, listed_count)] : index;
  }
};

/// Far enough for any real example, and near enough that no sum overflows.
inline constexpr float kFurthestInput = 1e6F;

struct ReadBatch {
  Design design;
  Batch batch;
  float* units;
  int pitch;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    const double number = design.at(batch.row(at.row), at.column);
    units[std::int64_t{at.column} * pitch + at.row] =
        static_cast<float>(clamp_to<double>(number, -kFurthestInput, kFurthestInput));
  }
};

struct SetOnes {
  float* unit;

  WARPLIGHT_PORTABLE void operator()(int index) const { unit[index] = 1; }
};

/// A row's loss, and the slope of the batch's mean loss at each of the row's outputs. The loss is
/// the cross-entropy of a softmax, or with one output the squared error.
struct FindErrors {
  Batch batch;
  const float* labels;
  const float* outputs;
  int count;
  int pitch;
  float* errors;
  float* losses;  ///< It adds to these.

  WARPLIGHT_PORTABLE void operator()(int index) const {
    const float label = labels[batch.row(index)];
    const float share = 1 / static_cast<float>(batch.count);
    const float* own = outputs + index;
    if (count == 1) {
      errors[index] = 2 * (own[0] - label) * share;
      losses[index] += (own[0] - label) * (own[0] - label);
      return;
    }
    float top = own[0];
    for (int i = 1; i < count; ++i) top = greater(top, own[i * pitch]);
    float sum = 0;
    for (int i = 0; i < count; ++i) sum += std::exp(own[i * pitch] - top);
    const auto right = static_cast<int>(label);
    for (int i = 0; i < count; ++i) {
      errors[i * pitch + index] =
          (std::exp(own[i * pitch] - top) / sum - (i == right ? 1.0F : 0.0F)) * share;
    }
    losses[index] += std::log(sum) + top - own[right * pitch];
  }
};

/// Adam: each weight moves by the running mean of its gradient, over that of its size.
struct TakeStep {
  static constexpr float kMeanKept = 0.9F;
  static constexpr float kSquareKept = 0.99F;

  const float* gradient;
  float* means;
  float* squares;
  float* weights;
  float rate;  ///< With the correction for means that began at zero.
  float kept;  ///< Weight decay leaves this share of each.

  WARPLIGHT_PORTABLE void operator()(int i) const {
    const float mean = means[i] = kMeanKept * means[i] + (1 - kMeanKept) * gradient[i];
    const float square = squares[i] =
        kSquareKept * squares[i] + (1 - kSquareKept) * gradient[i] * gradient[i];
    weights[i] = kept * weights[i] - rate * mean / (std::sqrt(square) + 1e-8F);
  }
};

}  // namespace warplight::ops
