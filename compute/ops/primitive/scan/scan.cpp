#include <numeric>

#include "compute/ops/primitive/arrays.hpp"
#include "compute/ops/primitive/scan/kernels.hpp"

namespace warplight::ops {
namespace {

template <class T>
void scan_in_parts(const T* in, T* out, std::int64_t length) {
  const ArrayParts parts(length);
  std::vector<double> before(parts.count() + 1);
  parts.for_each([&](int part, std::int64_t first, std::int64_t end) {
    before[part + 1] = std::reduce(in + first, in + end, 0.0, std::plus<double>());
  });
  std::partial_sum(before.begin(), before.end(), before.begin());
  parts.for_each([&](int part, std::int64_t first, std::int64_t end) {
    double sum = before[part];
    for (std::int64_t i = first; i < end; ++i) out[i] = static_cast<T>(sum += in[i]);
  });
}

void scan_on_cpu(Call& call) {
  with_real_type(call.shape().dtype, [&]<class T>(T) {
    scan_in_parts(call.in().row<T>(0), call.out().row<T>(0), call.shape().samples());
  });
}

void scan_exactly(Call& call) {
  const ConstView in = call.in();
  auto* out = call.out().row<double>(0);
  long double sum = 0;
  for (std::int64_t i = 0; i < in.samples(); ++i) {
    out[i] = static_cast<double>(sum += number_at<double>(in.data, in.dtype, i));
  }
}

}  // namespace

Operation scan() {
  return {
      .name = "scan",
      .title = "Running sum",
      .summary = "Replaces each element by the sum of all up to and including it, row after row.",
      .inputs = {matrix_input()},
      .layout = same_shape_layout,
      .flops = samples_of,
      .reference = scan_exactly,
      .cases = array_cases({""}),
      .workloads = {array_workload("scan")},
      .variants = {cpu(scan_on_cpu, "Each core sums its part, and then runs through it again."),
                   gpu<launch_scan, input_of, output_of>(
                       "cub",
                       "One pass, in which each block looks back at the sums of those "
                       "before it.")},
  };
}

}  // namespace warplight::ops
