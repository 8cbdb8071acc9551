#include "compute/ops/matrix/arithmetic/arithmetic.hpp"
#include "compute/ops/sparse/assembly/assemble.hpp"
#include "compute/ops/sparse/checking.hpp"
#include "compute/ops/sparse/multiply/kernels.hpp"

namespace warplight::ops {
namespace {

EntryProducts entry_products(const Call& call) {
  const int sparse = call.shape(0).kind == Kind::sparse ? 0 : 1;
  EntryProducts products{.matrix = call.input_data(sparse).csr(),
                         .value = call.arguments().real("value")};
  if (call.input_count() == 1) return products;
  const ConstStorage& other = call.input_data(1 - sparse);
  if (other.shape().kind == Kind::sparse) {
    products.sparse_factor = other.csr();
  } else {
    products.dense_factor = other.view();
  }
  return products;
}

void run_multiply(Call& call) {
  const EntryProducts products = entry_products(call);
  assemble(call, products, products.matrix.entries, same_order_layout(call, call.shape()));
}

void multiply_entries_exactly(Call& call) {
  const PlainMatrix a(call.input_data(0));
  const PlainMatrix b(call.input_data(call.input_count() - 1));
  const ComplexNumber<double> value{call.arguments().real("value"), 0};
  make_reference(call, Kind::sparse, call.shape().rows, call.shape().cols,
                 [&](int row, int column) {
                   return a(row, column) * (call.input_count() > 1 ? b(row, column) : value);
                 });
}

Operation multiply_entries(Kind first, Kind second) {
  const bool takes_value = first == second;
  const TestCases pairs = same_size_cases({first, second});
  return {
      .name = "multiply",
      .title = "Multiply",
      .summary = "Multiplies element by element. If either matrix is sparse, so is the result.",
      .inputs = {{first, kNumberTypes}, {second, kNumberTypes, takes_value}},
      .effects = each_pixel(Numbers::stated),
      .parameters = {operand_parameter(Operator::multiply)},
      .layout =
          [](const Request& request) {
            require_same_size(request, Operator::multiply);
            return no_layout_yet(request);
          },
      .reference = multiply_entries_exactly,
      .cases = takes_value ? pairs + sparse_cases({{{33, 31, 0.3}}}, "value=-0.3") : pairs,
      .variants = assembling_variants(run_multiply),
  };
}

}  // namespace

Operation multiply_sparse_sparse() { return multiply_entries(Kind::sparse, Kind::sparse); }
Operation multiply_sparse_dense() { return multiply_entries(Kind::sparse, Kind::matrix); }
Operation multiply_dense_sparse() { return multiply_entries(Kind::matrix, Kind::sparse); }

}  // namespace warplight::ops
