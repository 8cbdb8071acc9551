#include <cstring>

#include "compute/ops/sparse/assembly/assemble.hpp"
#include "compute/ops/sparse/checking.hpp"
#include "compute/ops/sparse/conversion/kernels.hpp"

namespace warplight::ops {
namespace {

void make_dense(Call& call) {
  const View out = call.out();
  if (call.shape().kind != Kind::sparse)
    return dispatcher_of(call).copy(out.data, call.in().data, out.stride * out.height);
  const ConstCsrView in = call.input_data().csr();
  if (launched<launch_scatter>(call, in, out)) return;
  const std::size_t size = size_of(out.dtype);
  for_each_band(out.height, out.width, [&](int first, int end) {
    std::memset(out.row(first), 0, (end - first) * out.stride);
    for (int row = first; row < end; ++row) {
      for (int i = in.offsets[row]; i < in.offsets[row + 1]; ++i) {
        std::memcpy(out.row(row) + in.columns[i] * size, in.values + i * size, size);
      }
    }
  });
}

void make_sparse(Call& call) {
  const double threshold = call.arguments().real("threshold");
  const std::int64_t count = call.shape().samples();
  if (call.shape().kind == Kind::sparse)
    return assemble(call, StoredEntries{call.input_data().csr(), threshold}, count, call.layout());
  assemble(call, DenseElements{call.in(), threshold}, count, call.layout());
}

Operation to_dense(Kind from) {
  return {
      .name = "dense",
      .title = "Make dense",
      .summary = "Stores every element of a matrix, zeros included.",
      .inputs = {{from, kNumberTypes}},
      .effects = each_pixel(Numbers::stated),
      .layout =
          [](const Request& request) {
            const Shape& in = request.shape();
            return std::vector<Layout>{
                {Shape::matrix(in.dtype, in.rows, in.cols), request.facts()}};
          },
      .reference = [](Call& call) { set_each_element(call.out(), PlainMatrix(call.input_data())); },
      .tolerance = kExact,
      .cases = same_size_cases({from}),
      .variants = cpu_and_gpu(make_dense, "Each core clears its rows and writes their entries.",
                              "tuned", "Clears the matrix, and then each thread writes one entry."),
  };
}

void threshold_exactly(Call& call) {
  const PlainMatrix in(call.input_data());
  const double threshold = call.arguments().real("threshold");
  make_reference(
      call, Kind::sparse, call.shape().rows, call.shape().cols, [&](int row, int column) {
        const ComplexNumber<double> value = in(row, column);
        return std::hypot(value.real, value.imag) > threshold ? value : ComplexNumber<double>{};
      });
}

Operation to_sparse(Kind from) {
  return {
      .name = "sparse",
      .title = "Make sparse",
      .summary = "Stores only the elements of a matrix that are not zero, in compressed rows.",
      .inputs = {{from, kNumberTypes}},
      .effects = each_pixel(Numbers::stated),
      .parameters = {real("threshold", 0)
                         .range(0, std::numeric_limits<double>::max())
                         .slider(0, 4)
                         .help("Elements of at most this magnitude are dropped.")},
      .layout = no_layout_yet,
      .reference = threshold_exactly,
      .tolerance = kExact,
      .cases = same_size_cases({from}, "threshold=0.6"),
      .variants = assembling_variants(make_sparse),
  };
}

}  // namespace

Operation dense_from_sparse() { return to_dense(Kind::sparse); }
Operation dense_from_dense() { return to_dense(Kind::matrix); }
Operation sparse_from_dense() { return to_sparse(Kind::matrix); }
Operation sparse_from_sparse() { return to_sparse(Kind::sparse); }

}  // namespace warplight::ops
