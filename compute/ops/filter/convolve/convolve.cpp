#include "compute/ops/filter/convolve/convolve.hpp"

#include <algorithm>

#include "compute/core/value/noise.hpp"
#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/filter/banded/banded.hpp"
#include "compute/ops/filter/convolve/cpu.hpp"
#include "compute/ops/filter/convolve/kernels.hpp"
#include "compute/ops/filter/neighbourhood.hpp"

namespace warplight::ops {
namespace {

constexpr int kLongestKernel = 1001;

using Describe = Convolution (*)(Call& call);

int kernel_reach(const Request& request) {
  const auto [rows, cols] = kernel_size(request);
  return std::max(rows, cols) / 2;
}

Convolution laplacian_kernel(Call& call) {
  if (call.arguments().integer("neighbours") == 0) return {{3, 3, {0, 1, 0, 1, -4, 1, 0, 1, 0}}};
  return {{3, 3, {1, 1, 1, 1, -8, 1, 1, 1, 1}}};
}

Layout layout_of(const Request& request, const Convolution& convolution) {
  return convolution.keeps_type ? request.layout() : signed_layout(request);
}

template <Describe Kernel>
void convolve_exactly(Call& call) {
  const Convolution convolution = Kernel(call);
  const NumberGrid& kernel = convolution.kernel;
  const ConstView in = call.in();
  const Border border = border_of(call);
  const int colours = colour_channels(call.layout());
  Layout layout = layout_of(call, convolution);
  const double opaque = full_scale(std::exchange(layout.shape.dtype, DType::f64));
  set_each_sample(call.make(0, layout).view(), [&](int x, int y, int c) {
    if (c == colours) return in.at(x, y, c) * opaque / full_scale(in.dtype);
    double sum = 0;
    for (int j = 0; j < kernel.rows; ++j) {
      for (int i = 0; i < kernel.cols; ++i) {
        if (kernel.numbers[j * kernel.cols + i] == 0) continue;
        sum += kernel.numbers[j * kernel.cols + i] *
               reference_sample(in, x + kernel.cols / 2 - i, y + kernel.rows / 2 - j, c, border);
      }
    }
    return sum;
  });
}

template <Describe Kernel, bool TriesBands = false>
void run_convolution(Call& call) {
  const Convolution convolution = Kernel(call);
  const NumberGrid& kernel = convolution.kernel;
  const View out = call.make(0, layout_of(call, convolution)).view();
  // In the order in which they lie over the image.
  std::vector<float> weights(kernel.numbers.size());
  std::ranges::transform(kernel.numbers, weights.rbegin(),
                         [](double weight) { return static_cast<float>(weight); });
  const Stencil stencil{call.in(),   out,        border_of(call), colour_channels(call.layout()),
                        kernel.rows, kernel.cols};
  if constexpr (kBuiltWithCuda && TriesBands) {
    if (banded::launch_stencil(*queue_of(call), stencil, weights.data())) return;
  }
  if (!launched<launch_stencil>(call, stencil, weights.data()))
    apply_stencil(call, stencil, weights.data());
}

template <Describe Kernel>
std::vector<Variant> convolution_variants() {
  return cpu_and_gpu(
      run_convolution<Kernel>,
      "OpenCV's 2-D filter, one band of rows on each core; plain sums where its Fourier "
      "transform would spread a NaN or a huge sample.",
      "tuned",
      "A tile in shared memory, and 16 results for each thread, so a sample in a register serves "
      "several weights.");
}

std::vector<Variant> any_kernel_variants() {
  std::vector<Variant> variants = convolution_variants<any_kernel>();
  variants.push_back(
      on_tensor_cores(
          gpu(run_convolution<any_kernel, true>, "tensor",
              "Each row of the kernel is a banded matrix, for tensor cores that multiply bytes. It "
              "is as tuned "
              "if the result is f32, a side passes 145, or three bytes cannot hold the weights."))
          .automatic_if([](const Request& request) {
            const auto [rows, cols] = kernel_size(request);
            return rows * cols > (is_worth_several_launches(request) ? 25 : 400);
          }));
  return variants;
}

/// The type of the result depends on the weights, so it is left to the variants.
std::vector<Layout> convolve_layout(const Request& request) {
  const auto [rows, cols] = kernel_size(request);
  if (rows == 0) throw UsageError("the kernel is empty; give one such as 1 2 1;2 4 2;1 2 1");
  if (greater(rows, cols) > kLongestKernel) {
    throw Error("the kernel is {}×{}, but the limit is {} along a side; crop it", rows, cols,
                kLongestKernel);
  }
  return {};
}

CaseList convolve_cases() {
  CaseList cases = (image_cases({"kernel=0.25 0.5;0.125 0", "kernel=1 -2 0.5;0 1 -1,border=wrap"}) +
                    small_image_cases({"", "kernel=1;2;3;4;5;-6,normalize=true,keep_type=true"}))();
  int turn = 0;
  for (const std::string& settings : with_each_border({"keep_type=false"})) {
    const DType dtype = std::array{DType::u8, DType::u16, DType::f32}[turn % 3];
    cases.push_back(noise_case(settings, {Shape::image(dtype, 70, 19, ++turn),
                                          Shape::matrix(DType::f64, 35 - 7 * turn, 9 * turn)}));
    cases.push_back(noise_case(settings, {Shape::image(DType::f32, 45, 40, turn),
                                          Shape::matrix(DType::f64, 15, 8 + turn)}));
    for (const auto& [rows, cols] : {std::pair{9, 9}, {2, 40}, {17, 6}, {24, 66}}) {
      cases.push_back(
          {settings + ",normalize=true", [turn, shape = Shape::matrix(DType::f64, rows, cols)] {
             const Storage kernel = Storage::allocate(shape);
             set_each_sample(kernel.view(),
                             [](int x, int y, int) { return 1.0 + (x * 5 + y * 3) % 7; });
             return std::vector{noise_of(Shape::image(DType::u8, 70, 67, turn), 1), Value(kernel)};
           }});
    }
  }
  return cases;
}

}  // namespace

std::pair<int, int> kernel_size(const Request& request) {
  if (request.input_count() > 1) return {request.shape(1).rows, request.shape(1).cols};
  const NumberGrid& typed = request.arguments().grid("kernel");
  return {typed.rows, typed.cols};
}

Convolution any_kernel(Call& call) {
  NumberGrid kernel = call.arguments().grid("kernel");
  if (call.input_count() > 1) {
    const ConstView given = call.in(1);
    kernel = {given.height, given.width,
              dispatcher_of(call).download(given.row<double>(0), given.samples())};
  }
  double sum = 0;
  double size = 0;
  for (const double weight : kernel.numbers) sum += weight, size += std::abs(weight);
  if (!(size <= std::numeric_limits<float>::max())) {
    throw Error("the kernel holds NaN, infinity or a number too large for f32; replace it");
  }
  if (call.arguments().boolean("normalize")) {
    if (std::abs(sum) <= 1e-9 * size) {
      throw Error("the weights add up to 0, so they cannot be normalised; set normalize=false");
    }
    for (double& weight : kernel.numbers) weight /= sum;
  }
  const bool keeps_type =
      call.arguments().boolean("keep_type") || std::ranges::min(kernel.numbers) >= 0;
  return {std::move(kernel), keeps_type};
}

Operation convolve() {
  return {
      .name = "convolve",
      .title = "Convolve",
      .summary =
          "Convolves with any kernel, typed in or given as with=. A single bright pixel becomes a "
          "copy of the kernel, centred on the weight at half its size, rounded down. With a "
          "negative weight the result is f32, in stored values. Alpha stays as it is.",
      .inputs = {window_input(kernel_reach), optional(matrix_input({DType::f64}))},
      .effects = each_channel(Numbers::blended),
      .parameters = {grid("kernel", "0.2 0 0 0 0;0 0.2 0 0 0;0 0 0.2 0 0;0 0 0 0.2 0;0 0 0 0 0.2")
                         .not_with("with", {})
                         .help("The weights, unless with= names a matrix or an image of them."),
                     boolean("normalize", false).help("Divides the weights by their sum."),
                     boolean("keep_type", false)
                         .help("Keeps the type of the image even with negative weights, as "
                               "sharpening wants; integers saturate."),
                     border_parameter()},
      .layout = convolve_layout,
      .flops =
          [](const Request& request) {
            const auto [rows, cols] = kernel_size(request);
            return 2 * samples_of(request) * rows * cols;
          },
      .reference = convolve_exactly<any_kernel>,
      .cases = convolve_cases,
      .variants = any_kernel_variants(),
  };
}

Operation laplacian() {
  return {
      .name = "laplacian",
      .title = "Laplacian",
      .summary =
          "Sums how much each neighbour exceeds a pixel, which is negative on bright spots. The "
          "result is f32, in stored values.",
      .inputs = {window_input([](const Request&) { return 1; })},
      .effects = each_channel(Numbers::measured),
      .parameters = {choice("neighbours", {"4", "8"})
                         .help("Those that share a side with the pixel, or the diagonal ones too."),
                     border_parameter()},
      .layout = [](const Request&) { return std::vector<Layout>{}; },
      .flops = [](const Request& request) { return 18 * samples_of(request); },
      .reference = convolve_exactly<laplacian_kernel>,
      .cases = small_image_cases({"neighbours=4", "neighbours=8", ""}),
      .variants = convolution_variants<laplacian_kernel>(),
  };
}

}  // namespace warplight::ops
