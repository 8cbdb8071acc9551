#pragma once

#include "compute/ops/learning/model/applying.hpp"

namespace warplight::ops {

struct NetworkSettings {
  std::vector<int> hidden;
  int steps = 0;
  int batch = 0;
  double rate = 0;
  std::uint64_t seed = 0;
  bool checks_gradient = false;
};

std::vector<Parameter> network_parameters(int steps, int batch);
NetworkSettings network_settings(const Arguments& arguments);

/// Plots the loss as it goes.
Model train_network(const Dispatcher& dispatcher, const Examples& examples,
                    const NetworkSettings& settings);

/// How far a gradient is from central differences of the mean loss, as a share of its largest part.
/// The loss is worked out anew, in f64 and on the host. `inputs` has one row after another.
double gradient_error(const Model& model, std::span<const double> inputs,
                      std::span<const float> labels, std::span<const float> gradient);

}  // namespace warplight::ops
