#include "compute/core/value/noise.hpp"
#include "compute/ops/generator/sparse/patterns.hpp"
#include "compute/ops/sparse/assembly/assemble.hpp"
#include "compute/ops/sparse/checking.hpp"
#include "compute/ops/sparse/matmul/kernels.hpp"

namespace warplight::ops {
namespace {

bool is_sparse(const Request& request, int input) {
  return request.shape(input).kind == Kind::sparse;
}

MixedProduct mixed_product(const Call& call) {
  const int sparse = is_sparse(call, 0) ? 0 : 1;
  return {call.input_data(sparse).csr(), call.in(1 - sparse), call.out()};
}

template <int Input>
ConstCsrView factor_of(const Call& call) {
  return call.input_data(Input).csr();
}

SparseMaker product_maker(Call& call) {
  const Shape shape = Shape::sparse(call.shape().dtype, call.shape(0).rows, call.shape(1).cols, 0);
  return result_maker(call, same_rows_layout(call, shape));
}

void sparse_product_exactly(Call& call) {
  const PlainMatrix a(call.input_data(0));
  const PlainMatrix b(call.input_data(1));
  const Kind kind = is_sparse(call, 0) && is_sparse(call, 1) ? Kind::sparse : Kind::matrix;
  const int depth = call.shape(0).cols;
  make_reference(call, kind, call.shape(0).rows, call.shape(1).cols, [&](int row, int column) {
    ComplexNumber<double> sum{};
    for (int k = 0; k < depth; ++k) sum += a(row, k) * b(k, column);
    return sum;
  });
}

std::vector<Layout> sparse_product_layout(const Request& request) {
  require_product_fits(request);
  if (is_sparse(request, 0) && is_sparse(request, 1)) return {};
  return {answer_layout(
      request, Shape::matrix(request.shape().dtype, request.shape(0).rows, request.shape(1).cols))};
}

/// Exact with a dense factor, and otherwise what it would be if B's rows were of equal length.
double sparse_product_flops(const Request& request) {
  const auto terms_per_row =
      static_cast<double>(request.shape(1).samples()) / request.shape(1).rows;
  return flops_per_term(request) * samples_of(request) * terms_per_row;
}

TestCases sparse_product_cases(Kind first, Kind second) {
  struct Size {
    int rows;
    int depth;
    int columns;
    double density;
  };
  std::vector<std::vector<NoiseMatrix>> inputs;
  for (const Size& size : {Size{1, 1, 1, 1},
                           {5, 4, 3, 0},
                           {5, 4, 1, 0},
                           {1, 37, 41, 0.5},
                           {33, 31, 35, 0.2},
                           {300, 129, 1, 0.2},
                           {70, 90, 3, 0.05}}) {
    const auto density_if = [&](Kind kind) {
      return kind == Kind::sparse ? std::optional(size.density) : std::nullopt;
    };
    inputs.push_back({{size.rows, size.depth, density_if(first)},
                      {size.depth, size.columns, density_if(second)}});
  }
  if (second == Kind::matrix) {
    // A row that spans several of the balanced variant's stretches, and stretches of empty rows.
    inputs.push_back({{9, 7000, 0.4}, {7000, 1}});
    inputs.push_back({{5000, 3, 0.01}, {3, 1}});
  }
  return sparse_cases(inputs);
}

Workload vector_workload(std::string name, Value (*matrix)()) {
  return {std::move(name),
          {"", [matrix] {
             const Value a = matrix();
             return std::vector{a, noise_of(Shape::matrix(DType::f64, a.shape().cols, 1), 1)};
           }}};
}

template <auto... Launch>
Variant cusparse_variant() {
  return gpu<Launch...>("cusparse", "NVIDIA's library.")
      .needs(library_need<cuda::has_cusparse>("cuSPARSE"));
}

constexpr const char* kEigenIdea = "Eigen, with a band of rows on each core.";

Operation sparse_product(Kind first, Kind second, std::string summary,
                         std::vector<Variant> variants) {
  return {
      .name = "matmul",
      .title = "Matrix product",
      .summary = std::move(summary),
      .inputs = {{first, kNumberTypes}, {second, kNumberTypes}},
      .layout = sparse_product_layout,
      .flops = sparse_product_flops,
      .reference = sparse_product_exactly,
      // The longest rows sum thousands of terms, and each adds a rounding.
      .tolerance = {1e-5, 1e-13},
      .cases = sparse_product_cases(first, second),
      .variants = std::move(variants),
  };
}

}  // namespace

Operation matmul_sparse_dense() {
  const Variant::Need vector{
      "a single column in with=",
      [](const Request& request, const DeviceInfo&) { return request.shape(1).cols == 1; }};
  Operation operation = sparse_product(
      Kind::sparse, Kind::matrix, "Multiplies a sparse matrix by a dense matrix or vector.",
      {
          cpu<sparse_times_dense_with_eigen, mixed_product>(kEigenIdea),
          gpu<launch_spmm_threads, mixed_product>(
              "thread", "One thread for each row and column, so the longest row sets the time."),
          gpu<launch_spmv_warps, mixed_product>(
              "warp", "A warp reads each row in order, but short rows leave most of it idle.")
              .needs(vector),
          gpu<launch_spmv_ell, mixed_product>(
              "ell", "Rows are first padded to one length and interleaved, which suits even rows.")
              .needs(vector),
          // Loading cuSPARSE takes as long as thousands of smaller products.
          cusparse_variant<sparse_times_dense_with_cusparse, mixed_product>().automatic_if(
              [](const Request& request) { return sparse_product_flops(request) > 1e8; }),
          gpu<launch_spmv_balanced, mixed_product>(
              "balanced",
              "Every block gets the same number of entries and row ends, wherever rows begin.")
              .needs(vector),
      });
  operation.workloads = {vector_workload("spmv poisson3d n=200 f64",
                                         [] {
                                           return matrix_from(PoissonStencil{200, 3});
                                         }),
                         vector_workload("spmv powerlaw rows=2^22 f64", [] {
                           return matrix_from(PowerLawRows{1 << 22, 1 << 26, 1});
                         })};
  return operation;
}

Operation matmul_dense_sparse() {
  return sparse_product(Kind::matrix, Kind::sparse, "Multiplies a dense matrix by a sparse one.",
                        {cpu<dense_times_sparse_with_eigen, mixed_product>(kEigenIdea),
                         cusparse_variant<dense_times_sparse_with_cusparse, mixed_product>()});
}

Operation matmul_sparse_sparse() {
  return sparse_product(
      Kind::sparse, Kind::sparse, "Multiplies two sparse matrices. The result is sparse.",
      {cpu<sparse_product_with_eigen, factor_of<0>, factor_of<1>, product_maker>(kEigenIdea),
       cusparse_variant<sparse_product_with_cusparse, factor_of<0>, factor_of<1>,
                        product_maker>()});
}

}  // namespace warplight::ops
