// What steps do to the facts of a value.

#include <set>

#include "compute/core/facts/column.hpp"
#include "compute/core/facts/look.hpp"
#include "compute/core/value/noise.hpp"
#include "tests/compute/ops/laws/laws.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/tables.hpp"

namespace warplight::testing {
namespace {

std::set<double> numbers_in(const Value& value) {
  std::set<double> numbers;
  for (const auto& row : rows_of(value)) numbers.insert(row.begin(), row.end());
  return numbers;
}

Value calibrated() {
  return noise_of(Shape::image(DType::u16, 40, 20, 1), 1,
                  {.placement = {.spacing = PixelSpacing{0.5, 2, 1, "um"}},
                   .look = std::make_shared<Look>(
                       Look{.palette = {{0, 0, 0}, {0, 0, 255}}, .range = {{0, 900}}})});
}

TEST(Effects, AreDeclaredByEveryOperationThatGivesAnImageForAnImage) {
  const Value image = noise_of(Shape::image(DType::u8, 32, 32, 1), 1);
  int declared = 0;
  for (const std::string& name :
       names_of_operations([](const Port& input) { return input.kind == Kind::image; })) {
    const Value result = result_or_refusal(image, {name});
    // A spectrum's pixels are frequencies, and a rendering's are rays: they lie nowhere.
    if (!result || result.shape().kind != Kind::image || name == "spectrum" || name == "raycast")
      continue;
    EXPECT_EQ(result.facts().placement.source, image.id()) << name;
    ++declared;
  }
  EXPECT_GT(declared, 35);
}

TEST(Labels, SurviveEveryStepThatMovesOrPicksPixels) {
  // f32 holds neither of the two large ones.
  const std::vector<double> ids = {0, 3, 16'777'217, 1'900'000'001};
  const Value labels =
      filled(Shape::matrix(DType::i32, 24, 40),
             [&](int x, int y, int) { return ids[(x / 8 + y / 8) % 4]; }, {.role = Role::labels});
  int steps = 0;
  for (const std::string& name : ops::catalog().names()) {
    const Operation& operation = *ops::catalog().find(name);
    if (operation.effects.numbers != Effects::Numbers::picked) continue;
    for (const std::string& spec : in_each_variant(operation, "")) {
      const Value result = result_or_refusal(labels, with_series_for(operation, spec));
      if (!result && !spec.ends_with("=cpu")) continue;  // It is for another filter or radius.
      ASSERT_TRUE(result) << spec;
      EXPECT_TRUE(result.facts().is_labels()) << spec;
      EXPECT_EQ(result.shape().dtype, DType::i32) << spec;
      EXPECT_THAT(numbers_in(result), IsSubsetOf(ids)) << spec;
      EXPECT_GE(numbers_in(result).size(), 3) << spec;
      ++steps;
    }
  }
  EXPECT_GE(steps, 17);
}

TEST(Labels, KeepAnyNumbersInRegions) {
  const Value labels = matrix_of({{-4, 0, 2'000'000'000, 2'000'000'000, 9}}, DType::i32);
  const Value table = result_of(labels, {"regions"});
  EXPECT_THAT(column_in(table, "label"), ElementsAre(-4, 9, 2e9));
  EXPECT_THAT(column_in(table, "area"), ElementsAre(1, 1, 2));
  EXPECT_THAT(error_from([] {
                result_of(matrix_of({{1, 5e9}}), {"count"});
              }),
              HasSubstr("binary=true"));
}

TEST(Labels, KeepTheirNumbersInAnotherType) {
  const Value labels = result_of(matrix_of({{1, 2, 0, 3}}), {"label"});
  for (const char* spec : {"convert:dtype=u8", "convert:dtype=u16", "convert:dtype=f32"})
    EXPECT_EQ(rows_of(result_of(labels, {spec, "convert:dtype=u16"})), (Rows{{1, 2, 0, 3}}))
        << spec;
  const Value many = matrix_of({{1, 300}}, DType::i32).with_facts({.role = Role::labels});
  EXPECT_THAT(error_from([&] { result_of(many, {"convert:dtype=u8"}); }),
              HasSubstr("u8 cannot hold labels"));
}

TEST(Labels, HaveTheirHolesFilledAndTheirGapsKept) {
  const Value labels = matrix_of({{5, 5, 5, 5, 8}, {5, 0, 5, 0, 8}, {5, 5, 5, 8, 8}}, DType::i32);
  const Value result = result_of(labels, {"fill_holes"});
  EXPECT_THAT(rows_of(result)[1], ElementsAre(5, 5, 5, 0, 8));
  EXPECT_TRUE(result.facts().is_labels());
  EXPECT_THAT(numbers_in(result_of(labels, {"fill_holes:binary=true"})), ElementsAre(255));
}

TEST(Objects, AreNotMadeOfShadesOrOfMissingData) {
  const Value spots = filled(Shape::image(DType::u8, 40, 16, 1), [](int x, int y, int) {
    return x % 20 / 5 == 1 && y / 5 == 1 ? 255 : 0;
  });
  for (const char* shading : {"gaussian:sigma=1", "resize:scale=1.7,filter=bilinear", "distance"})
    EXPECT_EQ(rows_of(result_of(spots, {shading, "count"})), Rows{{2}}) << shading;
  EXPECT_EQ(rows_of(result_of(matrix_of({{1, NAN, 1}}), {"count"})), Rows{{2}});
  EXPECT_EQ(rows_of(result_of(matrix_of({{1, 0.5, 2}}), {"count"})), Rows{{1}});
}

TEST(Masks, StayMasksUnlessAskedToBlend) {
  EXPECT_THAT(
      numbers_in(result_of(calibrated(), {"threshold", "resize:scale=1.3", "rotate", "invert"})),
      ElementsAre(0, 255));
  const Value smooth = result_of(calibrated(), {"threshold", "resize:scale=1.3,blend_masks=true"});
  EXPECT_GT(numbers_in(smooth).size(), 2);
  EXPECT_EQ(smooth.facts().role, Role::picture);
}

TEST(Placement, FollowsTheGeometry) {
  const Placement placement = result_of(calibrated(), {"crop:x=10,y=4", "gaussian",
                                                       "resize:scale=0.5", "rotate:degrees=90"})
                                  .facts()
                                  .placement;
  EXPECT_EQ(placement.spacing, (PixelSpacing{4, 1, 1, "um"}));
  // The top left corner was the top right one, and going right is going down.
  EXPECT_EQ(placement.to_file, (AffineMap{0, -2, 40, 2, 0, 4}));
  EXPECT_FALSE(result_of(calibrated(), {"rotate:degrees=30"}).facts().placement.spacing);
  EXPECT_FALSE(result_of(calibrated(), {"swirl"}).facts().placement.to_file);
  EXPECT_FALSE(result_of(calibrated(), {"spectrum"}).facts().placement.spacing);
}

TEST(Placement, GivesAreasInItsUnit) {
  const Value table =
      result_of(calibrated(), {"threshold:value=-1", "label", "resize:scale=2", "regions"});
  EXPECT_THAT(column_in(table, "area"), ElementsAre(3200));
  EXPECT_THAT(column_in(table, "area_um2"), ElementsAre(DoubleEq(800)));
}

TEST(Regions, MeasureNothingWhereTheInputNoLongerLies) {
  const engine::Outcome outcome = outcome_of(
      calibrated(), {"flip", "fft", "ifft", "abs", "threshold", "regions:measures=basic"});
  EXPECT_EQ(outcome.result.shape().cols, 4);
  EXPECT_THAT(outcome.report.steps.back().findings.notes, ElementsAre(HasSubstr("with=")));
}

TEST(Regions, MoveAnotherChannelsFileAsTheirOwn) {
  const Value other = filled(calibrated().shape(), [](int x, int, int) { return x; });
  const Value table =
      result_of(calibrated(), {"crop:x=30,width=5", "threshold:value=-1", "regions:with=other"},
                {{"other", other}});
  EXPECT_THAT(column_in(table, "mean_intensity"), ElementsAre(32));
}

TEST(Compare, MeasuresWhatARoundTripLoses) {
  EXPECT_GT(column_in(result_of(calibrated(), {"resize:scale=0.5", "resize:scale=2", "compare"}),
                      "rmse")[0],
            0.1);
  EXPECT_EQ(column_in(result_of(calibrated(), {"flip", "crop", "compare"}), "rmse")[0], 0);
}

TEST(Looks, LastAsLongAsTheNumbersMeanTheSame) {
  EXPECT_EQ(*result_of(calibrated(), {"flip", "gaussian"}).facts().look,
            *calibrated().facts().look);
  const Look toned = *result_of(calibrated(), {"gamma"}).facts().look;
  EXPECT_FALSE(toned.range);
  EXPECT_EQ(toned.palette.size(), 2);
  EXPECT_EQ(result_of(calibrated(), {"threshold"}).facts().look, nullptr);
}

TEST(Rotate, OffersThreeCanvases) {
  const Value white =
      filled(Shape::image(DType::u8, 200, 100, 1), [](int, int, int) { return 255; });
  const auto size_of_turned = [&](const std::string& settings) {
    return size_text(result_of(white, {"rotate:" + settings}).shape());
  };
  EXPECT_EQ(size_of_turned("degrees=30"), "200×100");
  EXPECT_EQ(size_of_turned("degrees=-270"), "100×200");
  EXPECT_EQ(size_of_turned("degrees=90,size=keep"), "200×100");
  EXPECT_EQ(size_of_turned("degrees=30,size=fit"), "224×187");
  EXPECT_EQ(size_of_turned("degrees=30,size=inside"), "100×57");
  for (int degrees = -177; degrees <= 180; degrees += 3) {
    EXPECT_THAT(
        numbers_in(result_of(white, {fmt::format("rotate:degrees={},size=inside", degrees)})),
        ElementsAre(255))
        << degrees;
  }
}

TEST(Rotate, KeepsTheColoursUnderTransparencyAtAQuarterTurn) {
  const Value image =
      filled(Shape::image(DType::u8, 2, 1, 2),
             [](int x, int, int c) { return c == 0 ? 77 + x : x; }, {.alpha = Alpha::straight});
  EXPECT_EQ(rows_of(result_of(image, {"rotate:degrees=90"})), (Rows{{78, 1}, {77, 0}}));
}

Value named_channels(int count) {
  auto names = std::make_shared<std::vector<std::string>>();
  for (int c = 0; c < count; ++c) names->push_back(fmt::format("dye{}", c));
  return noise_of(Shape::image(DType::u16, 21, 13, count), 1, {.channel_names = names});
}

TEST(Channels, AreNeverMixedHoweverMany) {
  for (const int count : {2, 7}) {
    for (const char* spec :
         {"gaussian", "median", "resize", "sobel", "bilateral", "equalize", "add:with=@input"}) {
      const Value whole = result_of(named_channels(count), {spec});
      EXPECT_EQ(*whole.facts().channel_names, *named_channels(count).facts().channel_names);
      for (int c = 0; c < count; ++c) {
        const std::string pick = fmt::format("channel:index={}", c);
        const Value alone = result_of(result_of(named_channels(count), {pick}), {spec});
        // Kernels for different numbers of channels may round differently.
        EXPECT_LE(difference_between(result_of(whole, {pick}), alone).largest, 1) << spec;
      }
    }
  }
  EXPECT_THAT(error_from([] { result_of(named_channels(7), {"threshold"}); }),
              HasSubstr("add a channel step"));
}

TEST(Channels, AreAllMeasuredUnderTheirNames) {
  const Value image = filled(
      named_channels(9).shape(), [](int, int, int c) { return 10 * c + 1; },
      named_channels(9).facts());
  const Value table = result_of(image, {"flip", "channel", "threshold:value=0", "regions"});
  for (int c = 0; c < 9; ++c)
    EXPECT_THAT(column_in(table, fmt::format("mean_intensity_dye{}", c)), ElementsAre(10 * c + 1));
}

TEST(Channels, StayColoursInWhatIsMeasuredOfThem) {
  const Value table =
      result_of(noise_of(Shape::image(DType::u8, 9, 9, 3), 1), {"sobel", "histogram"});
  EXPECT_EQ(table.facts().columns->at(2).name, "green");
}

TEST(Axes, KeepPlanesAndTimesApart) {
  const Shape shape = Shape::image(DType::u8, 5, 4, 3).stacked(2, 3);
  EXPECT_EQ(shape.axes(), "TZYXC");
  EXPECT_THAT(shape.extents(), ElementsAre(2, 3, 4, 5, 3));
  const Value series = filled(shape, [](int, int y, int c) { return y / 4 * 40 + c; });
  const Value blurred = result_of(series, {"gaussian:sigma=5,planes=true"});
  EXPECT_EQ(blurred.shape(), shape);
  EXPECT_EQ(rows_of(blurred), rows_of(series));
}

}  // namespace
}  // namespace warplight::testing
