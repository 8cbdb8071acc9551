#include "compute/ops/common/volumes.hpp"
#include "compute/ops/measure/measurement.hpp"
#include "compute/ops/measure/objects/objects.hpp"
#include "compute/ops/morphology/fill_holes/kernels.hpp"

namespace warplight::ops {
namespace {

void run_fill_holes(Call& call) {
  const Mask mask = objects_of(call).mask;
  const ConstView& in = mask.pixels;
  const Dispatcher dispatcher = dispatcher_of(call);
  // A hole is a part of the background that does not reach the edge.
  const Array<int> holes = dispatcher.array<int>(in.samples());
  const int count = label_objects(call, {.mask = {in, true, false, mask.planes},
                                         .labels = holes.data(),
                                         .diagonals = false,
                                         .clear_border = true});
  if (!mask.by_value) {
    const View out =
        call.make(0, {Shape::image(DType::u8, in.width, mask.height(), 1).stacked(1, mask.planes),
                      {.role = Role::mask}})
            .view();
    return with_sample_type(in.dtype, [&]<class T>(T) {
      dispatcher.grid(moving("paint holes", in.bytes() + 5 * out.bytes()), in.width, in.height,
                      PaintHoles<T>{in, holes.data(), out}, 1);
    });
  }
  const View out = call.make(0, labels_layout(call)).view();
  const Array<int> owners = dispatcher.zeros<int>(count + 1);
  const FindOwners find{mask, holes.data(), owners.data()};
  dispatcher.cells(moving("find owners", holes.bytes()), in.height, in.width, find);
  dispatcher.cells(moving("paint holes", in.bytes() + 2 * holes.bytes()), in.height, in.width,
                   PaintOwners{find, out.row<int>(0)});
}

}  // namespace

Operation fill_holes() {
  return {
      .name = "fill_holes",
      .title = "Fill holes",
      .summary =
          "Fills the zeros of a mask that cannot reach the edge of the image by steps along rows "
          "and columns. The result is a u8 mask of 0 and 255. Labels stay labels, and a hole takes "
          "the one that surrounds it.",
      .inputs = {image_input()},
      .effects = each_pixel(Numbers::stated),
      .parameters = {binary_parameter()},
      .layout =
          [](const Request& request) {
            require_mask(request);
            require_numbered_pixels(request.shape());
            return std::vector<Layout>{};
          },
      .tolerance = kExact,
      .cases = mask_cases({"", "binary=true"}),
      .variants = cpu_and_gpu(run_fill_holes, "Labels the background on all cores.", "tuned",
                              "Labels the background by union-find, which needs no flooding."),
  };
}

Operation fill_holes_in_3d(Operation flat) {
  flat.cases = volume_mask_cases({"", "binary=true"});
  return for_volumes(std::move(flat), "In 3-D, where a hole is closed along Z too.");
}

}  // namespace warplight::ops
