#include "compute/core/facts/model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "compute/core/error.hpp"
#include "compute/core/facts/plot_hint.hpp"

namespace warplight {
namespace {

void require(bool holds, std::string_view part) {
  if (!holds) throw Error("the model is damaged: its {} make no sense; save it again", part);
}

constexpr auto kIsFinite = [](auto number) { return std::isfinite(number); };

void require_sound_trees(const Model& model) {
  constexpr int kMostNodesOfTree = 1 << 17;
  require(model.leaf_width == 1 || model.leaf_width == model.outputs, "leaves");
  require(std::ranges::all_of(model.leaves, kIsFinite) && model.roots.front() == 0, "trees");
  for (std::size_t tree = 0; tree < model.roots.size(); ++tree) {
    const std::int64_t first = model.roots[tree];
    const std::int64_t end =
        tree + 1 < model.roots.size() ? model.roots[tree + 1] : std::ssize(model.nodes);
    require(first < end && end <= std::ssize(model.nodes) && end - first < kMostNodesOfTree,
            "trees");
    for (std::int64_t index = first; index < end; ++index) {
      const Model::Node& node = model.nodes[index];
      const std::int64_t next = node.next;
      require(node.term < 0 ? next >= 0 && next + model.leaf_width <= std::ssize(model.leaves)
                            : node.term < std::ssize(model.terms) && !std::isnan(node.cut) &&
                                  next > index && next + 1 < end && (next - first) % 2 == 1,
              "trees");
    }
  }
}

void require_sound_layers(const Model& model) {
  const std::vector<std::int32_t>& widths = model.widths;
  require(widths.size() >= 2 && widths.size() <= 16 && widths.front() == std::ssize(model.terms) &&
              widths.back() == model.outputs,
          "layers");
  std::int64_t weights = 0;
  for (std::size_t layer = 1; layer < widths.size(); ++layer) {
    require(widths[layer] >= 1 && widths[layer] <= Model::kMostOutputs, "layers");
    weights += std::int64_t{widths[layer]} * (std::int64_t{widths[layer - 1]} + 1);
  }
  require(weights == std::ssize(model.weights) && std::ranges::all_of(model.weights, kIsFinite),
          "weights");
}

void require_sound_classes(const Model& model) {
  const std::vector<double>& classes = model.classes;
  const auto is_within = [&](double least, double most) {
    return std::ranges::all_of(classes, [&](double number) {
      return number >= least && number <= most && number == std::floor(number);
    });
  };
  require(std::ssize(classes) == model.outputs || (classes.size() == 2 && model.outputs == 1),
          "classes");
  require(model.target.is_text() ? is_within(0, static_cast<double>(model.target.words.size()) - 1)
                                 : std::ranges::all_of(classes, kIsFinite),
          "classes");
  require(!model.bank || (is_within(1, 255) && std::ssize(classes) == model.outputs &&
                          model.outputs <= Model::kMostClassesOfPixels),
          "classes");
}

void require_sound_bank(const Model& model, const FeatureBank& bank) {
  require(bank.channels >= 1 && bank.channels <= FeatureBank::kMostFeatures && bank.scales >= 1 &&
              bank.scales <= FeatureBank::kMostScales &&
              bank.features() <= FeatureBank::kMostFeatures &&
              bank.features() == std::ssize(model.terms) && std::isfinite(bank.pixel_width) &&
              (bank.dtype == DType::u8 || bank.dtype == DType::u16 || bank.dtype == DType::f32),
          "features");
  require(model.answer == Model::Answer::chosen &&
              (model.roots.empty() || model.leaf_width == model.outputs),
          "classes");
}

}  // namespace

void require_sound(const Model& model) {
  require(model.is_trained() && !model.terms.empty() &&
              std::ranges::all_of(model.terms,
                                  [](const Model::Term& term) {
                                    return std::isfinite(term.centre) && std::isfinite(term.scale);
                                  }),
          "features");
  const bool chooses = model.answer == Model::Answer::chosen;
  require(model.outputs >= 1 && model.outputs <= Model::kMostOutputs &&
              model.answer <= Model::Answer::components && model.target.type <= ColumnType::text &&
              model.target.time_form <= TimeForm::clock && (chooses || !model.target.is_text()) &&
              std::isfinite(model.centre) && std::isfinite(model.spread) &&
              (chooses || model.classes.empty()),
          "answers");
  if (chooses) require_sound_classes(model);
  if (model.bank) require_sound_bank(model, *model.bank);
  require(model.roots.empty() || model.widths.empty(), "layers");
  model.roots.empty() ? require_sound_layers(model) : require_sound_trees(model);
}

std::vector<int> by_importance(const Model& model) {
  const std::vector<Model::Term>& terms = model.terms;
  std::vector<int> order(terms.size());
  std::iota(order.begin(), order.end(), 0);
  // Rounding keeps the order of terms that matter equally the same on every device.
  std::ranges::stable_sort(order, {},
                           [&](int term) { return -std::round(1e9 * terms[term].importance); });
  return order;
}

Value value_of(std::shared_ptr<const Model> model) {
  const std::vector<Model::Term>& terms = model->terms;
  const std::vector<int> order = by_importance(*model);
  const Storage table = Storage::allocate(Shape::table(std::ssize(terms), 2));
  std::vector<std::string> names;
  for (int row = 0; row < std::ssize(order); ++row) {
    const Model::Term& term = terms[order[row]];
    names.push_back(term.is_word ? term.column + "=" + term.word : term.column);
    table.view().set(0, row, 0, 1.0 * row);
    table.view().set(1, row, 0, term.importance);
  }
  return Value(table, {.role = Role::measurement,
                       .columns = std::make_shared<const std::vector<Column>>(std::vector{
                           text_column("feature", std::move(names)), Column{"importance"}}),
                       .plot_hint = std::make_shared<const PlotHint>(
                           PlotHint{.form = PlotHint::Form::bars, .x = 0, .y = 1}),
                       .model = std::move(model)});
}

}  // namespace warplight
