#pragma once

#include "compute/core/facts/model.hpp"
#include "compute/cuda/dispatch/dispatcher.hpp"
#include "compute/ops/learning/network/kernels.hpp"

namespace warplight::ops {

/// A model's layers in f32, where a dispatcher works, with room for a batch of rows.
class Perceptron {
 public:
  Perceptron(const Dispatcher& dispatcher, const Model& model, int most_rows);

  /// From one unit's numbers to the next one's.
  int pitch() const { return pitch_; }
  float* inputs() const { return units_.front().data(); }
  const float* outputs() const { return units_.back().data(); }
  const Array<float>& weights() const { return weights_; }

  void read(const Design& design, const Batch& batch) const;
  void forward(int rows) const;

  /// Room for the slope of the loss at the outputs of each layer but the inputs.
  std::vector<Array<float>> room_for_errors() const;
  /// Back-propagation, after `forward`: from the last of `errors` to the slope at every weight.
  void backward(int rows, const std::vector<Array<float>>& errors, float* gradient) const;

 private:
  void multiply(const char* name, const LayerProduct& product) const;

  const Dispatcher& dispatcher_;
  std::vector<int> widths_;
  std::vector<int> starts_;  // Of the weights that lead out of each layer.
  int pitch_;
  Array<float> weights_;
  std::vector<Array<float>> units_;
};

}  // namespace warplight::ops
