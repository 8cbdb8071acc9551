#include "compute/ops/sparse/reorder/cuthill_mckee.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "compute/ops/sparse/reorder/neighbours.hpp"

namespace warplight::ops {
namespace {

struct Levels {
  int count = 0;
  std::size_t start_of_last = 0;
};

/// Appends the component of `root` to `order`, breadth first, and marks it as placed.
Levels place_from(int root, const Neighbours& neighbours, std::vector<bool>& placed,
                  std::vector<int>& order) {
  Levels levels;
  std::size_t next = order.size();
  order.push_back(root);
  placed[root] = true;
  while (next < order.size()) {
    levels = {levels.count + 1, next};
    for (const std::size_t end = order.size(); next < end; ++next) {
      const std::ptrdiff_t first_new = std::ssize(order);
      for (const int row : neighbours.of(order[next])) {
        if (!placed[row]) order.push_back(row);
        placed[row] = true;
      }
      std::sort(order.begin() + first_new, order.end(), neighbours.by_degree());
    }
  }
  return levels;
}

}  // namespace

std::vector<int> reverse_cuthill_mckee(const ConstCsrView& matrix) {
  const Neighbours neighbours(matrix);
  std::vector<bool> placed(matrix.rows);
  std::vector<int> order;
  order.reserve(matrix.rows);
  for (int row = 0; row < matrix.rows; ++row) {
    if (placed[row]) continue;
    // Many levels are narrow ones. So, after George and Liu, the search starts again from its far
    // end for as long as that adds levels.
    const std::size_t start = order.size();
    Levels levels = place_from(row, neighbours, placed, order);
    for (int fewer = 1; levels.count > fewer;) {
      fewer = levels.count;
      const int root =
          std::ranges::min(std::span(order).subspan(levels.start_of_last), neighbours.by_degree());
      for (const int undone : std::span(order).subspan(start)) placed[undone] = false;
      order.resize(start);
      levels = place_from(root, neighbours, placed, order);
    }
  }
  std::ranges::reverse(order);
  return order;
}

}  // namespace warplight::ops
