#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "compute/core/parallel/parallel.hpp"

namespace warplight::ops {

/// Rows i and j are neighbours if either (i, j) or (j, i) is stored.
class Neighbours {
 public:
  explicit Neighbours(const ConstCsrView& matrix)
      : starts_(matrix.rows + 1), degrees_(matrix.rows) {
    const auto for_each_link = [&](const auto& work) {
      for (int row = 0; row < matrix.rows; ++row) {
        for (int entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
          if (matrix.columns[entry] == row) continue;
          work(row, matrix.columns[entry]);
          work(matrix.columns[entry], row);
        }
      }
    };
    for_each_link([&](int from, int) { ++starts_[from + 1]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    links_.resize(starts_.back());
    for_each_link([&](int from, int to) { links_[starts_[from] + degrees_[from]++] = to; });
    for_each_band(matrix.rows, 20.0 * matrix.entries / matrix.rows, [&](int first, int end) {
      for (int row = first; row < end; ++row) {
        int* own = links_.data() + starts_[row];
        std::sort(own, own + degrees_[row]);
        degrees_[row] = static_cast<int>(std::unique(own, own + degrees_[row]) - own);
      }
    });
  }

  std::span<const int> of(int row) const {
    return std::span(links_).subspan(starts_[row], degrees_[row]);
  }

  /// Compares rows by their number of neighbours.
  auto by_degree() const {
    return [this](int a, int b) { return std::pair(degrees_[a], a) < std::pair(degrees_[b], b); };
  }

 private:
  std::vector<std::int64_t> starts_;
  std::vector<int> degrees_;
  std::vector<int> links_;
};

}  // namespace warplight::ops
