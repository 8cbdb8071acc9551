#include "compute/ops/sparse/checking.hpp"
#include "compute/ops/sparse/transpose/kernels.hpp"

namespace warplight::ops {
namespace {

// A counting sort. Each part of the rows has its own count for every column, so the parts need no
// locks, and each column's entries stay in order.
template <class T>
void sort_by_column(const ConstCsrView& in, const CsrView& out) {
  const int parts = clamp_to(in.entries / in.cols, 1, thread_count());
  const double part_cost = 4.0 * in.entries / parts;
  std::vector<std::vector<int>> next(parts);
  const auto for_each_entry = [&](const auto& visit) {
    for_each_band(parts, part_cost, [&](int first, int end) {
      for (std::int64_t part = first; part < end; ++part) {
        next[part].resize(in.cols);
        const auto last = static_cast<int>((part + 1) * in.rows / parts);
        for (auto row = static_cast<int>(part * in.rows / parts); row < last; ++row) {
          for (int i = in.offsets[row]; i < in.offsets[row + 1]; ++i) {
            visit(row, i, next[part][in.columns[i]]++);
          }
        }
      }
    });
  };
  for_each_entry([](int, int, int) {});
  int total = 0;
  for (int column = 0; column < in.cols; ++column) {
    out.offsets[column] = total;
    for (std::vector<int>& counts : next) {
      const int count = std::exchange(counts[column], total);
      total += count;
    }
  }
  out.offsets[in.cols] = total;
  for_each_entry([&](int row, int from, int to) {
    out.columns[to] = row;
    reinterpret_cast<T*>(out.values)[to] = reinterpret_cast<const T*>(in.values)[from];
  });
}

void transpose_on_cpu(const ConstCsrView& in, const CsrView& out) {
  with_number_type(in.dtype, [&]<class T>(T) { sort_by_column<T>(in, out); });
}

ConstCsrView given(const Call& call) { return call.input_data().csr(); }
CsrView made(const Call& call) { return call.result_data().csr(); }

}  // namespace

Operation transpose_sparse() {
  return {
      .name = "transpose",
      .title = "Transpose",
      .summary = "Turns the rows of a sparse matrix into columns.",
      .inputs = {sparse_input(kNumberTypes)},
      .layout =
          [](const Request& request) {
            const Shape& in = request.shape();
            const Shape turned = Shape::sparse(in.dtype, in.cols, in.rows, in.entries);
            // A square one's columns stand for the same things as its rows, as a graph's do.
            return std::vector{in.rows == in.cols ? same_order_layout(request, turned)
                                                  : numbers_layout(turned)};
          },
      .reference =
          [](Call& call) {
            const PlainMatrix in(call.input_data());
            make_reference(call, Kind::sparse, call.shape().cols, call.shape().rows,
                           [&](int row, int column) { return in(column, row); });
          },
      .tolerance = kExact,
      .cases = same_size_cases({Kind::sparse}) + sparse_cases({{{900, 40, 0.9}}}),
      .variants = {cpu<transpose_on_cpu, given, made>("A counting sort by column, on all cores."),
                   gpu<transpose_with_cusparse, given, made>("cusparse", "NVIDIA's library.")
                       .needs(library_need<cuda::has_cusparse>("cuSPARSE"))},
  };
}

}  // namespace warplight::ops
