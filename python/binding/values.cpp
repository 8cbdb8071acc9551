#include "app/api/structures.hpp"
#include "app/api/tensor/crossing.hpp"
#include "app/api/workplace.hpp"
#include "python/binding/binding.hpp"

namespace warplight::python {
namespace {

using api::Held;
template <class T>
using Vector = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<const T> span_of(const Vector<T>& vector) {
  return {vector.data(), vector.size()};
}

nb::dict facts_of(const Held& held) {
  nb::dict known = description_of({held.value.shape(), held.value.facts()});
  const Facts& facts = held.value.facts();
  known["device"] = api::name_of(held.location);
  if (facts.channel_names) known["channel_names"] = texts_of(*facts.channel_names);
  if (facts.rows.labels) known["row_labels"] = texts_of(*facts.rows.labels);
  return known;
}

Value loaded(const Held& held) {
  Value value;
  interruptibly([&](const std::stop_token& stop) {
    value = api::on_host(held);
    value.load({stop});
  });
  return value;
}

nb::object to_numpy(const Held& held) {
  const ConstStorage data = loaded(held).host();
  return numpy_of(api::exported(data, data.shape().axes(), nullptr, true));
}

/// Memory goes back to the pool of the default stream, which is safe only after work on that
/// stream.
nb::object to_capsule(const Held& held, std::uintptr_t stream, bool copies) {
  api::Exported array;
  interruptibly([&](const std::stop_token& stop) {
    held.value.load({stop});
    const api::Workplace place(held.location, stream_of(stream));
    array = api::exported(place.fetch(held.value, held.location), held.value.shape().axes(),
                          place.gpu(), !copies && stream <= 1);
    if (stream <= 1) place.finish();
  });
  return capsule_of(array);
}

nb::list columns_of(const Held& held) {
  nb::list all;
  for (const Column& column : *held.value.facts().columns) {
    nb::list rests;
    for (int row = 0; column.is_rounded && row < held.value.shape().rows; ++row)
      rests.append(rest_of(column, row));
    const bool is_clock = column.is_time() && column.time_form == TimeForm::clock;
    all.append(nb::make_tuple(text_of(column.name), is_clock ? "duration" : name_of(column.type),
                              texts_of(column.words), rests));
  }
  return all;
}

Held table_of(const nb::list& columns, std::vector<std::string> row_labels) {
  const std::map<std::string, Column> types = {
      {"real", {}},
      {"whole", {.type = ColumnType::whole}},
      {"text", {.type = ColumnType::text}},
      {"time", {.type = ColumnType::time}},
      {"instant", {.type = ColumnType::time, .time_form = TimeForm::zoned}},
      {"duration", {.type = ColumnType::time, .time_form = TimeForm::clock}}};
  std::vector<Vector<double>> alive;
  std::vector<api::GivenColumn> given;
  for (const nb::handle parts : columns) {
    Column column = types.at(nb::cast<std::string>(parts[1]));
    column.name = nb::cast<std::string>(parts[0]);
    auto texts = nb::cast<std::vector<std::string>>(parts[3]);
    if (column.is_text()) column.words = std::exchange(texts, {});
    given.push_back({std::move(column),
                     span_of(alive.emplace_back(nb::cast<Vector<double>>(parts[2]))),
                     std::move(texts)});
  }
  return {api::table_from(std::move(given), std::move(row_labels))};
}

Held sparse_of(std::int64_t cols, const Vector<std::int64_t>& offsets,
               const Vector<std::int64_t>& columns,
               const nb::ndarray<nb::ro, nb::ndim<1>, nb::c_contig, nb::device::cpu>& values) {
  const bool has_parts = values.dtype().code == kDLComplex;
  const bool is_single = values.itemsize() == (has_parts ? 8 : 4);
  const DType dtype = has_parts   ? (is_single ? DType::c64 : DType::c128)
                      : is_single ? DType::f32
                                  : DType::f64;
  return {api::sparse_from(cols, span_of(offsets), span_of(columns),
                           {static_cast<const std::byte*>(values.data()), values.nbytes()}, dtype)};
}

nb::tuple sparse_parts(const Held& held) {
  const ConstStorage data = loaded(held).host();
  const Shape& shape = data.shape();
  return nb::make_tuple(numpy_of({data.arrays()[2], shape.dtype, {shape.entries}}),
                        numpy_of({data.arrays()[1], DType::i32, {shape.entries}}),
                        numpy_of({data.arrays()[0], DType::i32, {shape.rows + 1}}));
}

}  // namespace

nb::dict description_of(const Layout& layout) {
  const Shape& shape = layout.shape;
  const Facts& facts = layout.facts;
  nb::dict known;
  known["kind"] = name_of(shape.kind);
  known["dtype"] = name_of(shape.dtype);
  known["axes"] = shape.axes();
  known["shape"] = shape.extents();
  known["role"] = name_of(facts.role);
  known["is_shaded"] = facts.is_shaded;
  known["text"] = describe(shape);
  if (const std::optional<PixelSpacing>& spacing = facts.placement.spacing) {
    known["spacing"] = std::vector{spacing->z, spacing->y, spacing->x};
    known["unit"] = text_of(spacing->unit);
  }
  return known;
}

void bind_values(nb::module_& module) {
  nb::class_<Held>(module, "Held")
      .def("facts", facts_of)
      .def("to_numpy", to_numpy)
      .def("to_capsule", to_capsule)
      .def("columns", columns_of)
      .def("sparse_parts", sparse_parts);
  module.def("hold", [](nb::handle given, const api::Reading& reading, std::uintptr_t stream) {
    const AnyArray array = array_of(given);
    const api::Tensor tensor = tensor_of(array, reading);
    const nb::gil_scoped_release released;
    return api::hold(tensor, stream_of(stream));
  });
  module.def("table_of", table_of);
  module.def("sparse_of", sparse_of);
}

}  // namespace warplight::python
