#include "compute/core/facts/column.hpp"
#include "compute/core/value/conversion.hpp"
#include "compute/io/image/pixels.hpp"
#include "compute/io/matrix/sparse.hpp"
#include "compute/io/role.hpp"

namespace warplight::io {
namespace {

Value converted(const ConstView& from, const Shape& shape, Facts facts) {
  Storage storage = Storage::allocate(shape);
  convert_samples(from, storage.view());
  return Value(std::move(storage), std::move(facts));
}

Value matrix_from_table(const Value& table) {
  const std::vector<Column>& columns = *table.facts().columns;
  Facts facts{.role = Role::measurement, .rows = {.labels = table.facts().rows.labels}};
  ConstView numbers = table.host().view();
  const bool takes_labels = columns.size() > 1 && why_not_numbers(columns[0]) && !facts.rows.labels;
  for (const Column& column : std::span(columns).subspan(takes_labels ? 1 : 0)) {
    if (const std::optional<std::string> reason = why_not_numbers(column))
      throw Error("{}, so this is only a table; leave out --kind", *reason);
  }
  const Shape shape = Shape::matrix(DType::f64, numbers.height, numbers.width - int{takes_labels});
  if (takes_labels) {
    auto labels = std::make_shared<std::vector<std::string>>(numbers.height);
    for (int y = 0; y < numbers.height; ++y)
      (*labels)[y] = cell_text(columns[0], y, numbers.at(0, y));
    facts.rows.labels = std::move(labels);
    numbers.data += sizeof(double);
    --numbers.width;
  }
  return converted(numbers, shape, facts);
}

Value as_matrix(const Value& value) {
  const Shape& shape = value.shape();
  switch (shape.kind) {
    case Kind::matrix:
      if (!is_integer(shape.dtype)) break;
      [[fallthrough]];
    case Kind::image:
      if (shape.channels > 1) {
        throw Error("a matrix has one channel, but this image has {}; add a grayscale step instead",
                    shape.channels);
      }
      return converted(value.host().view(),
                       Shape::matrix(shape.dtype == DType::f32 ? DType::f32 : DType::f64,
                                     shape.rows, shape.cols),
                       {.role = Role::measurement});
    case Kind::sparse: return dense_from(value);
    case Kind::table: return matrix_from_table(value);
  }
  return value;
}

}  // namespace

Value as_kind(const Value& value, Kind kind, Input& input) {
  const Shape& given = value.shape();
  if (given.is_stack()) {
    // Its reader has heeded the kind, if it could.
    if (given.kind == kind) return value;
    throw Error("a {} cannot be read as a {}; choose one page with --page", describe(given),
                name_of(kind));
  }
  if (given.kind == kind && kind != Kind::matrix) return value;
  if (kind == Kind::image && (given.dtype == DType::u8 || given.dtype == DType::u16)) {
    Storage image = Storage::allocate(Shape::image(given.dtype, given.cols, given.rows, 1));
    const bool is_boolean = value.facts().role == Role::mask;
    convert(value.host().view(), image.view(), is_boolean ? Conversion::whiten : Conversion::plain);
    return Value(std::move(image), value.facts());
  }
  Value matrix = as_matrix(value);
  const Shape& shape = matrix.shape();
  if (kind == Kind::matrix) return matrix;
  if (kind == Kind::sparse) return sparse_from(matrix, input);
  if (is_complex(shape.dtype)) {
    throw Error("complex numbers fit no {}; leave out --kind and add an abs or real step",
                name_of(kind));
  }
  if (kind == Kind::image) {
    if (shape.dtype == DType::f64) input.note("f64 values are rounded to f32 in an image");
    return converted(matrix.host().view(), Shape::image(DType::f32, shape.cols, shape.rows, 1),
                     {.role = Role::measurement});
  }
  auto columns = std::make_shared<std::vector<Column>>();
  for (int x = 0; x < shape.cols; ++x) columns->push_back({.name = default_column_name(x)});
  return converted(matrix.host().view(), Shape::table(shape.rows, shape.cols),
                   {.role = Role::measurement,
                    .rows = {.labels = matrix.facts().rows.labels},
                    .columns = std::move(columns)});
}

}  // namespace warplight::io
