// Row i of the factor holds the nodes of the elimination tree on the paths from that row's entries
// up to i. Taken in postorder, each entry adds the part of its path below where it meets the one
// before. So the count needs time only for the matrix's own entries.

#include "compute/ops/sparse/reorder/fill.hpp"

#include <numeric>

#include "compute/ops/measure/label/kernels.hpp"
#include "compute/ops/sparse/reorder/neighbours.hpp"

namespace warplight::ops {
namespace {

/// Children before their parents, and each subtree in one stretch. A parent's number is the higher.
std::vector<int> postorder_of(const std::vector<int>& parents) {
  const auto count = static_cast<int>(parents.size());
  std::vector<int> sizes(count + 1, 1);
  for (int node = 0; node < count; ++node) sizes[parents[node]] += sizes[node];
  std::vector<int> free_until(count + 1, count);
  std::vector<int> order(count);
  for (int node = count - 1; node >= 0; --node) {
    free_until[node] = free_until[parents[node]] - 1;
    order[free_until[node]] = node;
    free_until[parents[node]] -= sizes[node];
  }
  return order;
}

}  // namespace

double factor_entries(const ConstCsrView& matrix, std::span<const int> order) {
  const int count = matrix.rows;
  const Neighbours neighbours(matrix);
  const auto row_at = [&](int node) { return order.empty() ? node : order[node]; };
  std::vector<int> places(count);
  for (int node = 0; node < count; ++node) places[row_at(node)] = node;

  std::vector<int> parents(count, count);  // One more node is the parent of all roots.
  std::vector<int> sets(count + 1);
  std::iota(sets.begin(), sets.end(), 0);
  for (int node = 0; node < count; ++node) {
    for (const int row : neighbours.of(row_at(node))) {
      const int root = places[row] < node ? root_in(sets.data(), places[row]) : node;
      if (root != node) parents[root] = sets[root] = node;
    }
  }
  std::vector<int> depths(count + 1);
  for (int node = count - 1; node >= 0; --node) depths[node] = depths[parents[node]] + 1;

  std::iota(sets.begin(), sets.end(), 0);
  std::vector<int> last_entries(count, -1);
  double entries = count;
  for (const int node : postorder_of(parents)) {
    for (const int row : neighbours.of(row_at(node))) {
      const int later = places[row];
      if (later < node) continue;
      const int last = std::exchange(last_entries[later], node);
      entries += depths[node] - depths[last < 0 ? later : root_in(sets.data(), last)];
    }
    sets[node] = parents[node];
  }
  return entries;
}

}  // namespace warplight::ops
