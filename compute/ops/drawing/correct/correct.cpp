#include "compute/core/operation/tiled_call.hpp"
#include "compute/ops/drawing/correct/editor.hpp"
#include "compute/ops/drawing/drawing.hpp"
#include "compute/ops/measure/measurement.hpp"
#include "compute/ops/measure/objects/objects.hpp"

namespace warplight::ops {
namespace {

Layout corrected_layout(const Request& request) {
  require_mask(request);
  parse_marks(request.arguments().text(kMarksKey));
  return stack_of_labels(request, DType::i32);
}

/// The call's input has whole times, from `first_time`.
void correct_times(Call& call, const Marks& marks, int first_time, const View& out) {
  const Shape& shape = call.shape();
  const bool are_labels = objects_of(call).mask.by_value;
  const int rows = shape.planes * shape.rows;
  int missed = 0;
  for (int time = 0; time < shape.times; ++time) {
    const Mask mask{call.in().band(time * rows, rows), false, are_labels, shape.planes};
    const View own = out.band(time * rows, rows);
    if (are_labels) {
      dispatcher_of(call).cells({"read labels"}, rows, shape.cols,
                                WriteKeys{mask, own.row<int>(0)});
    } else {
      label_objects(call, {mask, own.row<int>(0)});
    }
    call.phase("correct");
    std::optional<LabelEditor> editor;
    for (const Mark& mark : marks) {
      if (mark.ground.time != Ground::kEvery && mark.ground.time != first_time + time) continue;
      call.progress(-1);
      if (!editor) editor.emplace(Volume(own, shape.planes));
      missed += editor->apply(mark) ? 0 : 1;
    }
  }
  if (missed > 0) {
    call.note(
        fmt::format("{} of its marks changed nothing: a cut must go right across an object, "
                    "and a merge must touch two",
                    missed));
  }
}

void correct_all(Call& call) {
  int dropped = 0;
  const Marks marks = own_marks(call, &dropped);
  if (marks.empty() && dropped > 0) call.note("its marks were all drawn on other files or planes");
  correct_times(call, marks, 0, call.out());
}

Value correct_in_tiles(TiledCall& whole) {
  const Layout layout = corrected_layout(whole);
  return whole.deferred(layout, [shape = layout.shape, marks = own_marks(whole)](
                                    const Tile& tile, const TiledCall::RunOnTile& run) {
    const Tile times{tile.times, {0, shape.planes}, {0, shape.rows}};
    Storage part;
    run(times, [&](Call& call) {
      const Storage all = call.temporary(shape_of_tile(shape, times));
      correct_times(call, marks, tile.times.first, all.view());
      part = call.temporary(shape_of_tile(shape, tile));
      copy_shared_rows(all.view(), times, part.view(), tile);
    });
    return part;
  });
}

}  // namespace

Operation correct() {
  return {
      .name = "correct",
      .title = "Correct objects",
      .summary =
          "Paints, erases, splits, merges and deletes objects, as its marks say. The others keep "
          "their numbers. A mask is labelled first.",
      .inputs = {grid_input().taking(Unit::stack)},
      .effects = each_pixel(Numbers::described),
      .parameters = {marks_parameter("The corrections, in their order."), binary_parameter()},
      .layout = corrected_layout,
      .tolerance = kExact,
      .cases = mask_cases({"marks=split 0 0 60 60;merge 0 9 200 9;grow 2 5 5 9 20",
                           "marks=delete 0 5 30 5;brush 0 3 9 9;polygon 77 1 1 20 2 8 8"}),
      .variants = {cpu(correct_all,
                       "Each mark follows the one before and touches a few objects, so one core "
                       "is the quickest.")},
      .in_tiles = correct_in_tiles,
      .is_serial = true,
  };
}

}  // namespace warplight::ops
