#include <algorithm>

#include "compute/ops/sparse/checking.hpp"
#include "compute/ops/sparse/reorder/cuthill_mckee.hpp"
#include "compute/ops/sparse/reorder/fill.hpp"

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

void reorder_on_cpu(Call& call) {
  const ConstCsrView in = call.input_data().csr();
  const bool reduces_fill = call.arguments().integer("method") == 1;
  const Permutation rows = std::make_shared<std::vector<int>>(
      reduces_fill ? minimum_degree_order(in) : reverse_cuthill_mckee(in));
  const auto order = std::make_shared<const RowOrder>(RowOrder{rows, rows});
  call.progress(0.7);
  permute(call.input_data(), *order, call.result_data());
  std::ranges::copy(*rows, call.out(1).row<std::int32_t>(0));
  Facts facts = permuted(call.facts(), *order);
  if (!call.arguments().boolean("renumber")) facts.rows.order = order;
  call.set_facts(0, std::move(facts));
  call.figure("bandwidth before", bandwidth_of(in));
  call.figure("bandwidth after", bandwidth_of(ConstStorage(call.result_data()).csr()));
  call.untimed([&] {
    call.figure("factor entries before", factor_entries(in));
    call.figure("factor entries after", factor_entries(in, *rows));
  });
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
          "Renumbers the rows and columns alike, for a narrow band or for thin factors. Later "
          "steps still take and give vectors in the old order. "
          "Its order gives the old number of each row, from 0.",
      .inputs = {sparse_input({DType::f32, DType::f64, DType::c64, DType::c128})},
      .parameters =
          {choice("method", {"rcm", "amd"})
               .help("Reverse Cuthill-McKee gathers the entries near the diagonal. Approximate "
                     "minimum degree leaves a factorisation the fewest zeros to fill in."),
           boolean("renumber", false)
               .help("Forgets the old order, so that later steps take and give vectors "
                     "in the new one.")},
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
            return std::vector{numbers_layout(shape),
                               numbers_layout(Shape::matrix(DType::i32, shape.rows, 1))};
          },
      .tolerance = kExact,
      .error = reorder_error,
      .cases = sparse_cases({{{1, 1, 1}}, {{2, 2, 0.4}}, {{5, 5, 0}}, {{150, 150, 0.02}}}) +
               sparse_cases({{{1, 1, 1}}, {{5, 5, 0}}, {{150, 150, 0.02}}}, "method=amd"),
      .variants = {cpu(
          reorder_on_cpu,
          "A breadth-first search from one end of the graph, or Eigen's minimum degree.")},
  };
}

}  // namespace warplight::ops
