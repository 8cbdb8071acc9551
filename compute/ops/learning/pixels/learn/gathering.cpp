#include "compute/ops/learning/pixels/learn/gathering.hpp"

#include "compute/ops/drawing/drawing.hpp"
#include "compute/ops/learning/pixels/learn/kernels.hpp"
#include "compute/ops/measure/measurement.hpp"
#include "compute/ops/table/tables.hpp"

namespace warplight::ops {
namespace {

/// More would slow every stroke down, and teach next to nothing.
constexpr int kMostOfClass = 100'000;

/// In raster order. Their `pixel` counts through the whole image.
std::vector<Example> painted_pixels(const Dispatcher& dispatcher, int first_row) {
  const ConstView strokes = dispatcher.call().in(1);
  const Array<int> painted = indices_where(dispatcher, moving("find the strokes", strokes.bytes()),
                                           static_cast<int>(strokes.samples()), IsPainted{strokes});
  const Array<float> read = dispatcher.array<float>(painted.size());
  dispatcher.each({"find the strokes"}, painted.count(),
                  ReadClass{strokes, painted.data(), read.data()});
  const std::vector<int> pixels = dispatcher.download(painted);
  const std::vector<float> classes = dispatcher.download(read);
  std::array<std::int64_t, 256> all{};
  for (const float number : classes) {
    if (!(number >= 1 && number <= 255) || number != std::floor(number))
      throw Error("strokes are whole numbers from 1 to 255, and 0 where there is none; one is {}",
                  number);
    ++all[static_cast<int>(number)];
  }
  std::array<std::int64_t, 256> due{};
  std::vector<Example> chosen;
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const auto number = static_cast<int>(classes[i]);
    due[number] += lesser<std::int64_t>(all[number], kMostOfClass);
    if (due[number] < all[number]) continue;
    due[number] -= all[number];
    chosen.push_back({pixels[i], first_row + static_cast<int>(chosen.size()), classes[i]});
  }
  return chosen;
}

/// Those that lie in a tile, with its own pixels.
std::vector<Example> examples_in(const FeaturePlanes& tile, std::span<const Example> all) {
  std::vector<Example> own;
  for (int top = 0; top < tile.rows; top += tile.slab.rows) {
    const int first = tile.slab.row_of(top) * tile.width;
    for (auto one = std::ranges::lower_bound(all, first, {}, &Example::pixel);
         one != all.end() && one->pixel - first < tile.slab.rows * tile.width; ++one)
      own.push_back({one->pixel - first + top * tile.width, one->row, one->label});
  }
  return own;
}

}  // namespace

std::vector<Port> example_ports() {
  Port more = optional(table_input()).taking(Unit::stack);
  more.name = "with.more";
  return {any_channels(image_input()).taking(Unit::stack),
          under_first(optional(grid_input())).taking(Unit::stack), more};
}

void require_fitting_examples(const Request& request) {
  if (!request.has_input(1))
    throw UsageError("it needs strokes: paint some, or name an image of them in with=");
  require_numbers_under(request, 1, "strokes");
  require_numbered_pixels(request.shape(1));
  const FeatureBank bank = bank_for(request);
  if (!request.has_input(2)) return;
  const std::shared_ptr<const Model>& earlier = request.facts(2).model;
  if (!earlier || !earlier->bank || earlier->is_trained())
    throw Error("with.more= must be the result of an examples step");
  require_alike(*earlier->bank, bank, "the other strokes lie on");
  if (earlier->bank->scales != bank.scales)
    throw Error("the other examples have other scales; give both steps the same largest");
}

void gather_examples(Call& call, const std::function<Storage(const Layout&)>& allocate) {
  const Dispatcher dispatcher(call);
  const FeatureBank bank = bank_for(call);
  const int earlier = call.has_input(2) ? call.shape(2).rows : 0;
  const std::vector<Example> painted = painted_pixels(dispatcher, earlier);
  Columns columns;
  for (std::string& name : feature_names(bank)) columns.push_back({std::move(name)});
  columns.push_back({"class"});
  const int last = bank.features();
  Layout layout = table_layout(earlier + std::ssize(painted), std::move(columns),
                               PlotHint{.colour = last, .shows_classes = true});
  layout.facts.model = std::make_shared<const Model>(Model{.bank = bank});
  const Storage storage = allocate(layout);
  const Cells table = cells_of(storage.view());
  if (earlier > 0)
    dispatcher.copy(table.data, call.in(2).data, static_cast<std::size_t>(call.in(2).bytes()));
  std::vector<Example> own;
  visit_features(
      call, bank,
      [&](const FeaturePlanes& tile) {
        const Array<Example> placed = dispatcher.upload(own);
        dispatcher.cells(moving("copy examples", 12.0 * placed.count() * table.columns),
                         placed.count(), table.columns, CopyExample{tile, placed.data(), table});
      },
      [&](const FeaturePlanes& tile) { return !(own = examples_in(tile, painted)).empty(); });
}

TestCases stroke_cases(const std::vector<std::string>& settings) {
  const auto make = [](const Shape& shape) {
    const auto class_at = [](int x, int y) { return 1 + (x / 11 + y / 13) % 3; };
    const Storage image = Storage::allocate(shape);
    set_each_sample(image.view(), [&](int x, int y, int c) {
      const double noise = hashed_fraction(c, y * 4099 + x);
      return full_scale(shape.dtype) * (0.2 * class_at(x, y % shape.rows) + 0.3 * noise);
    });
    const Storage strokes =
        Storage::allocate(Shape::image(DType::u8, shape.cols, shape.rows, 1).stacked_like(shape));
    set_each_sample(strokes.view(), [&](int x, int y, int) {
      return (x + 2 * y) % 5 == 0 ? 1.0 * class_at(x, y % shape.rows) : 0;
    });
    return std::vector{Value(image), Value(strokes, {.role = Role::labels})};
  };
  return each_with_each(settings,
                        {Shape::image(DType::u8, 67, 45, 1), Shape::image(DType::f32, 70, 33, 3),
                         Shape::image(DType::u16, 35, 27, 1).stacked(2, 3)},
                        make);
}

}  // namespace warplight::ops
