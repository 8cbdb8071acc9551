#include <cstring>

#include "compute/ops/sparse/assembly/assemble.hpp"
#include "compute/ops/sparse/checking.hpp"
#include "compute/ops/sparse/conversion/kernels.hpp"

namespace warplight::ops {
namespace {

void dense_on_cpu(Call& call) {
  const View out = call.out();
  const bool is_sparse = call.shape().kind == Kind::sparse;
  const ConstCsrView in = is_sparse ? call.input_data().csr() : ConstCsrView{};
  const std::size_t size = size_of(out.dtype);
  for_each_band(out.height, out.width, [&](int first, int end) {
    const std::size_t bytes = (end - first) * out.stride;
    if (!is_sparse)
      return static_cast<void>(std::memcpy(out.row(first), call.in().row(first), bytes));
    std::memset(out.row(first), 0, bytes);
    for (int row = first; row < end; ++row) {
      for (int i = in.offsets[row]; i < in.offsets[row + 1]; ++i) {
        std::memcpy(out.row(row) + in.columns[i] * size, in.values + i * size, size);
      }
    }
  });
}

void dense_on_gpu(Call& call, cuda::Queue& queue) {
  const View out = call.out();
  if (call.shape().kind == Kind::sparse) return launch_scatter(queue, call.input_data().csr(), out);
  queue.timed({"copy"}, [&] { queue.copy(out.data, call.in().data, out.stride * out.height); });
}

/// Calls `assemble(list, count, result)` with the input's numbers as the candidates.
template <class Assemble>
void with_candidates(Call& call, const Assemble& assemble) {
  const double threshold = call.arguments().real("threshold");
  SparseResult result(call, call.layout());
  const std::int64_t count = call.shape().samples();
  if (call.shape().kind == Kind::sparse) {
    assemble(StoredEntries{call.input_data().csr(), threshold}, count, result);
  } else {
    assemble(DenseElements{call.in(), threshold}, count, result);
  }
}

void sparse_on_cpu(Call& call) {
  with_candidates(call, [](auto&&... job) { assemble_on_cpu(job...); });
}

void sparse_on_gpu(Call& call, cuda::Queue& queue) {
  with_candidates(call, [&](auto&&... job) { launch_assembly(queue, job...); });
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
      .cases = [from] { return same_size_cases({from}); },
      .variants = {cpu(dense_on_cpu, "Each core clears its rows and writes their entries."),
                   gpu<dense_on_gpu>("tuned",
                                     "Clears the matrix, and then each thread writes one entry.")},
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
      .cases = [from] { return same_size_cases({from}, "threshold=0.6"); },
      .variants = {cpu(sparse_on_cpu, kAssemblyOnCpu), gpu<sparse_on_gpu>("tuned", kAssemblyOnGpu)},
  };
}

}  // namespace

Operation dense_from_sparse() { return to_dense(Kind::sparse); }
Operation dense_from_dense() { return to_dense(Kind::matrix); }
Operation sparse_from_dense() { return to_sparse(Kind::matrix); }
Operation sparse_from_sparse() { return to_sparse(Kind::sparse); }

}  // namespace warplight::ops
