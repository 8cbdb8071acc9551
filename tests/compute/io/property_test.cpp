// What is written reads back.

#include <fmt/format.h>

#include "compute/core/facts/column.hpp"
#include "compute/core/text/text.hpp"
#include "compute/core/value/noise.hpp"
#include "compute/io/matrix/sparse.hpp"
#include "tests/compute/io/samples.hpp"
#include "tests/support/modules.hpp"
#include "tests/support/properties.hpp"

namespace warplight::io {
namespace {

using testing::check_property;
using testing::draw;
using testing::draw_flag;
using testing::draw_from;
using testing::require;

Value draw_image(const std::vector<DType>& dtypes, const std::vector<int>& channels,
                 const Facts& facts = {}) {
  const Shape shape{Kind::image, draw_from(dtypes), draw(1, 40), draw(1, 70), draw_from(channels)};
  return noise_of(shape, draw(0, 1000), facts);
}

double draw_number() {
  return draw(0, 9) < 9 ? testing::draw_finite()
                        : draw_from<double>({NAN, INFINITY, -INFINITY, -0.0, 1e15, 5e-324});
}

Value draw_matrix(DType dtype) {
  Storage storage = Storage::allocate({Kind::matrix, dtype, draw(1, 6), draw(1, 6)});
  const View view = storage.view();
  const DType part = dtype == DType::f32 || dtype == DType::c64 ? DType::f32 : DType::f64;
  for (int y = 0; y < view.height; ++y) {
    for (int i = 0; i < view.width * (is_complex(dtype) ? 2 : 1); ++i)
      set_number(view.row(y), part, i, draw_number());
  }
  return Value(std::move(storage));
}

bool is_same(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

void require_same_numbers(const Value& read, const Value& written, const std::string& context) {
  require(read.shape().with_dtype(written.shape().dtype) == written.shape(),
          fmt::format("{}: a {} came back as a {}", context, describe(written.shape()),
                      describe(read.shape())));
  const ConstView a = read.host().view();
  const ConstView b = written.host().view();
  for (int y = 0; y < a.height; ++y) {
    for (int i = 0; i < a.row_samples(); ++i) {
      const auto got = complex_at(a.row(y), a.dtype, i);
      const auto put = complex_at(b.row(y), b.dtype, i);
      if (is_same(got.real, put.real) && is_same(got.imag, put.imag)) continue;
      require(false,
              fmt::format("{}: {} in row {} came back as {}", context, put.real, y, got.real));
    }
  }
}

void require_kept(const std::string& name, const Value& value, const ReadOptions& options = {}) {
  const Value read = round_trip(name, value, options);
  require(read.shape().dtype == value.shape().dtype, name + " changes the type");
  require_same_numbers(read, value, name);
}

TEST(Property, EveryWritableFormatIsCoveredHere) {
  std::vector<std::string> writable;
  for (const FormatInfo& format : formats()) {
    // tests/peers sets the videos beside ffmpeg, and applies the models that it has saved.
    if (!format.writable.empty() && !format.is_video) writable.push_back(format.extensions.front());
  }
  EXPECT_THAT(writable, ::testing::UnorderedElementsAre(".png", ".jpg", ".tif", ".exr", ".webp",
                                                        ".avif", ".jxl", ".npy", ".mtx", ".nii",
                                                        ".csv", ".tsv", ".wlmodel"));
}

TEST(Property, LosslessImagesReadBack) {
  using enum DType;
  check_property(60, [] {
    require_kept("a.png", draw_image({u8, u16}, {1, 2, 3, 4}));
    require_kept("a.tif", draw_image({u8, u16, f32}, {1, 2, 3, 4}));
    require_kept("a.exr", draw_image({f32}, {1, 2, 3, 4}, {.colour = {.is_linear = true}}));
    if (testing::is_built_for("a.jxl")) require_kept("a.jxl", draw_image({u8, u16}, {1, 2, 3, 4}));
    require_kept("a.webp", draw_image({u8}, {3, 4}));
    require_kept("a.npy", draw_image({u8, u16, f32}, {1, 2, 3, 4}), {.kind = Kind::image});
  });
}

TEST(Property, StacksReadBackWithTheirAxesAndFacts) {
  check_property(100, [] {
    const DType dtype =
        draw_from<DType>({DType::u8, DType::u16, DType::i32, DType::f32, DType::f64});
    const bool is_image = dtype != DType::i32 && dtype != DType::f64;
    const Shape plane = is_image ? Shape::image(dtype, draw(1, 9), draw(1, 9), draw(1, 5))
                                 : Shape::matrix(dtype, draw(1, 9), draw(1, 9));
    const Shape shape = plane.stacked(draw(1, 3), draw(2, 4));
    const PixelSpacing spacing{0.3, 0.25, 1.7, draw_from<std::string>({"um", "mm", ""})};
    const Value stack =
        filled(shape, [](int x, int y, int c) { return (x * 7 + y * 3 + c) % 200; },
               {.role = Role::measurement, .placement = {.spacing = spacing, .time_step_s = 0.5}});
    for (const char* name : {"a.tif", "a.ome.tif", "a.nii", "a.nii.gz"}) {
      require_kept(name, stack);
      const Facts facts = round_trip(name, stack).facts();
      require(facts.role == Role::measurement && facts.placement.spacing == spacing &&
                  facts.placement.time_step_s == (shape.times > 1 ? 0.5 : 0),
              name);
    }
  });
}

TEST(Property, AJpegReadsBackWithinItsQuantisation) {
  // At quality 95, no coefficient has a step above 12. The transform keeps the mean square, so half
  // of that bounds the error of a whole block, which the way back to RGB can stretch by 1.8.
  check_property(60, [] {
    const Value image = draw_image({DType::u8}, {1, 3});
    const Value read = round_trip("a.jpg", image);
    require(read.shape() == image.shape(), "the shape changes");
    const Rows before = rows_of(image);
    const Rows after = rows_of(read);
    double squares = 0;
    for (std::size_t y = 0; y < before.size(); ++y) {
      for (std::size_t i = 0; i < before[y].size(); ++i)
        squares += std::pow(before[y][i] - after[y][i], 2);
    }
    const Shape& shape = image.shape();
    const double error =
        std::sqrt(squares / round_up(shape.rows, 8) / round_up(shape.cols, 8) / shape.channels);
    require(error <= 6 * 1.8, fmt::format("the error is {}", error));
  });
}

TEST(Property, MatricesReadBackExactly) {
  using enum DType;
  check_property(200, [] {
    const Value matrix = draw_matrix(draw_from<DType>({f32, f64, c64, c128}));
    require_kept("a.npy", matrix);
    for (const char* name : {"a.mtx", "a.csv", "a.tsv"}) {
      require_same_numbers(round_trip(name, matrix), matrix, encoded(name, matrix));
      if (is_complex(matrix.shape().dtype)) break;
    }
  });
}

TEST(Property, SparseMatricesReadBackExactly) {
  check_property(100, [] {
    const Shape shape{Kind::sparse, draw_flag() ? DType::f64 : DType::c128, draw(1, 30),
                      draw(1, 30)};
    std::vector<Entries> parts(1, Entries(shape.dtype));
    for (int count = draw(0, 20); count > 0; --count) {
      const std::array place = {draw(0, shape.rows - 1), draw(0, shape.cols - 1)};
      parts[0].add(place[0], place[1], {testing::draw_finite(), testing::draw_finite()});
    }
    const ReadOptions options;
    Input input("drawn", options);
    const Value matrix(assemble_sparse(shape, parts, input));
    const Value read = round_trip("a.mtx", matrix);
    require(read.shape() == matrix.shape(), "the shape or the number of entries changes");
    require_same_numbers(dense_from(read), dense_from(matrix), encoded("a.mtx", matrix));
  });
}

/// Words with all that CSV gives a meaning to. Each has a letter, since text that spells a number
/// is a number to any reader.
std::string draw_word() {
  const std::vector<std::string> pieces = {"a", " ", ",", ";", "\t", "|", "\"", "'", "\n",
                                           "#", "%", "=", "-", "1",  ".", "é",  "写"};
  std::string word = testing::draw_text(pieces, 0, 2) + "w";
  return word + testing::draw_text(pieces, 0, 2);
}

Value draw_table() {
  Storage storage = Storage::allocate({Kind::table, DType::f64, draw(1, 6), draw(1, 4)});
  const View view = storage.view();
  std::vector<Column> columns;
  for (int x = 0; x < view.width; ++x) {
    Column& column = columns.emplace_back(
        Column{draw_word(), draw_flag() ? ColumnType::text : ColumnType::real});
    for (int y = 0; y < view.height; ++y) {
      const bool is_missing = y > 0 && draw(0, 5) == 5;
      if (column.is_text()) column.words.push_back(draw_word());
      view.row<double>(y)[x] = is_missing ? NAN : column.is_text() ? y : testing::draw_finite();
    }
  }
  Facts facts{.columns = std::make_shared<std::vector<Column>>(columns)};
  if (draw(0, 3) == 3) {
    std::vector<std::string> labels(view.height);
    std::ranges::generate(labels, draw_word);
    facts.rows.labels = std::make_shared<std::vector<std::string>>(labels);
  }
  return Value(std::move(storage), facts);
}

std::vector<std::string> cells_of(const Value& table) {
  std::vector<std::string> cells;
  if (table.facts().rows.labels) cells = *table.facts().rows.labels;
  const ConstView view = table.host().view();
  for (int x = 0; x < view.width; ++x) {
    const Column& column = table.facts().columns->at(x);
    cells.push_back(column.name);
    for (int y = 0; y < view.height; ++y) {
      const double cell = view.at(x, y);
      cells.push_back(column.is_text() && !std::isnan(cell) ? column.words[static_cast<int>(cell)]
                                                            : fmt::to_string(cell));
    }
  }
  return cells;
}

TEST(Property, TablesReadBackExactly) {
  check_property(500, [] {
    const Value table = draw_table();
    const std::string name = draw_flag() ? "a.csv" : "a.tsv";
    const std::string text = encoded(name, table);
    const std::string context = name + ": " + printable(text) + "\n";
    const std::string error = error_in(text, name);
    require(error == "no error", context + error);
    const Value read = read_string(text, name).value;
    require(read.shape() == table.shape(), context + "came back as a " + describe(read.shape()));
    require(cells_of(read) == cells_of(table),
            context + "came back as " + printable(encoded(name, read)));
  });
}

}  // namespace
}  // namespace warplight::io
