#include "compute/ops/common/opencv.hpp"
#include "compute/ops/matrix/layouts.hpp"
#include "compute/ops/matrix/transpose/kernels.hpp"

namespace warplight::ops {
namespace {

void transpose_exactly(Call& call) {
  const ConstView in = call.in();
  if (is_complex(in.dtype)) {
    set_each_element(call.out(), [&](int row, int column) { return element_of(in, column, row); });
  } else {
    set_each_sample(call.out(), [&](int x, int y, int c) { return in.at(y, x, c); });
  }
}

void transpose_with_opencv(Call& call) {
  constexpr int kSide = 64;
  const cv::Mat in = as_mat(call.in());
  const cv::Mat out = as_mat(call.out());
  const int down = divide_up(in.rows, kSide);
  for_each_band(down * divide_up(in.cols, kSide), kSide * kSide, [&](int first, int end) {
    for (int square = first; square < end; ++square) {
      const int top = square % down * kSide;
      const int left = square / down * kSide;
      const cv::Range rows(top, lesser(top + kSide, in.rows));
      const cv::Range columns(left, lesser(left + kSide, in.cols));
      cv::transpose(in(rows, columns), out(columns, rows));
    }
  });
}

std::vector<Layout> transposed_layout(const Request& request) {
  const Shape& in = request.shape();
  if (request.facts().rows.order) return {same_order_layout(request, in)};
  if (in.kind == Kind::matrix) return {numbers_layout(Shape::matrix(in.dtype, in.cols, in.rows))};
  return {{Shape::image(in.dtype, in.height(), in.width(), in.channels), request.facts()}};
}

const std::vector<DType>& every_matrix_type() {
  static const std::vector all = {DType::i32, DType::f32, DType::f64, DType::c64, DType::c128};
  return all;
}

}  // namespace

Operation transpose_matrix() {
  return {
      .name = "transpose",
      .title = "Transpose",
      .summary = "Turns rows into columns. Complex numbers are not conjugated.",
      .inputs = {matrix_input(every_matrix_type())},
      .effects = moves_pixels([](const Request&) {
        return Movement{AffineMap{0, 1, 0, 1, 0, 0}};
      }),
      .layout = transposed_layout,
      .reference = transpose_exactly,
      .tolerance = kExact,
      .cases = matrix_cases({""}, 1, every_matrix_type()) +
               TestCases{noise_case("", {Shape::matrix(DType::f32, 530'000, 1)})},
      .workloads = {{"transpose n=16384 f32",
                     noise_case("", {Shape::matrix(DType::f32, 16384, 16384)})}},
      .variants =
          {
              cpu(transpose_with_opencv, "OpenCV, on squares that fit the cache, on all cores."),
              gpu<launch_transpose_naive, input_of, output_of>(
                  "naive", "Each thread moves one element, so a warp writes to 32 different rows."),
              gpu<launch_transpose_shared, input_of, output_of>(
                  "shared",
                  "A tile turns in shared memory, so that reads and writes both run along rows."),
              gpu<launch_transpose_padded, input_of, output_of>(
                  "padded",
                  "One spare column spreads each column of the tile over all the memory banks."),
              gpu<launch_transpose_tuned, input_of, output_of>(
                  "tuned",
                  "Larger tiles, with all of a thread's reads under way before it uses the first."),
          },
  };
}

Operation transpose_image() {
  Operation operation = transpose_matrix();
  operation.summary = "Mirrors an image about its diagonal, so that rows become columns.";
  operation.inputs = {image_input()};
  operation.cases = image_cases({""});
  operation.workloads = {};
  operation.variants = {operation.variants.front(), operation.variants.back()};
  return operation;
}

}  // namespace warplight::ops
