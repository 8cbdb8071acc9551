#include "compute/core/facts/column.hpp"
#include "compute/core/value/statistics.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/nuclei.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

Rows measured(const Value& input, const std::vector<std::string>& specs,
              const NamedValues& others = {}) {
  return rows_of(result_of(input, specs, others));
}

std::vector<std::string> column_names(const Value& table) {
  std::vector<std::string> names;
  for (const Column& column : *table.facts().columns) names.push_back(column.name);
  return names;
}

Value shapes_mask() {
  return matrix_of({{0, 0, 0, 0, 7, 0},  //
                    {3, 0, 0, 7, 0, 0},
                    {0, 0, 0, 0, 0, 0},
                    {0, 1, 2, 0, 1, 0},
                    {0, 0, 0, 0, 0, 0}})
      .with_facts({.role = Role::mask});
}

TEST(Label, NumbersObjectsByTheirFirstPixels) {
  const engine::Outcome outcome = outcome_of(shapes_mask(), {"label"});
  EXPECT_EQ(rows_of(outcome.result), (Rows{{0, 0, 0, 0, 1, 0},
                                           {2, 0, 0, 1, 0, 0},
                                           {0, 0, 0, 0, 0, 0},
                                           {0, 3, 3, 0, 4, 0},
                                           {0, 0, 0, 0, 0, 0}}));
  EXPECT_TRUE(outcome.result.facts().is_labels());
  EXPECT_EQ(figure_of(outcome, "objects"), 4);
  EXPECT_THAT(measured(shapes_mask(), {"label:connectivity=4"})[1], ElementsAre(2, 0, 0, 3, 0, 0));
}

TEST(Label, DropsSmallObjectsAndThoseAtTheEdge) {
  EXPECT_THAT(measured(shapes_mask(), {"label:min_area=2"})[3], ElementsAre(0, 2, 2, 0, 0, 0));
  EXPECT_THAT(measured(shapes_mask(), {"label:clear_border=true"})[3],
              ElementsAre(0, 1, 1, 0, 2, 0));
}

TEST(Label, KeepsTouchingLabelsApart) {
  EXPECT_EQ(measured(matrix_of({{5, 5, 2, 0, 5}}, DType::i32), {"label"}), (Rows{{1, 1, 2, 0, 3}}));
}

TEST(Label, RefusesColour) {
  const Value colour = filled(Shape::image(DType::u8, 2, 2, 3), [](int, int, int) { return 1; });
  EXPECT_THAT(error_from([&] { result_of(colour, {"label"}); }), HasSubstr("add a threshold"));
}

TEST(Distance, IsTheLeastOverAllZeros) {
  const auto is_zero = [](int x, int y) { return (x * x * 31 + y * 17 + x * y) % 389 == 5; };
  const Value mask =
      filled(Shape::image(DType::u8, 70, 50, 1), [&](int x, int y, int) { return !is_zero(x, y); });
  Rows expected(50, std::vector<double>(70, 1e9));
  for (int zero = 0; zero < 70 * 50; ++zero) {
    for (int pixel = 0; is_zero(zero % 70, zero / 70) && pixel < 70 * 50; ++pixel) {
      double& least = expected[pixel / 70][pixel % 70];
      const int rows_apart = pixel / 70 - zero / 70;
      least = std::min(least, std::hypot(pixel % 70 - zero % 70, rows_apart));
    }
  }
  const Rows found = measured(mask, {"distance"});
  for (int y = 0; y < 50; ++y) EXPECT_THAT(found[y], Pointwise(DoubleNear(1e-5), expected[y]));
}

TEST(Distance, IsInfiniteWithNoBackground) {
  EXPECT_THAT(measured(matrix_of({{1, 1}, {1, 1}}), {"distance"}), Each(Each(INFINITY)));
}

TEST(Watershed, CutsTwoDiscsAtTheirNeckAndKeepsSpecks) {
  const Value mask = filled(Shape::image(DType::u8, 60, 31, 1), [](int x, int y, int) {
    return std::hypot(std::abs(x - 29.5) - 10.5, y - 15) < 12 || (x == 4 && y == 27);
  });
  const Rows regions = measured(mask, {"watershed", "regions:measures=basic"});
  ASSERT_EQ(regions.size(), 3U);
  EXPECT_EQ(regions[0][1], regions[1][1]);
  EXPECT_NEAR(regions[0][2] + regions[1][2], 59, 1e-9);
  EXPECT_THAT(regions[2], ElementsAre(3, 1, 4, 27, 1));
}

TEST(Watershed, CountsNucleiAsScikitImageDoes) {
  // The sums are those of the images that scikit-image was given.
  const double sums[] = {1910588035, 1860492300, 1944143789};
  for (int seed = 1; seed <= 3; ++seed) {
    const Value nuclei = touching_nuclei(seed);
    EXPECT_NEAR(statistics_of(nuclei.host()).front().sum, sums[seed - 1], 10);
    const Value mask = result_of(nuclei, {"gaussian:sigma=2", "threshold:method=otsu"});
    EXPECT_EQ(measured(mask, {"watershed", "label", "count"})[0][0], nuclei_count(seed));
    EXPECT_EQ(measured(mask, {"count"})[0][0], 35 + seed);
  }
}

TEST(Regions, MeasuresThePipelinesInputUnlessToldOtherwise) {
  const Value table = result_of(shapes_mask(), {"label", "regions:measures=basic"});
  EXPECT_THAT(column_names(table),
              ElementsAre("label", "area", "centroid_x", "centroid_y", "mean_intensity"));
  EXPECT_EQ(rows_of(table),
            (Rows{{1, 2, 3.5, 0.5, 7}, {2, 1, 0, 1, 3}, {3, 2, 1.5, 3, 1.5}, {4, 1, 4, 3, 1}}));

  const Value colour =
      filled(Shape::image(DType::u16, 6, 5, 3), [](int x, int, int c) { return 1000 * c + x; });
  const Value in_colour =
      result_of(shapes_mask(), {"regions:measures=basic,with=colour"}, {{"colour", colour}});
  EXPECT_EQ(column_names(in_colour).back(), "mean_intensity_blue");
  EXPECT_THAT(rows_of(in_colour)[0], ElementsAre(1, 2, 3.5, 0.5, 3.5, 1003.5, 2003.5));
}

TEST(Regions, LeavesOutIntensityWhereTheInputHasAnotherSize) {
  const NamedValues labels = {{"labels", matrix_of({{9, 0, 4, 4}}, DType::i32)}};
  EXPECT_EQ(measured(shapes_mask(), {"regions:measures=basic,in=labels"}, labels),
            (Rows{{4, 2, 2.5, 0}, {9, 1, 0, 0}}));
  EXPECT_EQ(measured(shapes_mask(), {"count:in=labels"}, labels), (Rows{{2}}));
  EXPECT_THAT(error_from([&] { result_of(shapes_mask(), {"regions:with=labels"}, labels); }),
              HasSubstr("name an image of their size"));
}

TEST(Regions, GivesNoRowsForNoObjects) {
  const Value table = result_of(matrix_of({{0, 0}}), {"label", "regions:measures=basic"});
  EXPECT_EQ(table.shape(), Shape::table(0, 5));
  EXPECT_EQ(measured(matrix_of({{0, 0}}), {"label", "count"}), (Rows{{0}}));
}

TEST(Histogram, HasABinForEachByteAndFollowsNumPyElsewhere) {
  const Value bytes =
      filled(Shape::image(DType::u8, 3, 1, 1), [](int x, int, int) { return x == 0 ? 255 : 7; });
  const Rows levels = measured(bytes, {"histogram"});
  EXPECT_THAT(levels[7], ElementsAre(7, 2));
  EXPECT_THAT(levels[255], ElementsAre(255, 1));
  EXPECT_EQ(measured(matrix_of({{-1, 0, 1, NAN, 2.5, 3, INFINITY}}), {"histogram:bins=4"}),
            (Rows{{-1, 1}, {0, 1}, {1, 1}, {2, 2}}));
}

// From skimage.metrics, with channel_axis=2.
TEST(Compare, MatchesScikitImage) {
  const auto level = [](int x, int y, int c) { return (x * 37 + y * 91 + c * 53) % 256; };
  const Shape shape = Shape::image(DType::u8, 11, 9, 3);
  const Value image = filled(shape, level);
  const NamedValues others = {{"b", filled(shape, [&](int x, int y, int c) {
                                 return level(x, y, c) * 3 / 4 + x * y % 23;
                               })}};
  EXPECT_THAT(measured(image, {"compare:with=b,raw=true"}, others)[0],
              Pointwise(DoubleNear(1e-9), {64.0, 31.7602551110, 18.0931239648, 0.9345413329}));
  EXPECT_THAT(
      measured(image, {"compare:with=b"}, others)[0],
      Pointwise(DoubleNear(1e-9), {64.0 / 255, 31.7602551110 / 255, 18.0931239648, 0.9345413329}));
  EXPECT_THAT(measured(image, {"invert", "invert", "compare"})[0],
              ElementsAre(0, 0, INFINITY, DoubleNear(1, 1e-12)));
}

TEST(FillHoles, FillsWhatOnlyADiagonalWouldDrain) {
  EXPECT_EQ(measured(matrix_of({{0, 1, 0, 1}, {1, 0, 1, 0}, {0, 1, 0, 1}}), {"fill_holes"}),
            (Rows{{0, 255, 0, 255}, {255, 255, 255, 0}, {0, 255, 0, 255}}));
}

}  // namespace
}  // namespace warplight::testing
