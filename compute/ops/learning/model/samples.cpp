#include "compute/ops/learning/model/samples.hpp"

#include "compute/core/parallel/hash.hpp"

namespace warplight::ops {

Value with_random_numbers(Model model, int hidden_layers, double widest) {
  constexpr int kTrees = 5;
  constexpr int kForks = 7;
  const auto terms = static_cast<int>(model.terms.size());
  model.leaf_width = model.outputs;
  for (int tree = 0; hidden_layers < 0 && tree < kTrees; ++tree) {
    const auto root = static_cast<int>(model.nodes.size());
    model.roots.push_back(root);
    for (int node = 0; node < kForks; ++node) {
      model.nodes.push_back({widest * hashed_fraction(1, root + node),
                             hashed_below(2, root + node, terms), root + 2 * node + 1, node % 2});
    }
    for (int leaf = 0; leaf <= kForks; ++leaf) {
      model.nodes.push_back({.next = static_cast<int>(model.leaves.size())});
      for (int output = 0; output < model.outputs; ++output)
        model.leaves.push_back(
            static_cast<float>(hashed_fraction(3, model.leaves.size()) / kTrees));
    }
  }
  if (hidden_layers >= 0) {
    model.widths = {terms, model.outputs};
    model.widths.insert(model.widths.begin() + 1, hidden_layers, 19);
  }
  for (std::size_t layer = 1; layer < model.widths.size(); ++layer) {
    for (int i = 0; i < model.widths[layer] * (model.widths[layer - 1] + 1); ++i)
      model.weights.push_back(hashed_fraction(layer + 3, i) - 0.5);
  }
  require_sound(model);
  return value_of(std::make_shared<const Model>(std::move(model)));
}

}  // namespace warplight::ops
