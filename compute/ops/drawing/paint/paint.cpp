#include <numeric>

#include "compute/core/operation/tiled_call.hpp"
#include "compute/ops/drawing/drawing.hpp"
#include "compute/ops/drawing/paint/kernels.hpp"
#include "compute/ops/volume/axes/axes.hpp"

namespace warplight::ops {
namespace {

constexpr int kWhite = 255;

/// The spans of all the marks, row by row.
struct Canvas {
  std::vector<PaintedSpan> spans;
  std::vector<int> starts;
  bool misses_all = false;  ///< There are marks, but none of them for this image.
};

Layout painted_layout(const Request& request) {
  const bool is_mask = request.arguments().boolean("mask");
  int most = 0;
  for (const Mark& mark : parse_marks(request.arguments().text(kMarksKey))) {
    if (!mark.has_value())
      throw UsageError("{} acts on objects, so it belongs in a correct step", name_of(mark.form));
    most = std::max(most, mark.value);
  }
  Layout layout = stack_of_labels(request, is_mask || most <= kWhite ? DType::u8 : DType::i32);
  if (is_mask) layout.facts.role = Role::mask;
  return layout;
}

Canvas canvas_of(const Request& request) {
  const Shape& shape = request.shape();
  const bool is_mask = request.arguments().boolean("mask");
  int dropped = 0;
  const Marks marks = own_marks(request, &dropped);
  std::vector<std::vector<RowSpan>> covered(marks.size());
  for_each_band(static_cast<int>(marks.size()), 1e4, [&](int first, int end) {
    for (int i = first; i < end; ++i) covered[i] = spans_of(marks[i], shape.cols, shape.rows);
  });
  Canvas canvas{.starts = std::vector<int>(shape.rows + 2),
                .misses_all = marks.empty() && dropped > 0};
  for (const std::vector<RowSpan>& spans : covered) {
    for (const RowSpan& span : spans) ++canvas.starts[span.y + 2];
  }
  std::partial_sum(canvas.starts.begin(), canvas.starts.end(), canvas.starts.begin());
  canvas.spans.resize(canvas.starts.back());
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const Mark& mark = marks[i];
    for (const RowSpan& span : covered[i]) {
      canvas.spans[canvas.starts[span.y + 1]++] = {span.first, span.end,
                                                   is_mask && mark.value > 0 ? kWhite : mark.value,
                                                   mark.ground.time, mark.ground.plane};
    }
  }
  return canvas;
}

void paint_tile(Call& call, const Canvas& canvas, const Tile& tile, const View& out) {
  const Dispatcher dispatcher(call);
  const Array<PaintedSpan> spans = dispatcher.upload(canvas.spans);
  const Array<int> starts = dispatcher.upload(canvas.starts);
  dispatcher.fill(out.data, out.height * out.stride);
  dispatcher.each({"paint"}, out.height, PaintRow{spans.data(), starts.data(), tile, out}, 200);
  if (canvas.misses_all) call.note("its marks were all drawn on other files or planes");
}

Value paint_in_tiles(TiledCall& whole) {
  const Layout layout = painted_layout(whole);
  return whole.deferred(layout, [shape = layout.shape, canvas = canvas_of(whole)](
                                    const Tile& tile, const TiledCall::RunOnTile& run) {
    Storage part;
    run(tile, [&](Call& call) {
      part = call.temporary(shape_of_tile(shape, tile));
      paint_tile(call, canvas, tile, part.view());
    });
    return part;
  });
}

}  // namespace

Operation paint() {
  const std::vector<std::string> settings = {
      "marks=brush 1 2.5 3 3 30 7 9 40;ellipse 2 20 20 35 24 18 28;brush 0 1 0 0 40 40",
      "mask=true,marks=plane 1;polygon 7 0 0 200 5 3 30;time 2;plane all;brush 3 4 5 5",
      "marks=polygon 300 -5 -5 9 2 4 9"};
  return {
      .name = "paint",
      .title = "Paint",
      .summary =
          "Makes labels of the image's size that are 0 but for what is drawn: strokes of a brush, "
          "polygons and ellipses, each with its number.",
      .inputs = {grid_input().taking(Unit::stack)},
      .effects = each_pixel(Numbers::described),
      .parameters =
          {marks_parameter("What is drawn."),
           boolean("mask", false).help("Gives a mask, which is white under every number but 0.")},
      .layout = painted_layout,
      .tolerance = kExact,
      .cases = image_cases(settings) + volume::stack_cases(settings),
      .variants = cpu_and_gpu(
          [](Call& call) { paint_tile(call, canvas_of(call), whole_of(call.shape()), call.out()); },
          "All cores turn marks into stretches of rows, and fill those.", "rows",
          "The host turns marks into stretches of rows, and a thread fills those of each row."),
      .in_tiles = paint_in_tiles,
  };
}

}  // namespace warplight::ops
