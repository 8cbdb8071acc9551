// This shares no code with back-propagation, and so can catch it out.

#include "compute/ops/learning/network/training.hpp"

namespace warplight::ops {
namespace {

double loss_of(const Model& model, const std::vector<double>& weights, std::vector<double> units,
               double label) {
  const double* weight = weights.data();
  for (std::size_t layer = 1; layer < model.widths.size(); ++layer) {
    std::vector<double> next(model.widths[layer]);
    for (double& unit : next) {
      for (const double input : units) unit += *weight++ * input;
      unit += *weight++;
      if (layer + 1 < model.widths.size()) unit = std::max(unit, 0.0);
    }
    units = std::move(next);
  }
  if (units.size() == 1) return (units[0] - label) * (units[0] - label);
  const double top = std::ranges::max(units);
  double sum = 0;
  for (const double output : units) sum += std::exp(output - top);
  return std::log(sum) + top - units[static_cast<std::size_t>(label)];
}

}  // namespace

double gradient_error(const Model& model, std::span<const double> inputs,
                      std::span<const float> labels, std::span<const float> gradient) {
  constexpr int kMostTried = 2000;
  constexpr double kNudge = 1e-7;
  const auto all = static_cast<int>(model.weights.size());
  const int tried = lesser(all, kMostTried);
  const std::size_t width = model.terms.size();
  std::vector<double> slopes(tried);
  for_each_band(tried, 2.0 * all * static_cast<double>(labels.size()), [&](int first, int end) {
    std::vector<double> weights = model.weights;
    for (int i = first; i < end; ++i) {
      const int which = drawn_from_stretch(1, i, tried, all);
      for (const double side : {-1.0, 1.0}) {
        weights[which] = model.weights[which] + side * kNudge;
        for (std::size_t row = 0; row < labels.size(); ++row) {
          const std::span own = inputs.subspan(row * width, width);
          slopes[i] += side * loss_of(model, weights, {own.begin(), own.end()}, labels[row]);
        }
      }
      weights[which] = model.weights[which];
    }
  });
  double largest = 0;
  double worst = 0;
  for (int i = 0; i < tried; ++i) {
    const double slope = slopes[i] / (2 * kNudge * static_cast<double>(labels.size()));
    const double apart = std::abs(slope - gradient[drawn_from_stretch(1, i, tried, all)]);
    largest = std::max(largest, std::abs(slope));
    worst = std::isnan(apart) ? HUGE_VAL : std::max(worst, apart);
  }
  return largest > 0 ? worst / largest : worst;
}

}  // namespace warplight::ops
