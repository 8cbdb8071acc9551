#include <algorithm>
#include <cstring>

#include "compute/ops/sparse/checking.hpp"
#include "compute/ops/sparse/reorder/cuthill_mckee.hpp"

namespace warplight::ops {
namespace {

/// How far the farthest entry is from the diagonal.
int bandwidth_of(const ConstCsrView& matrix) {
  int bandwidth = 0;
  for (int row = 0; row < matrix.rows; ++row) {
    if (matrix.offsets[row] == matrix.offsets[row + 1]) continue;
    bandwidth = std::max({bandwidth, row - matrix.columns[matrix.offsets[row]],
                          matrix.columns[matrix.offsets[row + 1] - 1] - row});
  }
  return bandwidth;
}

void permute_both_ways(const ConstCsrView& in, const std::vector<int>& order, const CsrView& out) {
  std::vector<int> place_of(in.rows);
  out.offsets[0] = 0;
  for (int row = 0; row < in.rows; ++row) {
    place_of[order[row]] = row;
    out.offsets[row + 1] = out.offsets[row] + (in.offsets[order[row] + 1] - in.offsets[order[row]]);
  }
  const std::ptrdiff_t size = size_of(in.dtype);
  for_each_band(in.rows, 20.0 * in.entries / in.rows, [&](int first, int end) {
    std::vector<std::pair<int, int>> moved;
    for (int row = first; row < end; ++row) {
      moved.clear();
      for (int entry = in.offsets[order[row]]; entry < in.offsets[order[row] + 1]; ++entry) {
        moved.emplace_back(place_of[in.columns[entry]], entry);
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

/// The names of the rows and the file's b follow their rows.
Facts reordered_facts(const Call& call, const std::vector<int>& order) {
  Facts facts = call.facts();
  if (facts.rows.labels) {
    std::vector<std::string> labels;
    labels.reserve(order.size());
    for (const int row : order) labels.push_back(facts.rows.labels->at(row));
    facts.rows.labels = std::make_shared<const std::vector<std::string>>(std::move(labels));
  }
  const std::shared_ptr<const Value> b = std::exchange(facts.right_hand_side, nullptr);
  if (b && b->shape().kind == Kind::matrix) {
    const ConstView from = b->host().view();
    const Storage to = Storage::allocate(b->shape());
    for (int row = 0; row < from.height; ++row) {
      std::memcpy(to.view().row(row), from.row(order.at(row)), from.stride);
    }
    facts.right_hand_side = std::make_shared<const Value>(to, b->facts());
  }
  return facts;
}

void reorder_on_cpu(Call& call) {
  const ConstCsrView in = call.input_data().csr();
  const std::vector<int> order = reverse_cuthill_mckee(in);
  call.progress(0.7);
  permute_both_ways(in, order, call.result_data().csr());
  std::ranges::copy(order, call.out(1).row<std::int32_t>(0));
  call.set_facts(0, reordered_facts(call, order));
  call.figure("bandwidth before", bandwidth_of(in));
  call.figure("bandwidth after", bandwidth_of(ConstStorage(call.result_data()).csr()));
}

/// Any order will do that has each row once, and by which the elements have moved.
double reorder_error(const Trial& trial) {
  const int side = trial.request.shape().rows;
  const std::span order(trial.results[1].host().view().row<std::int32_t>(0), side);
  const PlainMatrix before(trial.inputs[0].host());
  const PlainMatrix after(trial.results[0].host());
  for (int row = 0; row < side; ++row) {
    if (std::ranges::count(order, row) != 1) return 1;
  }
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      const ComplexNumber<double> moved = after(row, column);
      const ComplexNumber<double> original = before(order[row], order[column]);
      if (moved.real != original.real || moved.imag != original.imag) return 1;
    }
  }
  return 0;
}

}  // namespace

Operation reorder() {
  return {
      .name = "reorder",
      .title = "Reorder",
      .summary =
          "Renumbers the rows and columns alike by reverse Cuthill-McKee, which gathers the "
          "entries near the diagonal. Its order gives the old number of each row, from 0.",
      .inputs = {sparse_input({DType::f32, DType::f64, DType::c64, DType::c128})},
      .results = {"matrix", "order"},
      .layout =
          [](const Request& request) {
            const Shape& shape = request.shape();
            if (shape.rows != shape.cols) {
              throw Error(
                  "the matrix is {}, not square, so its rows and columns cannot be "
                  "renumbered alike",
                  size_text(shape));
            }
            return std::vector{request.layout(),
                               numbers_layout(Shape::matrix(DType::i32, shape.rows, 1))};
          },
      .tolerance = kExact,
      .error = reorder_error,
      .cases =
          [] {
            return sparse_cases({{{1, 1, 1}}, {{2, 2, 0.4}}, {{5, 5, 0}}, {{150, 150, 0.02}}});
          },
      .variants = {cpu(reorder_on_cpu, "A breadth-first search from one end of the graph.")},
  };
}

}  // namespace warplight::ops
