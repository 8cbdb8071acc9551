#include "compute/core/value/shape.hpp"

#include "compute/core/error.hpp"
#include "compute/core/limits.hpp"

namespace warplight {
namespace {

Shape checked(Kind kind, DType dtype, std::int64_t rows, std::int64_t cols, std::int64_t channels) {
  const auto size = [&] {
    return kind == Kind::image ? fmt::format("{}×{}", cols, rows)
                               : fmt::format("{}×{}", rows, cols);
  };
  const char* noun = kind == Kind::sparse ? "sparse matrix" : name_of(kind);
  if (cols < 1 || rows < (kind == Kind::table ? 0 : 1)) {
    throw Error("a {} {} holds no data", size(), noun);
  }
  if (rows > limits::kMaxSide || cols > limits::kMaxSide / channels) {
    throw Error("a {} {} is too large: the limit is {} numbers along a side", size(), noun,
                limits::kMaxSide);
  }
  if (kind != Kind::sparse && rows * cols * channels > limits::kMaxSamples) {
    throw Error("a {} {} is too large: the limit is {} numbers", size(), noun, limits::kMaxSamples);
  }
  return {kind, dtype, static_cast<int>(rows), static_cast<int>(cols), static_cast<int>(channels)};
}

std::vector<Dimension> dimensions_of(const Shape& shape) {
  using enum Dimension;
  std::vector dimensions = {t, z, y, x, c};
  std::erase_if(dimensions,
                [&](Dimension one) { return one != y && one != x && shape.extent(one) == 1; });
  return dimensions;
}

}  // namespace

const char* name_of(Kind kind) {
  constexpr const char* kNames[] = {"image", "matrix", "sparse", "table"};
  return kNames[static_cast<int>(kind)];
}

Shape Shape::image(DType dtype, std::int64_t width, std::int64_t height, std::int64_t channels) {
  if (channels < 1 || channels > limits::kMaxChannels) {
    throw Error("an image has 1 to {} channels, but this has {}", limits::kMaxChannels, channels);
  }
  return checked(Kind::image, dtype, height, width, channels);
}

Shape Shape::matrix(DType dtype, std::int64_t rows, std::int64_t cols) {
  return checked(Kind::matrix, dtype, rows, cols, 1);
}

Shape Shape::sparse(DType dtype, std::int64_t rows, std::int64_t cols, std::int64_t entries) {
  Shape shape = checked(Kind::sparse, dtype, rows, cols, 1);
  if (rows > limits::kMaxSparseRows) {
    throw Error("a sparse matrix of {} rows is too large: the limit is {}", rows,
                limits::kMaxSparseRows);
  }
  if (entries < 0 || entries > limits::kMaxSparseEntries) {
    throw Error("a sparse matrix cannot have {} entries: the limit is {}", entries,
                limits::kMaxSparseEntries);
  }
  shape.entries = static_cast<int>(entries);
  return shape;
}

Shape Shape::table(std::int64_t rows, std::int64_t cols) {
  return checked(Kind::table, DType::f64, rows, cols, 1);
}

int Shape::extent(Dimension dimension) const {
  return std::array{times, planes, rows, cols, channels}[static_cast<int>(dimension)];
}

std::string Shape::axes() const {
  std::string letters;
  for (const Dimension dimension : dimensions_of(*this))
    letters += kAxisLetters[static_cast<int>(dimension)];
  return letters;
}

std::vector<int> Shape::extents() const {
  std::vector<int> lengths;
  for (const Dimension dimension : dimensions_of(*this)) lengths.push_back(extent(dimension));
  return lengths;
}

std::int64_t Shape::samples() const {
  return kind == Kind::sparse ? entries : std::int64_t{rows} * grids() * cols * channels;
}

double Shape::bytes() const {
  const double values = static_cast<double>(samples()) * size_of(dtype);
  if (kind != Kind::sparse) return values;
  return values + (1.0 + rows + entries) * sizeof(std::int32_t);
}

std::ptrdiff_t Shape::stride() const {
  const std::ptrdiff_t row_bytes = std::ptrdiff_t{cols} * channels * size_of(dtype);
  return kind == Kind::image ? round_up<std::ptrdiff_t>(row_bytes, kRowAlignment) : row_bytes;
}

std::vector<std::size_t> Shape::array_sizes() const {
  if (kind != Kind::sparse) return {static_cast<std::size_t>(stride() * rows * grids())};
  const auto count = static_cast<std::size_t>(entries);
  return {(static_cast<std::size_t>(rows) + 1) * sizeof(std::int32_t), count * sizeof(std::int32_t),
          count * size_of(dtype)};
}

Shape Shape::with_dtype(DType other) const {
  Shape shape = *this;
  shape.dtype = other;
  return shape;
}

Shape Shape::stacked(std::int64_t times_along_t, std::int64_t planes_along_z) const {
  // All rows together must be few enough for one view.
  const std::int64_t most_grids = limits::kMaxSide / rows;
  if (times_along_t < 1 || planes_along_z < 1 || times_along_t > most_grids / planes_along_z) {
    throw Error("an image cannot have {} times of {} planes of {} rows", times_along_t,
                planes_along_z, rows);
  }
  Shape shape = *this;
  shape.times = static_cast<int>(times_along_t);
  shape.planes = static_cast<int>(planes_along_z);
  if (shape.samples() > limits::kMaxStackSamples) {
    throw Error("a {} is too large: the limit is {} numbers", describe(shape),
                limits::kMaxStackSamples);
  }
  return shape;
}

std::string size_text(const Shape& shape) {
  if (shape.planes > 1) return fmt::format("{}×{}×{}", shape.cols, shape.rows, shape.planes);
  return shape.kind == Kind::image || shape.is_stack()
             ? fmt::format("{}×{}", shape.cols, shape.rows)
             : fmt::format("{}×{}", shape.rows, shape.cols);
}

std::string describe(const Shape& shape) {
  const std::string size = size_text(shape);
  const char* dtype = name_of(shape.dtype);
  const std::string channels =
      fmt::format("{} channel{}", shape.channels, shape.channels == 1 ? "" : "s");
  if (shape.is_stack()) {
    return fmt::format("{} {} {} with {}{}", size, dtype, shape.planes > 1 ? "volume" : "series",
                       shape.times > 1 ? fmt::format("{} times and ", shape.times) : "", channels);
  }
  switch (shape.kind) {
    case Kind::image: return fmt::format("{} {} image with {}", size, dtype, channels);
    case Kind::matrix: return fmt::format("{} {} matrix", size, dtype);
    case Kind::sparse: return fmt::format("{} {} sparse matrix", size, dtype);
    case Kind::table: return fmt::format("{} table", size);
  }
  return {};
}

}  // namespace warplight
