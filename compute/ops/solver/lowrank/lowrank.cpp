#include <algorithm>

#include "compute/ops/common/no_data.hpp"
#include "compute/ops/solver/checking.hpp"
#include "compute/ops/solver/dense.hpp"

namespace warplight::ops {
namespace {

using namespace solver;

/// The SVD of one channel. Each singular vector is a row, so the first few are contiguous.
struct Layers {
  Storage left;   ///< (U·diag(s))ᵀ
  Storage right;  ///< Vᵀ
  std::vector<double> strengths;
};

DType working_type(const Request& request) {
  return request.shape().dtype == DType::f64 ? DType::f64 : DType::f32;
}

Layers layers_of(const Call& call, Algebra& algebra, int channel) {
  const Matrix source = matrix_in(call.in(), channel);
  const Matrix a = algebra.allocate(working_type(call), source.rows, source.cols);
  algebra.copy({source, a});
  const bool is_image = call.shape().kind == Kind::image;
  if (is_image && !is_data(static_cast<float>(algebra.scan(a).largest))) {
    throw Error(
        "the image holds NaN or infinity, or a huge number that marks a gap; replace those first");
  }
  const SvdFactors factors = algebra.svd(is_image ? a : finite(algebra, a));
  Layers layers{call.temporary(Shape::matrix(a.dtype, a.shorter_side(), a.rows)),
                call.temporary(Shape::matrix(a.dtype, a.shorter_side(), a.cols)),
                algebra.numbers_of(factors.s)};
  algebra.copy({factors.u, matrix_in(layers.left.view()).transposed(), Part::all, factors.s});
  algebra.copy({factors.v, matrix_in(layers.right.view()).transposed()});
  return layers;
}

/// The norm of what is left out, relative to that of the whole, follows from the singular values.
double share_left_out(const std::vector<Layers>& channels, int rank) {
  double whole = 0;
  double left_out = 0;
  for (const Layers& layers : channels) {
    for (int i = 0; i < std::ssize(layers.strengths); ++i) {
      whole = std::hypot(whole, layers.strengths[i]);
      if (i >= rank) left_out = std::hypot(left_out, layers.strengths[i]);
    }
  }
  return whole == 0 ? 0 : left_out / whole;
}

void approximate(Call& call, Algebra& algebra) {
  const Shape& shape = call.shape();
  const int colours = colour_channels(call.layout());
  const auto channels = call.prepared({}, [&] {
    call.phase("factorise");
    std::vector<Layers> made;
    for (int channel = 0; channel < colours; ++channel) {
      call.progress(1.0 * channel / colours);
      made.push_back(layers_of(call, *algebra.another(), channel));
    }
    return made;
  });

  call.phase("multiply");
  const int rank = std::min({call.arguments().integer("rank"), shape.rows, shape.cols});
  // The libraries write only real numbers that are neighbours, which an image's samples are not.
  const bool is_image = shape.kind == Kind::image;
  const Matrix sum = is_image ? algebra.allocate(DType::f32, shape.cols, shape.rows).transposed()
                              : matrix_in(call.out());
  for (int channel = 0; channel < shape.channels; ++channel) {
    const Matrix out = matrix_in(call.out(), channel);
    if (channel >= colours) {
      algebra.copy({matrix_in(call.in(), channel), out});
      continue;
    }
    const Layers& layers = (*channels)[channel];
    algebra.multiply(matrix_in(layers.left.view().band(0, rank)).transposed(),
                     matrix_in(layers.right.view().band(0, rank)), sum);
    if (is_image) algebra.copy({sum, out});
  }
  report_residual(call, share_left_out(*channels, rank));
  call.figure("share stored", rank * (1.0 * shape.rows + shape.cols) / shape.rows / shape.cols);
}

/// Layers that halve in strength. In noise the singular values are so close that rounding decides
/// which of them are kept.
TestCase layered_case(int rank, const Shape& shape, Alpha alpha = Alpha::none) {
  return {fmt::format("rank={}", rank), [=] {
            const Storage storage = Storage::allocate(shape);
            set_each_sample(storage.view(), [&](int x, int y, int channel) {
              double sum = 0.5;
              for (int layer = 0; layer < 8; ++layer) {
                sum += std::ldexp(noise_at(y, layer, channel) * noise_at(x, layer, channel + 9),
                                  -2 - layer);
              }
              return sum * full_scale(shape.dtype);
            });
            return std::vector{Value(storage, {.alpha = alpha})};
          }};
}

}  // namespace

Operation lowrank_image() {
  return {
      .name = "lowrank",
      .title = "Low rank",
      .summary =
          "Keeps the strongest layers of the SVD, which gives the closest image or matrix of that "
          "rank. Each colour has its own, and alpha is kept. A new rank does not factorise again.",
      .inputs = {image_input()},
      .effects = each_channel(Numbers::blended),
      .parameters = {integer("rank", 20)
                         .range(1, 1 << 16)
                         .slider(1, 512)
                         .logarithmic()
                         .help("How many singular values are kept.")},
      .tolerance = kFactorTolerance,
      .cases = {layered_case(1, Shape::image(DType::u8, 1, 1, 1)),
                layered_case(2, Shape::image(DType::u8, 37, 1, 2)),
                layered_case(1, Shape::image(DType::f32, 1, 41, 3)),
                layered_case(3, Shape::image(DType::u8, 131, 45, 3)),
                layered_case(2, Shape::image(DType::u16, 31, 67, 1)),
                layered_case(99, Shape::image(DType::u16, 33, 9, 4)),
                layered_case(2, Shape::image(DType::f32, 35, 19, 4), Alpha::straight)},
      .variants = library_variants<approximate>("gesdd once, and then a product for each rank",
                                                "SVD once, and then a product for each rank"),
  };
}

Operation lowrank_matrix() {
  Operation operation = lowrank_image();
  operation.inputs = {matrix_input()};
  operation.layout = [](const Request& request) {
    return same_order_layout(request, request.shape());
  };
  const auto cases_in = [](DType dtype) -> TestCases {
    return {layered_case(1, Shape::matrix(dtype, 1, 1)),
            layered_case(1, Shape::matrix(dtype, 41, 1)),
            layered_case(3, Shape::matrix(dtype, 33, 70)),
            layered_case(99, Shape::matrix(dtype, 65, 31))};
  };
  operation.cases = cases_in(DType::f32) + cases_in(DType::f64);
  return operation;
}

}  // namespace warplight::ops
