#include "compute/core/facts/look.hpp"
#include "compute/core/operation/tiled_call.hpp"
#include "compute/ops/volume/axes/axes.hpp"
#include "compute/ops/volume/axes/kernels.hpp"

namespace warplight::ops {
namespace volume {
namespace {

using enum Dimension;

Dimension axis_of(const Request& request) {
  return std::array{z, t, c, y, x}.at(request.arguments().integer("axis"));
}
Flattening what_of(const Request& request) {
  return request.arguments().choice<Flattening>("what");
}

Layout projected_layout(const Request& request) {
  const Dimension axis = axis_of(request);
  Layout layout = request.layout();
  Shape& shape = layout.shape;
  // A series whose file names no axes is easily taken for a volume, and its projection for a
  // result.
  if (axis <= z && shape.extent(axis) == 1 && shape.is_stack()) {
    throw Error("a {} has no {} axis; use axis={}, or name the file's axes with --axes",
                describe(shape), axis == z ? 'Z' : 'T', axis == z ? 't' : 'z');
  }
  if (axis == c) layout.facts = facts_of_channels(layout, {0, 1}), shape.channels = 1;
  if (axis == c) layout.facts.channel_names = nullptr, layout.facts.look = nullptr;
  if (axis == t) shape.times = 1;
  if (axis == x) shape.cols = shape.rows;
  if (axis == y || axis == x) shape.rows = shape.planes;
  if (axis != t && axis != c) shape.planes = 1;
  if (what_of(request) == Flattening::max) return layout;

  if (shape.dtype != DType::f64) shape.dtype = shape.dtype == DType::i32 ? DType::f64 : DType::f32;
  Facts& facts = layout.facts;
  const bool keeps_white =
      what_of(request) == Flattening::mean && request.shape().dtype == DType::f32;
  if (!keeps_white) facts.role = Role::measurement, facts.alpha = Alpha::none;
  if (facts.look && what_of(request) == Flattening::sum)
    facts.look = std::make_shared<const Look>(Look{.channel_colours = facts.look->channel_colours});
  return layout;
}

Movement projected_movement(const Request& request) {
  const Dimension axis = axis_of(request);
  Movement movement{AffineMap{}, what_of(request) != Flattening::max};
  if (axis == y) movement.to_input = {.yy = 0, .yz = 1, .zy = 1, .zz = 0};
  if (axis == x) movement.to_input = {.xx = 0, .yx = 1, .yy = 0, .xz = 1, .zy = 1, .zz = 0};
  if (axis == c) movement.channel_key = "axis";
  return movement;
}

void fold_tile(Call& call, const Tile& from, const View& out, const Tile& to, const View& totals,
               int length) {
  dispatcher_of(call).grid(
      moving("project", call.in().bytes() + out.bytes()), out.row_samples(), out.height,
      Project{call.in(), from, out, to, totals, axis_of(call), length, what_of(call)},
      30 + 4.0 * call.shape().extent(axis_of(call)));
}

void run_project(Call& call) {
  fold_tile(call, whole_of(call.shape()), call.out(), whole_of(call.result_data().shape), {},
            call.shape().extent(axis_of(call)));
}

void project_exactly(Call& call) {
  const Dimension axis = axis_of(call);
  const int length = call.shape().extent(axis);
  set_each_position(call.result_data(), [&, what = what_of(call)](Position at) {
    if (axis == y || axis == x) at = {at[0], at[2], at[3], at[3], at[4]};
    double sum = 0;
    double most = -HUGE_VAL;
    for (int& along = at.at(static_cast<int>(axis)) = 0; along < length; ++along) {
      const double sample = sample_of(call.input_data(), at);
      if (std::isnan(sample)) return sample;
      sum += sample;
      most = std::max(most, sample);
    }
    return what == Flattening::max ? most : what == Flattening::sum ? sum : sum / length;
  });
}

Value project_in_tiles(TiledCall& whole) {
  const Layout layout = projected_layout(whole);
  return whole.deferred(
      layout, [result = layout.shape, input = whole.shape(), axis = axis_of(whole),
               size = whole.tile_size()](const Tile& tile, const TiledCall::RunOnTile& run) {
        Tile needed = axis == y || axis == x ? Tile{tile.times, tile.rows, {0, input.rows}} : tile;
        if (axis == t) needed.times = {0, input.times};
        if (axis == z) needed.planes = {0, input.planes};
        Storage part;
        Storage totals;
        for (const Tile& from : tiles_of(needed, size)) {
          run(from, [&](Call& call) {
            if (part.arrays.empty()) {
              part = call.temporary(shape_of_tile(result, tile));
              totals = call.temporary(part.shape.with_dtype(DType::f64));
            }
            fold_tile(call, from, part.view(), tile, totals.view(), input.extent(axis));
          });
        }
        return part;
      });
}

}  // namespace
}  // namespace volume

Operation project() {
  using namespace volume;
  return {
      .name = "project",
      .title = "Project a stack",
      .summary =
          "Flattens one axis of a stack, and keeps the others apart. A maximum keeps the type. A "
          "mean "
          "or a sum is a float, in stored values. Along y or x, the planes become the rows.",
      .inputs = {stack_input()},
      .effects = moves_pixels(projected_movement),
      .parameters =
          {choice("axis", {"z", "t", "c", "y", "x"}).help("The axis that goes."),
           choice("what", {"max", "mean", "sum"}).help("What is kept of each line along it.")},
      .layout = projected_layout,
      .flops = samples_of,
      .reference = project_exactly,
      .cases =
          stack_cases({"", "axis=t,what=mean", "axis=c,what=sum", "axis=y", "axis=x,what=mean"}),
      .variants = cpu_and_gpu(run_project, "A line along the axis for each result, on all cores.",
                              "lines", "Each thread folds one line along the axis, in f64."),
      .in_tiles = project_in_tiles,
  };
}

Operation project_numbers() {
  return volume::on_stacks_of_numbers(project(), {DType::i32, DType::f32, DType::f64});
}

}  // namespace warplight::ops
