#include "compute/ops/measure/measurement.hpp"
#include "compute/ops/morphology/fill_holes/kernels.hpp"

namespace warplight::ops {
namespace {

void fill_holes_on_cpu(Call& call) {
  const ConstView in = call.in();
  const View out = call.out();
  const Storage storage = call.temporary(labels_layout(call).shape);
  const View holes = storage.view();
  label_by_runs(holes_of(in, holes.row<int>(0)));
  with_pixel_type(in.dtype, [&]<class T>(T) {
    for_each_row(in, [=](int y) {
      const T* from = in.row<T>(y);
      const int* hole = holes.row<int>(y);
      auto* to = out.row<std::uint8_t>(y);
      for (int x = 0, width = in.width; x < width; ++x) {
        to[x] = (from[x] != 0) | (hole[x] != 0) ? 255 : 0;
      }
    });
  });
}

void fill_holes_on_gpu(Call& call, cuda::Queue& queue) {
  launch_fill_holes(queue, call.in(), call.out());
}

}  // namespace

Operation fill_holes() {
  return {
      .name = "fill_holes",
      .title = "Fill holes",
      .summary =
          "Fills the zeros of a mask that cannot reach the edge of the image by steps along rows "
          "and columns. The result is a u8 mask of 0 and 255.",
      .inputs = {image_input()},
      .effects = each_pixel(Numbers::picked),
      .layout =
          [](const Request& request) {
            require_mask(request);
            return std::vector{Layout{request.shape().with_dtype(DType::u8)}};
          },
      .tolerance = kExact,
      .cases = [] { return mask_cases({""}); },
      .variants = {cpu(fill_holes_on_cpu, "Labels the background on all cores."),
                   gpu<fill_holes_on_gpu>(
                       "tuned", "Labels the background by union-find, which needs no flooding.")},
  };
}

}  // namespace warplight::ops
