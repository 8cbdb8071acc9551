#include "compute/ops/tone/invert/kernels.hpp"
#include "compute/ops/tone/pointwise/pointwise.hpp"

namespace warplight::ops {
namespace {

void invert_exactly(Call& call) {
  const ConstView in = call.in();
  const int colours = colour_channels(call.layout());
  const bool premultiplied = call.facts().alpha == Alpha::premultiplied;
  set_each_sample(call.out(), [&](int x, int y, int c) {
    const double white = premultiplied ? in.at(x, y, colours) : full_scale(in.dtype);
    return c < colours ? white - in.at(x, y, c) : in.at(x, y, c);
  });
}

void invert_on_cpu(Call& call) {
  const ConstView in = call.in();
  const View out = call.out();
  const Alpha alpha = call.facts().alpha;
  with_pixel_type(in.dtype, [&]<class T>(T) {
    with_channel_count(alpha == Alpha::none ? 1 : in.channels, [&](auto group) {
      for_each_row(in, [=](int y) {
        const T* from = in.row<T>(y);
        T* to = out.row<T>(y);
        const int count = in.row_samples();
        for (int i = 0; i < count; i += group) invert_samples<group>(from + i, to + i, alpha);
      });
    });
  });
}

void invert_on_gpu(Call& call, cuda::Queue& queue) {
  launch_invert(queue, call.in(), call.out(), call.facts().alpha);
}

}  // namespace

Operation invert() {
  return {
      .name = "invert",
      .title = "Invert",
      .summary = "Makes the negative of an image. Alpha stays as it is.",
      .inputs = {pixel_input()},
      .effects = each_channel(Numbers::negated),
      .flops = samples_of,
      .reference = invert_exactly,
      .cases = image_cases({""}) + TestCases{noise_case("", {Shape::image(DType::f32, 33, 9, 4)},
                                                        {.alpha = Alpha::premultiplied})},
      .variants = {cpu(invert_on_cpu, "A vectorised loop on all cores."),
                   gpu<invert_on_gpu>("tuned",
                                      "Each thread moves 16 bytes, so memory is the only limit.")},
      .fusion = tone::fusion_of([](const Request&) { return tone::Negate{}; }),
  };
}

}  // namespace warplight::ops
