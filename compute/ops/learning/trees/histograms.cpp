#include "compute/ops/learning/trees/kernels.hpp"
#include "compute/ops/learning/trees/training.hpp"

namespace warplight::ops {
namespace {

struct TreeNode {
  int feature = -1;  ///< Negative for a leaf.
  int last_bin = 0;  ///< The last that goes left.
  bool missing_goes_left = false;
  int left = 0;
  float value = 0;
};
using Tree = std::vector<TreeNode>;

/// The kernels count and sweep, and the host decides between them which leaves split.
class HistogramTrainer final : public Trainer {
 public:
  explicit HistogramTrainer(const Lesson& lesson)
      : lesson_(lesson),
        dispatcher_(lesson.dispatcher),
        settings_(lesson.settings),
        rows_(lesson.examples.table.rows),
        features_(lesson.examples.term_count()),
        // Leaves of the last level need no histogram.
        most_slots_(lesser(settings_.depth > 0 ? 1 << (settings_.depth - 1) : settings_.leaves,
                           lesson.examples.training_rows)),
        bins_(lesson.binning.bins),
        sums_(dispatcher_.array<Packed>(std::int64_t{most_slots_} * features_ * kBins)),
        packed_(dispatcher_.array<Packed>(rows_)),
        node_of_(dispatcher_.array<int>(rows_)),
        forks_(dispatcher_.array<Fork>(most_slots_)),
        slots_(dispatcher_.array<int>(most_slots_)),
        splits_(dispatcher_.array<Split>(std::int64_t{most_slots_} * features_)),
        candidates_(dispatcher_.array<Split>(splits_.size() * FindSplit::kStretches)),
        values_(dispatcher_.array<float>(4 * most_slots_)),
        importance_(features_) {}

  void add_round(int round, float steepest) override {
    // As fine as it can be while the sums of all rows still fit 31 bits.
    const auto units = static_cast<float>(
        lesser(1 << greater(30 - bits_below(lesson_.examples.training_rows), 0), 1 << 22));
    packing_ = {std::ldexp(units / 2, -std::ilogb(greater(steepest, 1e-20F))), units};
    const int outputs = lesson_.objective.outputs;
    for (int output = 0; output < outputs; ++output) {
      seed_ = hashed(settings_.seed, round * outputs + output);
      grow(lesson_.slopes.data() + std::int64_t{output} * rows_);
      std::vector<float> values;
      for (const TreeNode& node : trees_.back()) values.push_back(node.value);
      dispatcher_.write(values_.data(), values);
      dispatcher_.each(
          moving("add leaves", 12.0 * rows_), rows_,
          AddLeaf{node_of_.data(), values_.data(), outputs, lesson_.margins.data() + output});
    }
  }

  std::vector<double> importance() const override { return importance_; }

  void add_trees_to(Model& model) const override {
    for (const Tree& tree : trees_) {
      add_tree(model, lesson_.binning, 0, [&](int index) {
        const auto& [feature, last_bin, missing_goes_left, left, value] = tree[index];
        return BinnedNode{feature, last_bin, missing_goes_left, left, left + 1, &value};
      });
    }
  }

 private:
  /// One that has a histogram, and may yet split.
  struct Leaf {
    int node;
    int slot;
    int feature = -1;
    Split split;
  };

  Histograms histograms() const { return {bins_.data(), features_, sums_.data()}; }
  std::size_t slot_bytes() const { return sizeof(Packed) * features_ * kBins; }

  float value_of(Packed sum) const {
    const double weight = packing_.curvature_in(sum) + settings_.lambda;
    return weight > 0 ? static_cast<float>(-settings_.rate * packing_.gradient_in(sum) / weight)
                      : 0;
  }

  /// Finds each leaf's best split among a random share of the features.
  void find_splits(std::span<Leaf> leaves) const {
    std::vector<int> slots;
    for (const Leaf& leaf : leaves) slots.push_back(leaf.slot);
    dispatcher_.write(slots_.data(), slots);
    const auto count = static_cast<int>(slots.size());
    dispatcher_.cells(
        moving("find splits", static_cast<double>(slot_bytes() * count)), count,
        features_ * FindSplit::kStretches,
        FindSplit{histograms(), slots_.data(), packing_, settings_.lambda, candidates_.data()},
        kBins);
    dispatcher_.each({"keep the best splits"}, count * features_,
                     KeepBestSplit{candidates_.data(), splits_.data()}, FindSplit::kStretches);
    const std::vector<Split> splits =
        dispatcher_.download(splits_.data(), std::ssize(slots) * features_);
    for (std::size_t i = 0; i < leaves.size(); ++i) {
      Leaf& leaf = leaves[i];
      leaf.split = {.gain = 1e-6, .whole = splits[i * features_].whole};
      int wanted = greater(static_cast<int>(settings_.column_share * features_), 1);
      for (int feature = 0; feature < features_; ++feature) {
        if (hashed_below(seed_ + leaf.node + 1, feature, features_ - feature) >= wanted) continue;
        --wanted;
        if (splits[i * features_ + feature].gain <= leaf.split.gain) continue;
        leaf.split = splits[i * features_ + feature];
        leaf.feature = feature;
      }
    }
  }

  /// Splits those of some neighbouring nodes that gain by it. Returns their children, unless those
  /// are the last and need no histograms.
  std::vector<Leaf> split(std::span<const Leaf> leaves, bool is_last) {
    Tree& tree = trees_.back();
    const int first_slot = used_slots_;
    std::vector<Fork> forks(leaves.size());
    std::vector<Leaf> children;
    for (std::size_t i = 0; i < leaves.size(); ++i) {
      const auto& [node, slot, feature, best] = leaves[i];
      if (feature < 0) continue;
      const auto left = static_cast<int>(tree.size());
      const Packed right = best.whole - best.left;
      tree[node] = {feature, best.last_bin, best.missing_goes_left, left};
      tree.insert(tree.end(), {{.value = value_of(best.left)}, {.value = value_of(right)}});
      importance_[feature] += best.gain;
      forks[i] = {feature, best.last_bin, best.missing_goes_left, left, -1, used_slots_, slot};
      if (is_last) continue;
      const bool counts_left = packing_.curvature_in(best.left) <= packing_.curvature_in(right);
      forks[i].counted_child = counts_left ? left : left + 1;
      children.push_back({left, counts_left ? used_slots_ : slot});
      children.push_back({left + 1, counts_left ? slot : used_slots_});
      ++used_slots_;
    }
    if (std::ranges::all_of(forks, [](const Fork& fork) { return fork.feature < 0; })) return {};
    const auto count = static_cast<int>(forks.size());
    dispatcher_.write(forks_.data(), forks);
    dispatcher_.fill(histograms().of(first_slot), slot_bytes() * (used_slots_ - first_slot));
    dispatcher_.each({"route and count"}, rows_,
                     RouteRow{histograms(), forks_.data(), leaves.front().node, count,
                              packed_.data(), node_of_.data()},
                     features_);
    if (is_last) return {};
    dispatcher_.cells({"subtract histograms"}, count, features_ * kBins,
                      SubtractChild{histograms(), forks_.data()}, 2);
    find_splits(children);
    return children;
  }

  void grow(const LossSlope* slopes) {
    used_slots_ = 1;
    dispatcher_.fill(sums_.data(), slot_bytes());
    dispatcher_.each(moving("count the root", bins_.bytes() + 21.0 * rows_), rows_,
                     PlantRow{histograms(), lesson_.examples.roles.data(), slopes, packing_, seed_,
                              settings_.row_share, packed_.data(), node_of_.data()},
                     4.0 * features_);
    std::vector<Leaf> open = {{0, 0}};
    find_splits(open);
    trees_.push_back({{.value = value_of(open.front().split.whole)}});
    for (int depth = 1; depth <= settings_.depth && !open.empty(); ++depth)
      open = split(open, depth == settings_.depth);
    for (int leaves = 2; leaves <= settings_.leaves; ++leaves) {
      const auto best =
          std::ranges::max_element(open, {}, [](const Leaf& leaf) { return leaf.split.gain; });
      if (best->feature < 0) return;
      const std::vector<Leaf> children = split({best, 1}, leaves == settings_.leaves);
      open.insert(open.erase(best), children.begin(), children.end());
    }
  }

  const Lesson& lesson_;
  const Dispatcher& dispatcher_;
  const TreeSettings& settings_;
  int rows_;
  int features_;
  int most_slots_;
  Array<std::uint8_t> bins_;
  Array<Packed> sums_;
  Array<Packed> packed_;
  Array<int> node_of_;
  Array<Fork> forks_;
  Array<int> slots_;
  Array<Split> splits_;
  Array<Split> candidates_;
  Array<float> values_;
  std::vector<double> importance_;
  std::vector<Tree> trees_;

  // Of the tree that is growing.
  Packing packing_{};
  std::uint64_t seed_ = 0;
  int used_slots_ = 0;
};

}  // namespace

std::unique_ptr<Trainer> histogram_trainer(const Lesson& lesson) {
  return std::make_unique<HistogramTrainer>(lesson);
}

}  // namespace warplight::ops
