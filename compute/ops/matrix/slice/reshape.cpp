#include "compute/core/limits.hpp"
#include "compute/core/value/conversion.hpp"
#include "compute/ops/matrix/layouts.hpp"
#include "compute/ops/matrix/slice/kernels.hpp"

namespace warplight::ops {
namespace {

std::vector<Layout> reshaped_layout(const Request& request) {
  const std::int64_t count = request.shape().samples();
  const std::int64_t cols = request.arguments().integer("cols");
  if (count % cols != 0) {
    throw Error("the {} elements of a {} matrix do not fill rows of {}", count,
                size_text(request.shape()), cols);
  }
  return {numbers_layout(Shape::matrix(request.shape().dtype, count / cols, cols))};
}

// A matrix has no padding, so its elements are already in order.
View output_as_input(const Call& call) { return call.shape().view_of(call.out().data); }

void reshape_on_cpu(Call& call) { convert(call.in(), output_as_input(call)); }

void reshape_exactly(Call& call) {
  const ConstView in = call.in();
  set_each_element(call.out(), [&](int row, int column) {
    const std::int64_t index = std::int64_t{row} * call.out().width + column;
    return element_of(in, static_cast<int>(index / in.width), static_cast<int>(index % in.width));
  });
}

}  // namespace

Operation reshape_matrix() {
  return {
      .name = "reshape",
      .title = "Reshape",
      .summary = "Lays a matrix's elements out again, row by row, with another number of columns.",
      .inputs = {matrix_input(kNumberTypes)},
      .parameters =
          {integer("cols", 1)
               .range(1, limits::kMaxSide)
               .slider(1, 1024)
               .help("The new number of columns, which must divide the number of elements.")},
      .layout = reshaped_layout,
      .reference = reshape_exactly,
      .tolerance = kExact,
      .cases = matrix_cases({""}, 1, kNumberTypes) +
               TestCases{noise_case("cols=11", {Shape::matrix(DType::f32, 33, 9)})},
      .variants = {cpu(reshape_on_cpu, "A copy on all cores."),
                   gpu<launch_copy_window, input_of, output_as_input>(
                       "tuned", "Each thread copies four elements.")},
  };
}

}  // namespace warplight::ops
