#include "compute/core/operation/tiled_call.hpp"
#include "compute/ops/volume/axes/axes.hpp"

namespace warplight::ops {
namespace volume {
namespace {

using enum Dimension;

Dimension growing_axis(const Request& request) {
  return std::array{c, z, t}.at(request.arguments().integer("axis"));
}

Facts facts_of_both(const Layout& first, const Layout& second) {
  const bool are_pictures = first.facts.role == Role::picture && second.facts.role == Role::picture;
  std::vector<std::string> names;
  for (const Layout* image : {&first, &second}) {
    const Names& own = image->facts.channel_names;
    for (int i = 0; i < image->shape.channels; ++i)
      names.push_back(own ? own->at(i) : fmt::format("channel_{}", names.size()));
  }
  return {.role = are_pictures ? Role::picture : Role::measurement,
          .channel_names = std::make_shared<const std::vector<std::string>>(std::move(names))};
}

Layout stacked_layout(const Request& request) {
  const Dimension axis = growing_axis(request);
  const Shape& first = request.shape();
  const Shape& second = request.shape(1);
  for (const Dimension other : {t, z, y, x, c}) {
    if (other != axis && first.extent(other) != second.extent(other)) {
      throw Error("a {} and a {} differ along {}; make them alike with a pick, crop or resize step",
                  describe(first), describe(second), "TZYXC"[static_cast<int>(other)]);
    }
  }
  if (first.dtype != second.dtype)
    throw Error("the inputs are {} and {}; add a convert step for one of them",
                name_of(first.dtype), name_of(second.dtype));
  if (axis != c) {
    Layout layout{first.stacked(first.times + (axis == t ? second.times : 0),
                                first.planes + (axis == z ? second.planes : 0)),
                  request.facts()};
    if (layout.facts.role != request.facts(1).role) layout.facts.role = Role::measurement;
    if (request.facts(1).alpha == Alpha::straight) layout.facts.alpha = Alpha::straight;
    return layout;
  }
  if (first.kind != Kind::image)
    throw Error("only images have channels; add a convert step for each input");
  return {Shape::image(first.dtype, first.cols, first.rows, first.channels + second.channels)
              .stacked_like(first),
          facts_of_both(request.layout(), request.layout(1))};
}

/// Where an input lies in the result.
Tile place_of(const Request& request, int input) {
  const Dimension axis = growing_axis(request);
  const int start = input * request.shape().extent(axis);
  Tile place = whole_of(request.shape(input));
  place.times.first = axis == t ? start : 0;
  place.planes.first = axis == z ? start : 0;
  return place;
}

int first_channel_of(const Request& request, int input) {
  return growing_axis(request) == c ? input * request.shape().channels : 0;
}

void run_stack(Call& call) {
  for (int input = 0; input < 2; ++input) {
    copy_part(call, call.in(input), place_of(call, input), {0, call.shape(input).channels},
              call.out(), whole_of(call.result_data().shape), first_channel_of(call, input));
  }
}

Value stack_in_tiles(TiledCall& whole) {
  const Layout layout = stacked_layout(whole);
  return whole.deferred(
      layout, [shape = layout.shape, request = static_cast<const Request&>(whole)](
                  const Tile& tile, const TiledCall::RunOnTile& run) {
        Storage result;
        for (int input = 0; input < 2; ++input) {
          const Tile place = place_of(request, input);
          const std::optional<Tile> part = overlap_of(place, tile);
          if (!part) continue;
          std::array<Tile, 2> read{};  // One row of the other input.
          read.at(input) = {{part->times.first - place.times.first, part->times.count},
                            {part->planes.first - place.planes.first, part->planes.count},
                            part->rows};
          run(read, [&](Call& call) {
            if (result.arrays.empty()) result = call.temporary(shape_of_tile(shape, tile));
            copy_part(call, call.in(input), *part, {0, call.shape(input).channels}, result.view(),
                      tile, first_channel_of(request, input));
          });
        }
        return result;
      });
}

void stack_exactly(Call& call) {
  set_each_position(call.result_data(), [&, axis = growing_axis(call)](Position at) {
    int& along = at.at(static_cast<int>(axis));
    const int input = along < call.shape().extent(axis) ? 0 : 1;
    along -= input * call.shape().extent(axis);
    return sample_of(call.input_data(input), at);
  });
}

}  // namespace
}  // namespace volume

Operation stack() {
  using namespace volume;
  return {
      .name = "stack",
      .title = "Stack two images",
      .summary =
          "Puts with= after the input, as more channels, planes or times. They must be alike in "
          "type, "
          "and along the other axes.",
      .inputs = {stack_input(), stack_input()},
      .effects = each_pixel(Numbers::stated),
      .parameters = {choice("axis", {"c", "z", "t"}).help("The axis that grows.")},
      .layout = stacked_layout,
      .reference = stack_exactly,
      .tolerance = kExact,
      .cases = stack_cases({"axis=c", "axis=z", "axis=t"}, 2),
      .variants = cpu_and_gpu(run_stack, "Copies rows on all cores.", "copy",
                              "Copies within the GPU's memory."),
      .in_tiles = stack_in_tiles,
  };
}

Operation stack_numbers() {
  return volume::on_stacks_of_numbers(
      stack(), {DType::i32, DType::f32, DType::f64, DType::c64, DType::c128});
}

}  // namespace warplight::ops
