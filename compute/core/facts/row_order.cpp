#include "compute/core/facts/row_order.hpp"

#include <algorithm>
#include <cstring>

#include "compute/core/parallel/parallel.hpp"

namespace warplight {
namespace {

int source_of(const Permutation& order, int place) { return order ? (*order)[place] : place; }

Permutation inverse_of(const Permutation& order) {
  if (!order) return nullptr;
  auto places = std::make_shared<std::vector<int>>(order->size());
  for (int place = 0; place < std::ssize(*order); ++place) (*places)[(*order)[place]] = place;
  return places;
}

void permute_dense(const ConstView& in, const RowOrder& order, const View& out) {
  const std::ptrdiff_t size = size_of(in.dtype);
  for_each_row(out, [&](int y) {
    const std::byte* row = in.row(source_of(order.rows, y));
    for (int x = 0; x < in.width; ++x) {
      std::memcpy(out.row(y) + x * size, row + source_of(order.columns, x) * size, size);
    }
  });
}

void permute_sparse(const ConstCsrView& in, const RowOrder& order, const CsrView& out) {
  const Permutation new_columns = inverse_of(order.columns);
  out.offsets[0] = 0;
  for (int row = 0; row < in.rows; ++row) {
    const int source = source_of(order.rows, row);
    out.offsets[row + 1] = out.offsets[row] + (in.offsets[source + 1] - in.offsets[source]);
  }
  const std::ptrdiff_t size = size_of(in.dtype);
  for_each_band(in.rows, 20.0 * in.entries / in.rows, [&](int first, int end) {
    std::vector<std::pair<int, int>> moved;
    for (int row = first; row < end; ++row) {
      const int source = source_of(order.rows, row);
      moved.clear();
      for (int entry = in.offsets[source]; entry < in.offsets[source + 1]; ++entry) {
        moved.emplace_back(source_of(new_columns, in.columns[entry]), entry);
      }
      std::ranges::sort(moved);
      int to = out.offsets[row];
      for (const auto& [column, entry] : moved) {
        std::memcpy(out.values + to * size, in.values + entry * size, size);
        out.columns[to++] = column;
      }
    }
  });
}

}  // namespace

RowOrder RowOrder::inverse() const {
  const Permutation places = inverse_of(rows);
  return {places, rows == columns ? places : inverse_of(columns)};
}

void permute(const ConstStorage& from, const RowOrder& order, const Storage& to) {
  if (from.shape().kind == Kind::sparse) return permute_sparse(from.csr(), order, to.csr());
  permute_dense(from.view(), order, to.view());
}

Facts permuted(Facts facts, const RowOrder& order) {
  facts.rows.order = nullptr;
  if (!order.rows) return facts;
  facts.plot_hint = nullptr;
  if (facts.rows.labels) {
    auto labels = std::make_shared<std::vector<std::string>>();
    labels->reserve(order.rows->size());
    for (const int row : *order.rows) labels->push_back(facts.rows.labels->at(row));
    facts.rows.labels = std::move(labels);
  }
  if (facts.right_hand_side) {
    facts.right_hand_side =
        std::make_shared<const Value>(permuted(*facts.right_hand_side, {order.rows, nullptr}));
  }
  return facts;
}

Value permuted(const Value& matrix, const RowOrder& order) {
  Storage moved = Storage::allocate(matrix.shape());
  permute(matrix.host(), order, moved);
  return Value(std::move(moved), permuted(matrix.facts(), order));
}

}  // namespace warplight
