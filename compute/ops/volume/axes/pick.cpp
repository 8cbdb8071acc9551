#include <charconv>

#include "compute/core/facts/clip.hpp"
#include "compute/core/operation/tiled_call.hpp"
#include "compute/core/text/text.hpp"
#include "compute/ops/volume/axes/axes.hpp"

namespace warplight::ops {
namespace volume {
namespace {

Span span_for(const Request& request, const char* key, const char* noun, int size) {
  const std::string& text = request.arguments().text(key);
  if (text.empty()) return {0, size};
  const char* const end = text.data() + text.size();
  int first = -1;
  int last = -1;
  const char* rest = std::from_chars(text.data(), end, first).ptr;
  if (rest != end && *rest == '-') {
    rest = std::from_chars(rest + 1, end, last).ptr;
  } else {
    last = first;
  }
  if (rest != end || first < 0 || last < first)
    throw UsageError("{} must be N or A-B, counting from 0, not \"{}\"", key, text);
  if (last >= size)
    throw Error("{}={} is past the end: the {} of a {} go from 0 to {}", key, text, noun,
                describe(request.shape()), size - 1);
  return {first, last - first + 1};
}

Span channels_for(const Request& request) {
  const std::string& text = request.arguments().text("c");
  const Names& names = request.facts().channel_names;
  if (!names || text.find_first_not_of("0123456789-") == std::string::npos)
    return span_for(request, "c", "channels", request.shape().channels);
  const auto is_it = [wanted = lower_case(text)](const std::string& name) {
    return lower_case(name) == wanted;
  };
  if (const auto count = std::ranges::count_if(*names, is_it); count != 1) {
    throw Error("{} channel is called \"{}\"; give its position from 0, as they are {}",
                count == 0 ? "no" : "more than one", text, list_text(*names, "and"));
  }
  return {static_cast<int>(std::ranges::find_if(*names, is_it) - names->begin()), 1};
}

struct Choice {
  Tile tile;
  Span channels;
};

Choice choice_of(const Request& request) {
  const Shape& shape = request.shape();
  return {{span_for(request, "t", "times", shape.times),
           span_for(request, "z", "planes", shape.planes),
           {0, shape.rows}},
          channels_for(request)};
}

Layout picked_layout(const Request& request) {
  const auto [tile, channels] = choice_of(request);
  Layout layout{shape_of_tile(request.shape(), tile),
                facts_of_channels(request.layout(), channels)};
  layout.shape.channels = channels.count;
  if (is_clip(request.shape(), request.facts()))
    layout.facts.clip = layout.facts.clip->part(tile.times);
  return layout;
}

void run_pick(Call& call) {
  const auto [tile, channels] = choice_of(call);
  copy_part(call, call.in(), whole_of(call.shape()), channels, call.out(), tile, 0);
}

void pick_exactly(Call& call) {
  set_each_position(call.result_data(), [&, choice = choice_of(call)](const Position& at) {
    return sample_of(call.input_data(),
                     {at[0] + choice.tile.times.first, at[1] + choice.tile.planes.first, at[2],
                      at[3], at[4] + choice.channels.first});
  });
}

Value pick_in_tiles(TiledCall& whole) {
  const Layout layout = picked_layout(whole);
  return whole.deferred(layout, [shape = layout.shape, choice = choice_of(whole)](
                                    Tile tile, const TiledCall::RunOnTile& run) {
    tile.times.first += choice.tile.times.first;
    tile.planes.first += choice.tile.planes.first;
    Storage part;
    run(tile, [&](Call& call) {
      part = call.temporary(shape_of_tile(shape, tile));
      copy_part(call, call.in(), tile, choice.channels, part.view(), tile, 0);
    });
    return part;
  });
}

}  // namespace
}  // namespace volume

Operation pick() {
  using namespace volume;
  return {
      .name = "pick",
      .title = "Pick from a stack",
      .summary =
          "Keeps some times, planes or channels of a stack. Each is one position from 0, a range "
          "A-B "
          "that includes B, or empty for all.",
      .inputs = {stack_input()},
      .effects = moves_pixels([](const Request& request) {
        return Movement{AffineMap{.z0 = 1.0 * choice_of(request).tile.planes.first}, false, "c"};
      }),
      .parameters = {text("t").help("The times."), text("z").help("The planes."),
                     text("c").help("The channels, or the name of one.")},
      .layout = picked_layout,
      .bytes = [](const Request& request) { return 2 * picked_layout(request).shape.bytes(); },
      .reference = pick_exactly,
      .tolerance = kExact,
      .cases = stack_cases({"", "t=3", "z=1-3", "t=1-2,z=4,c=1", "c=1-2"}),
      .variants = cpu_and_gpu(run_pick, "Copies rows on all cores.", "copy",
                              "Copies within the GPU's memory."),
      .in_tiles = pick_in_tiles,
  };
}

Operation pick_numbers() {
  return volume::on_stacks_of_numbers(
      pick(), {DType::i32, DType::f32, DType::f64, DType::c64, DType::c128});
}

}  // namespace warplight::ops
