#include <fstream>

#include <nlohmann/json.hpp>

#include "compute/core/facts/column.hpp"
#include "compute/core/value/statistics.hpp"
#include "compute/io/io.hpp"
#include "compute/io/matrix/sparse.hpp"
#include "tests/support/fixtures.hpp"

namespace warplight::io {
namespace {

using Json = nlohmann::json;

double mean_of_top_left(const ConstView& view, int channel) {
  const int width = divide_up(view.width, 2);
  const int height = divide_up(view.height, 2);
  double sum = 0;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) sum += view.at(x, y, channel);
  }
  return sum / width / height;
}

void check_image(const Loaded& loaded, const Json& expected) {
  const ConstView view = loaded.value.host().view();
  ASSERT_EQ(loaded.value.shape(),
            Shape::image(view.dtype, expected["width"], expected["height"], expected["channels"]));
  EXPECT_EQ(loaded.pages, expected.value("pages", 1));
  const std::vector<ChannelStatistics> statistics = statistics_of(loaded.value.host());
  const double tolerance = expected.value("tolerance", 1e-6);
  for (int c = 0; c < view.channels; ++c) {
    const auto check = [&](double stored, double wanted, double slack = 1) {
      EXPECT_NEAR(stored / full_scale(view.dtype), wanted,
                  slack * tolerance * std::max(1.0, std::abs(wanted)));
    };
    const double pixel_slack = expected.contains("tolerance") ? 4 : 1;
    const Json& probe = expected["probe"];
    check(view.at(probe["x"], probe["y"], c), probe["value"][c], pixel_slack);
    check(statistics[c].least, expected["min"][c], pixel_slack);
    check(statistics[c].most, expected["max"][c], pixel_slack);
    if (statistics[c].most > 1e30) continue;  // The terms cancel, so a sum depends on their order.
    check(statistics[c].mean(), expected["mean"][c]);
    check(mean_of_top_left(view, c), expected["mean_top_left"][c]);
  }
}

double row_weighted_sum(const Value& value) {
  const Value dense = value.shape().kind == Kind::sparse ? dense_from(value) : value;
  const ConstView view = dense.host().view();
  double sum = 0;
  for (int y = 0; y < view.height; ++y) {
    for (int x = 0; x < view.width; ++x) {
      sum += (y + 1) * complex_at(view.row(y), view.dtype, x).real;
    }
  }
  return sum;
}

void check_matrix(const Loaded& loaded, const Json& expected) {
  const Shape& shape = loaded.value.shape();
  ASSERT_EQ(shape.kind, expected["sparse"] ? Kind::sparse : Kind::matrix);
  ASSERT_EQ(shape.rows, expected["rows"]);
  ASSERT_EQ(shape.cols, expected["cols"]);
  EXPECT_EQ(is_complex(shape.dtype), expected["complex"]);
  EXPECT_EQ(shape.entries, expected.value("stored_entries", shape.entries));
  const ChannelStatistics statistics = statistics_of(loaded.value.host())[0];
  const double tolerance = 1e-10 * statistics.norm;
  EXPECT_EQ(statistics.non_zero, expected["nnz"]);
  EXPECT_NEAR(statistics.norm, expected["frobenius"], 1e-7 * statistics.norm);
  EXPECT_NEAR(statistics.sum, expected["sum"], tolerance);
  EXPECT_NEAR(statistics.sum_imaginary, expected.value("sum_imag", 0.0), tolerance);
  EXPECT_NEAR(row_weighted_sum(loaded.value), expected["row_weighted_sum"], tolerance * shape.rows);
}

void check_table(const Loaded& loaded, const Json& expected) {
  ASSERT_EQ(loaded.value.shape(), Shape::table(expected["rows"], expected["cols"]));
  const ConstView view = loaded.value.host().view();
  for (int x = 0; x < view.width; ++x) {
    const Column& column = loaded.value.facts().columns->at(x);
    EXPECT_EQ(column.name, expected["columns"][x].get<std::string>());
    int missing = 0;
    double sum = 0;
    for (int y = 0; y < view.height; ++y) {
      if (std::isnan(view.at(x, y))) {
        ++missing;
      } else {
        sum += view.at(x, y);
      }
    }
    EXPECT_EQ(missing, expected["missing"][x]);
    ASSERT_EQ(column.is_text(), expected["column_mean"][x].is_null());
    if (column.is_text()) continue;
    EXPECT_NEAR(sum / (view.height - missing), expected["column_mean"][x], 1e-5);
  }
}

void check_edges(const Loaded& loaded, const Json& expected) {
  ASSERT_EQ(loaded.value.shape(), Shape::matrix(DType::f64, expected["rows"], expected["cols"]));
  EXPECT_EQ(statistics_of(loaded.value.host())[0].most, expected["max_id"]);
}

void check_all(const std::string& kind, void (*check)(const Loaded&, const Json&)) {
  const auto folder = testing::corpus_folder();
  if (!folder) GTEST_SKIP() << "set WARPLIGHT_CORPUS to the folder of public test files";
  const Json entries = Json::parse(std::ifstream(*folder / "expected.json"));
  int count = 0;
  for (const auto& entry : entries.items()) {
    if (entry.value()["kind"] != kind) continue;
    SCOPED_TRACE(entry.key());
    const auto first_page = entry.value().contains("pages") ? std::optional(1) : std::nullopt;
    const auto read_and_check = [&] {
      check(read_file(*folder / entry.key(), {.page = first_page}), entry.value());
    };
    EXPECT_EQ(testing::error_from(read_and_check), "no error");
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST(Corpus, Images) { check_all("image", check_image); }
TEST(Corpus, Matrices) { check_all("matrix", check_matrix); }
TEST(Corpus, Tables) { check_all("table", check_table); }
TEST(Corpus, EdgeLists) { check_all("edges", check_edges); }

}  // namespace
}  // namespace warplight::io
