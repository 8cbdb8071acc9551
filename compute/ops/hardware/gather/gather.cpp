#include "compute/ops/hardware/gather/kernels.hpp"
#include "compute/ops/matrix/layouts.hpp"

namespace warplight::ops {
namespace {

ReadPattern pattern_of(const Request& request) {
  return {request.arguments().choice<ReadPattern::Kind>("pattern"),
          request.arguments().integer<unsigned>("stride"),
          static_cast<unsigned>(request.shape().samples())};
}

void gather_on_cpu(Call& call) {
  const ReadPattern pattern = pattern_of(call);
  with_real_type(call.shape().dtype, [&]<class T>(T) {
    const T* in = call.in().row<T>(0);
    T* out = call.out().row<T>(0);
    for_each_band(static_cast<int>(pattern.count), 4, [=](int first, int end) {
      for (int i = first; i < end; ++i) out[i] = in[pattern.source_of(i)];
    });
  });
}

}  // namespace

Operation gather() {
  return {
      .name = "gather",
      .title = "Gather",
      .summary =
          "Copies a matrix, reading its elements in order, in strides or at random, to show what "
          "coalescing is worth.",
      .inputs = {matrix_input()},
      .parameters = {integer("stride", 8)
                         .only_with("pattern", {"strided"})
                         .range(1, 1 << 20)
                         .slider(1, 64)
                         .logarithmic()
                         .help("How many elements apart strided reads are."),
                     choice("pattern", {"coalesced", "strided", "scattered"}, "strided")
                         .help("Which elements neighbouring threads read.")},
      .layout = [](const Request& request) { return numbers_layout(request.shape()); },
      .tolerance = kExact,
      .cases = matrix_cases({"pattern=coalesced", "stride=7", "stride=64", "pattern=scattered"}),
      .variants = {cpu(gather_on_cpu, "A loop on all cores."),
                   gpu<launch_gather, pattern_of, input_of, output_of>(
                       "global", "Each thread reads four elements, and writes them in order.")},
  };
}

}  // namespace warplight::ops
