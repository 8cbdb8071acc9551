#include <bit>
#include <numeric>

#include "compute/ops/learning/forest/growing.hpp"

namespace warplight::ops {
namespace {

/// The histograms of one node. Most nodes have few rows, so only the bins that they fill are swept
/// and cleared.
class Histograms {
 public:
  explicit Histograms(const Grove& grove)
      : grove_(grove),
        width_(1 + grove.outputs()),
        sums_(std::size_t{kAtOnce} * kBins * width_),
        left_(width_),
        means_(grove.outputs()) {}

  Cut best_cut(const Sprout& node, std::span<const int> rows,
               std::span<const std::int64_t> totals) {
    for (std::size_t k = 0; k < means_.size(); ++k)
      means_[k] = static_cast<double>(totals[k]) / static_cast<double>(rows.size());
    Cut best;
    for (int first = 0; first < grove_.tried; first += kAtOnce) {
      const int count = lesser(kAtOnce, grove_.tried - first);
      for (int i = 0; i < count; ++i)
        features_[i] = grove_.feature_for(node.tree, node.path, first + i);
      add(rows, count);
      for (int i = 0; i < count; ++i) sweep(i, static_cast<int>(rows.size()), best);
    }
    return best;
  }

 private:
  static constexpr int kAtOnce = 16;

  std::int64_t* at(int slot, int bin) {
    return &sums_[(std::size_t{1} * slot * kBins + bin) * width_];
  }

  void add(std::span<const int> rows, int count) {
    constexpr std::size_t kAhead = 8;
    const bool is_large = rows.size() > 4 * kBins;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const int row = rows[i];
      const int later = rows[lesser(i + kAhead, rows.size() - 1)];
      __builtin_prefetch(grove_.bins + std::int64_t{later} * grove_.features);
      __builtin_prefetch(grove_.bins + (std::int64_t{later} + 1) * grove_.features - 1);
      const int output = grove_.classes > 0 ? static_cast<int>(grove_.labels[row]) : 0;
      const std::int64_t amount = grove_.classes > 0 ? 1 : grove_.amount(row);
      for (int slot = 0; slot < count; ++slot) {
        const int bin = grove_.bin(row, features_[slot]);
        std::int64_t* sums = at(slot, bin);
        sums[0] += 1;
        sums[1 + output] += amount;
        if (!is_large) filled_[slot][bin / 64] |= std::uint64_t{1} << bin % 64;
      }
    }
    for (int slot = 0; is_large && slot < count; ++slot) filled_[slot].fill(~std::uint64_t{0});
  }

  void sweep(int slot, int all, Cut& best) {
    const std::int64_t* missing = at(slot, kMissingBin);
    const auto consider = [&](int bin, int with_missing) {
      const auto count = static_cast<int>(left_[0] + with_missing * missing[0]);
      float excess = 0;
      for (int k = 1; k < width_; ++k) {
        excess += grove_.excess(left_[k] + with_missing * missing[k], count, means_[k - 1]);
      }
      const float gain = grove_.gain(excess, count, all);
      if (gain > best.gain) best = {gain, features_[slot], bin, with_missing};
    };
    std::ranges::fill(left_, 0);
    if (missing[0] != 0 && at(slot, 0)[0] == 0) consider(0, 1);
    for (int word = 0; word < kBins / 64; ++word) {
      for (std::uint64_t& bits = filled_[slot][word]; bits != 0; bits &= bits - 1) {
        const int bin = 64 * word + std::countr_zero(bits);
        std::int64_t* sums = at(slot, bin);
        if (sums[0] == 0) continue;
        for (int k = 0; k < width_; ++k) left_[k] += std::exchange(sums[k], 0);
        if (bin == kMissingBin) continue;
        consider(bin, 0);
        if (missing[0] != 0) consider(bin, 1);
      }
    }
  }

  Grove grove_;
  int width_;  // The count of a bin's rows, and then each output's sum.
  std::vector<std::int64_t> sums_;
  std::vector<std::int64_t> left_;
  std::vector<double> means_;
  std::array<int, kAtOnce> features_{};
  std::array<std::array<std::uint64_t, kBins / 64>, kAtOnce> filled_{};
};

/// Keeps each side in ascending order, so that memory is read forwards. Returns how many go left.
int part_rows(const Grove& grove, std::span<int> rows, Cut& cut, std::vector<int>& spare) {
  int lefts = 0;
  int rights = 0;
  int first_right_bin = kMissingBin;
  for (const int row : rows) {
    const int bin = grove.bin(row, cut.feature);
    const bool goes_left = cut.sends_left(bin);
    rows[lefts] = spare[rights] = row;
    lefts += goes_left ? 1 : 0;
    rights += goes_left ? 0 : 1;
    first_right_bin = lesser(first_right_bin, goes_left ? kMissingBin : bin);
  }
  std::copy_n(spare.begin(), rights, rows.begin() + lefts);
  cut.centre_before(first_right_bin);
  return lefts;
}

}  // namespace

GrownTrees grow_on_cpu(const Grove& grove, int tree, const std::stop_token& stop) {
  std::vector<int> list;
  for (int row = 0; row < grove.rows; ++row) {
    if (grove.takes(tree, row)) list.push_back(row);
  }
  std::vector<int> spare(list.size());
  Histograms histograms(grove);
  std::vector<std::int64_t> totals(grove.outputs());
  GrownTrees grown{{{tree, 1, 0, static_cast<int>(list.size())}}};
  for (std::size_t node = 0; node < grown.sprouts.size(); ++node) {
    if (stop.stop_requested()) throw Cancelled();
    const Sprout own = grown.sprouts[node];
    const std::span rows = std::span(list).subspan(own.first, own.end - own.first);
    std::ranges::fill(totals, 0);
    bool differs = false;
    for (const int row : rows) {
      differs = differs || grove.labels[row] != grove.labels[rows[0]];
      grove.classes > 0 ? ++totals[static_cast<int>(grove.labels[row])]
                        : totals[0] += grove.amount(row);
    }
    for (const std::int64_t total : totals) {
      grown.means.push_back(
          static_cast<float>(static_cast<double>(total) / greater(own.end - own.first, 1) /
                             (grove.classes > 0 ? 1 : Grove::kUnits)));
    }
    if (!differs || own.path >> grove.depth != 0) continue;
    Cut cut = histograms.best_cut(own, rows, totals);
    if (cut.feature < 0) continue;
    const int middle = own.first + part_rows(grove, rows, cut, spare);
    grown.sprouts[node].cut = cut;
    grown.sprouts[node].left = static_cast<int>(grown.sprouts.size());
    grown.sprouts.insert(grown.sprouts.end(), {{tree, 2 * own.path, own.first, middle},
                                               {tree, 2 * own.path + 1, middle, own.end}});
  }
  return grown;
}

}  // namespace warplight::ops
