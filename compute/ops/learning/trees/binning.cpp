// Where each feature is cut. With few distinct values, each gets a bin of its own. Otherwise the
// first cuts go exactly where the target changes most, and the others at quantiles.

#include "compute/ops/learning/trees/binning.hpp"

#include <algorithm>

namespace warplight::ops {
namespace {

using Observations = std::vector<Observation>;

/// Sorted, and without those that are missing.
void tidy(Observations& seen) {
  std::erase_if(seen, [](const Observation& one) { return std::isnan(one.value); });
  std::ranges::sort(seen, {},
                    [](const Observation& one) { return std::pair(one.value, one.label); });
}

/// The rows on one side of a cut. The squared error about their mean is a constant less `merit`.
class Side {
 public:
  explicit Side(int classes) : classifies_(classes > 0), sums_(greater(classes, 1)) {}

  void add(float label, double sign) {
    double& sum = sums_[classifies_ ? static_cast<int>(label) : 0];
    const double amount = classifies_ ? sign : sign * label;
    squares_ += amount * (2 * sum + amount);
    sum += amount;
    rows_ += sign;
  }
  double merit() const { return squares_ / rows_; }

 private:
  bool classifies_;
  std::vector<double> sums_;
  double squares_ = 0;
  double rows_ = 0;
};

/// Observations from `first` to `end`, and the best place at which to part them.
struct Stretch {
  int first;
  int end;
  int cut = 0;
  double gain = 1e-6;
};

Stretch with_best_cut(const Observations& seen, int first, int end, int classes) {
  Stretch stretch{first, end};
  Side left(classes);
  Side right(classes);
  for (int i = first; i < end; ++i) right.add(seen[i].label, 1);
  const double whole = right.merit();
  for (int cut = first + 1; cut < end; ++cut) {
    left.add(seen[cut - 1].label, 1);
    right.add(seen[cut - 1].label, -1);
    if (seen[cut - 1].value == seen[cut].value) continue;
    const double gain = left.merit() + right.merit() - whole;
    if (gain > stretch.gain) stretch = {first, end, cut, gain};
  }
  return stretch;
}

/// The values on either side of each split of a tree on this feature alone, in order.
std::vector<double> telling_gaps(const Observations& seen, int most, int classes) {
  std::vector<double> ends;
  std::vector open = {with_best_cut(seen, 0, static_cast<int>(seen.size()), classes)};
  for (int made = 0; made < most; ++made) {
    Stretch& best = *std::ranges::max_element(open, {}, &Stretch::gain);
    const auto [first, end, cut, gain] = best;
    if (cut == 0) break;
    ends.insert(ends.end(), {seen[cut - 1].value, seen[cut].value});
    best = with_best_cut(seen, first, cut, classes);
    open.push_back(with_best_cut(seen, cut, end, classes));
  }
  std::ranges::sort(ends);
  return ends;
}

/// Half way, so that a new value goes with the nearer of the two.
double cut_between(double low, double high) {
  const double middle = std::midpoint(low, high);
  return middle > low ? middle : high;
}

/// `sample` is spread evenly over the rows, and `all` has those near the telling cuts besides.
void find_cuts(const Observations& sample, const Observations& all, int bins, int telling,
               int classes, double* to) {
  std::vector<double> cuts;
  for (std::size_t i = 1; i < all.size(); ++i) {
    if (all[i - 1].value < all[i].value)
      cuts.push_back(cut_between(all[i - 1].value, all[i].value));
  }
  if (std::ssize(cuts) >= bins) {
    std::vector<double> kept;
    const std::vector<double> ends = telling_gaps(all, telling, classes);
    for (std::size_t i = 0; i < ends.size(); i += 2)
      kept.push_back(cut_between(ends[i], ends[i + 1]));
    for (std::size_t bin = 1, even_bins = bins - kept.size(); bin < even_bins; ++bin) {
      const auto above =
          std::ranges::upper_bound(cuts, sample[bin * sample.size() / even_bins].value);
      kept.push_back(above == cuts.begin() ? *above : above[-1]);
    }
    std::ranges::sort(kept);
    cuts.assign(kept.begin(), std::unique(kept.begin(), kept.end()));
  }
  std::ranges::copy(cuts, to);
}

/// The rows that the samples lack between the ends of each telling gap, feature by feature.
std::vector<Observations> collect_near_cuts(const Dispatcher& dispatcher, const LabelledRows& rows,
                                            const std::vector<double>& gaps) {
  const int features = rows.design.count;
  const Array<double> placed = dispatcher.upload(gaps);
  const Array<std::int64_t> count = dispatcher.zeros<std::int64_t>(1);
  // Eight times what an even sample leaves in them.
  const auto found =
      dispatcher.array<Observation>(std::int64_t{rows.design.table.rows} * features / 64 + 1024);
  dispatcher.cells({"look near the cuts"}, rows.design.table.rows, features,
                   CollectNearCuts{rows, placed.data(), count.data(), found.size(), found.data()},
                   40);
  std::vector<Observations> near(features);
  if (const std::int64_t total = dispatcher.read(count.data());
      total > 0 && total <= found.size()) {
    for (const Observation& one : dispatcher.download(found.data(), total))
      near[one.feature].push_back(one);
  }
  return near;
}

}  // namespace

Binning bin_features(const Dispatcher& dispatcher, const Examples& examples,
                     const Array<float>& labels, int bins, bool is_hurried) {
  const int most_sampled = is_hurried ? 1024 : 16'384;
  const int features = examples.term_count();
  const int classes = static_cast<int>(examples.classes.size());
  const int telling = is_hurried ? 0 : greater(bins / 8, 1);
  const Array<DesignTerm> terms = dispatcher.upload(examples.terms);
  const LabelledRows rows{
      {examples.table, terms.data(), features}, examples.roles.data(), labels.data()};
  const int count = lesser(examples.table.rows, most_sampled);
  const auto drawn = dispatcher.array<Observation>(std::int64_t{count} * features);
  dispatcher.cells({"sample features"}, count, features, SampleFeatures{rows, count, drawn.data()});
  const Observations copied = dispatcher.download(drawn);
  const auto each_feature = [&](const std::function<void(std::ptrdiff_t)>& work) {
    for_each_band(features, 200.0 * count, [&](int first, int end) {
      for (int feature = first; feature < end; ++feature) work(feature);
    });
  };

  const bool sample_suffices = is_hurried || count == examples.table.rows;
  std::vector<Observations> samples(features);
  std::vector<double> gaps(static_cast<std::size_t>(features) * kBins, HUGE_VAL);
  each_feature([&](std::ptrdiff_t i) {
    samples[i].assign(copied.begin() + i * count, copied.begin() + (i + 1) * count);
    tidy(samples[i]);
    if (!sample_suffices)
      std::ranges::copy(telling_gaps(samples[i], telling, classes), &gaps[i * kBins]);
  });
  std::vector<Observations> all = sample_suffices ? std::vector<Observations>(features)
                                                  : collect_near_cuts(dispatcher, rows, gaps);

  Binning binning{std::vector(gaps.size(), HUGE_VAL),
                  dispatcher.array<std::uint8_t>(std::int64_t{examples.table.rows} * features)};
  each_feature([&](std::ptrdiff_t i) {
    tidy(all[i]);
    const auto middle = all[i].insert(all[i].end(), samples[i].begin(), samples[i].end());
    std::ranges::inplace_merge(all[i], middle, {}, &Observation::value);
    find_cuts(samples[i], all[i], bins, telling, classes, &binning.cuts[i * kBins]);
  });
  const Array<double> cuts = dispatcher.upload(binning.cuts);
  dispatcher.cells(moving("bin features", 9 * binning.bins.bytes()), examples.table.rows, features,
                   BinFeature{rows.design, cuts.data(), binning.bins.data()}, 40);
  return binning;
}

void add_tree(Model& model, const Binning& binning, int root,
              const std::function<BinnedNode(int)>& node_at) {
  const auto first = static_cast<int>(model.nodes.size());
  model.roots.push_back(first);
  std::vector waiting = {root};
  for (std::size_t done = 0; done < waiting.size(); ++done) {
    const BinnedNode node = node_at(waiting[done]);
    if (greater(model.leaves.size(), model.nodes.size()) > 1U << 30)
      throw Error("the model is too large; give it fewer or shallower trees");
    if (node.feature < 0) {
      model.nodes.push_back({.next = static_cast<int>(model.leaves.size())});
      model.leaves.insert(model.leaves.end(), node.leaf, node.leaf + model.leaf_width);
      continue;
    }
    const double* cuts = &binning.cuts[std::size_t{kBins} * node.feature];
    model.nodes.push_back({node.last_bin < 0 ? -HUGE_VAL : cuts[lesser(node.last_bin, kMissingBin)],
                           node.feature, first + static_cast<int>(waiting.size()),
                           node.missing_goes_left ? 1 : 0});
    waiting.insert(waiting.end(), {node.left, node.right});
  }
}

}  // namespace warplight::ops
