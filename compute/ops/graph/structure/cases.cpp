#include <set>

#include "compute/ops/graph/structure/network.hpp"

namespace warplight::ops {
namespace {

using EdgeRows = std::vector<std::vector<double>>;

EdgeRows chain_or_star(int edges, bool is_star) {
  EdgeRows rows;
  for (int edge = 0; edge < edges; ++edge) rows.push_back({is_star ? 0.0 : edge, edge + 1.0});
  return rows;
}

/// Most edges stay among the nodes that are equal modulo 5, and the last tenth are a part apart.
EdgeRows tangle(int nodes, int edges, double id_step) {
  EdgeRows rows;
  for (int edge = 0; edge < edges; ++edge) {
    const int tail = hashed_below(1, edge, hashed_below(2, edge, nodes) + 1);
    int head = hashed_below(3, edge, nodes);
    if (edge % 8 != 0) head += tail % 5 - head % 5;
    const int shift = edge < edges * 9 / 10 ? 0 : 2 * nodes;
    rows.push_back({(tail + shift) * id_step - 3, (head + shift) * id_step - 3,
                    0.5 + hashed_fraction(4, edge)});
  }
  return rows;
}

/// Symmetric, in f32, and with some nodes that have no edge.
Value sparse_tangle(int nodes, int edges) {
  std::set<std::pair<int, int>> entries;
  for (int edge = 0; edge < edges; ++edge) {
    const int tail = hashed_below(5, edge, nodes);
    const int head = hashed_below(6, edge, nodes);
    entries.insert({{tail, head}, {head, tail}});
  }
  Storage storage = Storage::allocate(Shape::sparse(DType::f32, nodes, nodes, std::ssize(entries)));
  const CsrView matrix = storage.csr();
  std::fill_n(matrix.offsets, nodes + 1, 0);
  int entry = 0;
  for (const auto& [tail, head] : entries) {
    ++matrix.offsets[tail + 1];
    matrix.columns[entry] = head;
    set_number(matrix.values, DType::f32, entry++, 1.0 + (tail + head) % 3);
  }
  std::partial_sum(matrix.offsets, matrix.offsets + nodes + 1, matrix.offsets);
  return Value(std::move(storage));
}

}  // namespace

TestCases graph_cases(const std::vector<std::string>& settings) {
  const std::initializer_list<Value (*)()> graphs = {
      [] { return sparse_tangle(1, 0); },
      [] {
        return matrix_of({{7, 7}});
      },
      [] { return matrix_of(chain_or_star(40, false)); },
      [] { return matrix_of(chain_or_star(700, true)); },
      [] { return sparse_tangle(257, 400); },
      [] { return matrix_of(tangle(60, 300, 0.25)); },
      [] { return matrix_of(tangle(1500, 14'000, 1000)); },
  };
  return each_with_each(settings, graphs, [](Value (*make)()) { return std::vector{make()}; });
}

}  // namespace warplight::ops
