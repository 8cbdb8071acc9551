#include "compute/ops/learning/forest/growing.hpp"

#include "compute/ops/learning/model/kernels.hpp"
#include "compute/ops/learning/trees/binning.hpp"

namespace warplight::ops {
namespace {

std::int64_t most_sprouts(const Grove& grove) {
  return lesser(std::int64_t{2} << grove.depth, std::int64_t{2} * grove.rows);
}

/// The CPU has a tree on each core. A GPU takes as many as a sixteenth of its memory holds.
int trees_at_once(const Dispatcher& dispatcher, const Grove& grove) {
  if (!dispatcher.is_gpu()) return 8 * thread_count();
  const double each = 8.0 * grove.rows + static_cast<double>(most_sprouts(grove)) *
                                             (1.0 * sizeof(Sprout) + 4 * grove.outputs());
  const auto room = static_cast<double>(dispatcher.device()->info().memory_bytes) / 16;
  return static_cast<int>(clamp_to(room / each, 1.0, 512.0));
}

GrownTrees grow_on_gpu(const Dispatcher& dispatcher, const Grove& grove, int first, int trees) {
  const std::int64_t rows = std::int64_t{trees} * grove.rows;
  const auto lists = dispatcher.array<int>(2 * rows);
  const auto sprouts = dispatcher.array<Sprout>(trees * most_sprouts(grove));
  const auto means = dispatcher.array<float>(sprouts.size() * grove.outputs());
  const auto counts = dispatcher.array<int>(grove.depth + 3);
  if constexpr (kBuiltWithCuda) {
    launch_growth(dispatcher.queue(), grove,
                  {first,
                   trees,
                   {lists.data(), lists.data() + rows},
                   sprouts.data(),
                   means.data(),
                   counts.data()});
  }
  const std::int64_t count = dispatcher.read(counts.data());
  return {dispatcher.download(sprouts.first(count)),
          dispatcher.download(means.first(count * grove.outputs()))};
}

/// On some thousands of rows, after each tree.
void plot_losses(const Dispatcher& dispatcher, const Examples& examples, const Grove& grove,
                 const Model& model) {
  constexpr int kJudgedRows = 20'000;
  const int step = divide_up(grove.rows, kJudgedRows) | 1;
  const int rows = divide_up(grove.rows, step);
  const auto terms = dispatcher.upload(examples.terms);
  const auto roots = dispatcher.upload(model.roots);
  const auto nodes = dispatcher.upload(model.nodes);
  const auto leaves = dispatcher.upload(model.leaves);
  const auto sums = dispatcher.zeros<double>(std::int64_t{rows} * model.outputs);
  const Cells outputs{sums.data(), rows, model.outputs};
  Call& call = dispatcher.call();
  for (int tree = 0; tree < roots.count(); ++tree) {
    dispatcher.each({"measure the loss"}, rows,
                    WalkTrees{{examples.table, terms.data(), terms.count()},
                              step,
                              roots.data(),
                              tree,
                              tree + 1,
                              nodes.data(),
                              leaves.data(),
                              model.leaf_width,
                              outputs},
                    50);
    const Sums<4> losses =
        dispatcher.fold({"measure the loss"}, rows,
                        SumSquaredErrors{grove, step, outputs, 1.0 * roots.count() / (tree + 1)});
    for (const auto& [name, of] :
         {std::pair{"training loss", losses.of}, {"hold-out loss", losses.of + 2}}) {
      if (of[0] > 0) call.plot(name, model.spread * model.spread * of[1] / of[0]);
    }
    call.progress(1);
  }
}

}  // namespace

Model grow_forest(const Dispatcher& dispatcher, const Examples& examples,
                  const ForestSettings& settings) {
  Call& call = dispatcher.call();
  const Array<float> labels = examples.labels(dispatcher);
  const Binning binning =
      bin_features(dispatcher, examples, labels, settings.bins, settings.is_hurried);
  const Grove grove{binning.bins.data(),   examples.table.rows,
                    examples.term_count(), examples.roles.data(),
                    labels.data(),         static_cast<int>(examples.classes.size()),
                    settings.tried,        settings.depth,
                    settings.row_share,    settings.seed};
  Model model = model_for(examples, examples.terms, "forest");
  std::tie(model.centre, model.spread) = examples.target_scale();
  model.leaf_width = model.outputs;
  std::vector<double> importance(grove.features);
  const auto keep = [&](const GrownTrees& grown, int root) {
    add_tree(model, binning, root, [&](int index) {
      const auto& [gain, feature, last_bin, missing_goes_left] = grown.sprouts[index].cut;
      if (feature >= 0) importance[feature] += gain;
      const int left = grown.sprouts[index].left;
      return BinnedNode{feature, last_bin, missing_goes_left != 0,
                        left,    left + 1, &grown.means[std::size_t{1} * index * model.outputs]};
    });
  };

  const int at_once = trees_at_once(dispatcher, grove);
  for (int first = 0; first < settings.trees; first += at_once) {
    call.progress(1.0 * first / settings.trees);
    const int count = lesser(at_once, settings.trees - first);
    if (dispatcher.is_gpu()) {
      const GrownTrees grown = grow_on_gpu(dispatcher, grove, first, count);
      for (int root = 0; root < count; ++root) keep(grown, root);
      continue;
    }
    call.phase("grow the trees");
    std::vector<GrownTrees> grown(count);
    for_each_band(count, 1.0 * grove.rows * grove.tried * grove.depth, [&](int from, int end) {
      for (int i = from; i < end; ++i) grown[i] = grow_on_cpu(grove, first + i, call.stop_token());
    });
    for (const GrownTrees& tree : grown) keep(tree, 0);
  }
  for (float& leaf : model.leaves) leaf /= static_cast<float>(settings.trees);
  share_importance(model, importance);
  if (!settings.is_hurried) plot_losses(dispatcher, examples, grove, model);
  return model;
}

}  // namespace warplight::ops
