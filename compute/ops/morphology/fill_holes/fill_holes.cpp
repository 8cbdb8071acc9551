#include "compute/ops/measure/measurement.hpp"
#include "compute/ops/measure/objects/objects.hpp"
#include "compute/ops/morphology/fill_holes/kernels.hpp"

namespace warplight::ops {
namespace {

/// `label` numbers the holes, and returns how many there are.
template <class Label>
void fill_labels(Call& call, const Mask& labels, const Label& label) {
  const ConstView& in = labels.pixels;
  const Dispatcher dispatcher(call, call.device());
  const View out = call.make(0, labels_layout(call)).view();
  const Array<int> holes = dispatcher.array<int>(in.samples());
  const Array<int> owners = dispatcher.zeros<int>(label(holes_of(in, holes.data())) + 1);
  const FindOwners find{labels, holes.data(), owners.data()};
  dispatcher.cells(moving("find owners", holes.bytes()), in.height, in.width, find);
  dispatcher.cells(moving("paint holes", in.bytes() + 2 * holes.bytes()), in.height, in.width,
                   PaintOwners{find, out.row<int>(0)});
}

View make_mask(Call& call) {
  const Shape shape = Shape::image(DType::u8, call.shape().cols, call.shape().rows, 1);
  return call.make(0, {shape, {.role = Role::mask}}).view();
}

void fill_holes_on_cpu(Call& call) {
  const Mask mask = objects_of(call).mask;
  if (mask.by_value) return fill_labels(call, mask, label_by_runs);
  const ConstView in = call.in();
  const View out = make_mask(call);
  const Storage storage = call.temporary(labels_layout(call).shape);
  const View holes = storage.view();
  label_by_runs(holes_of(in, holes.row<int>(0)));
  with_number_type(in.dtype, [&]<class T>(T) {
    for_each_row(in, [=](int y) {
      const T* from = in.row<T>(y);
      const int* hole = holes.row<int>(y);
      auto* to = out.row<std::uint8_t>(y);
      for (int x = 0, width = in.width; x < width; ++x) {
        to[x] = is_object(from[x]) | (hole[x] != 0) ? 255 : 0;
      }
    });
  });
}

void fill_holes_on_gpu(Call& call, cuda::Queue& queue) {
  const Mask mask = objects_of(call).mask;
  if (!mask.by_value) return launch_fill_holes(queue, call.in(), make_mask(call));
  fill_labels(call, mask, [&](const Labelling& job) { return launch_label(queue, job); });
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
            return std::vector<Layout>{};
          },
      .tolerance = kExact,
      .cases =
          [] {
            return mask_cases({"", "binary=true"});
          },
      .variants = {cpu(fill_holes_on_cpu, "Labels the background on all cores."),
                   gpu<fill_holes_on_gpu>(
                       "tuned", "Labels the background by union-find, which needs no flooding.")},
  };
}

}  // namespace warplight::ops
