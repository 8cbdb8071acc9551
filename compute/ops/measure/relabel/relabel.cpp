#include "compute/ops/drawing/drawing.hpp"
#include "compute/ops/measure/measurement.hpp"
#include "compute/ops/measure/objects/objects.hpp"
#include "compute/ops/measure/relabel/kernels.hpp"
#include "compute/ops/table/tables.hpp"

namespace warplight::ops {
namespace {

bool paints_column(const Request& request) { return !request.arguments().text("column").empty(); }

Layout relabelled_layout(const Request& request) {
  require_mask(request);
  const Columns& columns = columns_of(request, 1);
  column_named(columns, "label");
  if (request.shape().times > 1) column_named(columns, "t");
  if (!paints_column(request)) return stack_of_labels(request, DType::i32);
  const Column& column = columns[column_named(columns, request.arguments().text("column"))];
  if (column.is_text())
    throw Error("\"{}\" holds text, and only numbers can be painted", column.name);
  return {stack_of_labels(request, DType::f32).shape,
          {.role = Role::measurement,
           .channel_names = std::make_shared<const std::vector<std::string>>(1, column.name)}};
}

/// A table of a volume's objects says how deep each is, where one of its planes' objects does not.
bool is_plane_by_plane(const Request& request) {
  const Columns& columns = columns_of(request, 1);
  const std::optional<int> z = find_column(columns, "z");
  return request.shape().planes > 1 && z && *z > 0 && columns[*z - 1].name != "centroid_y";
}

std::vector<ListedObject> listed_objects(Call& call) {
  const Columns& columns = columns_of(call, 1);
  const ConstCells table = cells_of(call.in(1));
  const std::vector<double> cells =
      dispatcher_of(call).download(table.data, call.shape(1).samples());
  const int label = column_named(columns, "label");
  const int painted =
      paints_column(call) ? column_named(columns, call.arguments().text("column")) : label;
  const int time = call.shape().times > 1 ? column_named(columns, "t") : -1;
  const int plane = is_plane_by_plane(call) ? column_named(columns, "z") : -1;
  std::vector<ListedObject> listed;
  for (int row = 0; row < table.rows; ++row) {
    const double* own = &cells[std::size_t{1} * row * table.columns];
    const auto whole = [&](int column) {
      if (column < 0) return 0;
      if (columns[column].is_number() && std::abs(own[column]) <= INT32_MAX &&
          own[column] == std::floor(own[column]))
        return static_cast<int>(own[column]);
      throw Error("row {} has no whole number in \"{}\"", row + 1, columns[column].name);
    };
    listed.push_back(
        {std::int64_t{whole(time)} * (plane >= 0 ? call.shape().planes : 1) + whole(plane),
         whole(label), own[painted]});
  }
  std::ranges::sort(listed, &ListedObject::is_before);
  const auto twice = std::ranges::adjacent_find(listed, std::not_fn(&ListedObject::is_before));
  if (twice != listed.end()) throw Error("the table has two rows for object {}", twice->label);
  return listed;
}

void relabel_objects(Call& call) {
  const Dispatcher dispatcher = dispatcher_of(call);
  const Shape& shape = call.shape();
  const Array<ListedObject> listed = dispatcher.upload(listed_objects(call));
  const int planes = is_plane_by_plane(call) ? 1 : shape.planes;
  const int rows = planes * shape.rows;
  Mask labels = objects_of(call).mask;
  Storage numbered;
  if (!labels.by_value) {
    numbered = call.temporary(stack_of_labels(call, DType::i32).shape);
    for (int top = 0; top < call.in().height; top += rows)
      label_objects(call, {{.pixels = call.in().band(top, rows), .planes = planes},
                           numbered.view().row<int>(top)});
    labels = {.pixels = numbered.view(), .by_value = true};
  }
  const View out = call.out();
  dispatcher.grid(moving("look up objects", labels.pixels.bytes() + out.bytes()), out.width,
                  out.height,
                  LookUpObject{labels, rows, listed.data(), listed.count(),
                               paints_column(call) ? NAN : 0.0, out},
                  20);
}

CaseList relabelling_cases() {
  CaseList cases = mask_cases({"", "column=size", "binary=true"})();
  for (TestCase& one : cases) {
    one.inputs = [mask = one.inputs] {
      const Layout layout = table_layout(3, Columns{{"size"}, {"label"}});
      const Storage table = Storage::allocate(layout.shape);
      std::ranges::copy(std::array{0.5, 5.0, -7.0, 1.0, 12.0, 3.0}, table.view().row<double>(0));
      return std::vector{mask()[0], Value(table, layout.facts)};
    };
  }
  return cases;
}

}  // namespace

Operation relabel() {
  return {
      .name = "relabel",
      .title = "Keep listed objects",
      .summary =
          "Keeps only the objects that the table in with= has a row for, such as that of regions "
          "after a filter. With column=, it paints each with its number there instead.",
      .inputs = {grid_input().taking(Unit::stack), table_input().taking(Unit::stack)},
      .effects = each_pixel(Numbers::described),
      .parameters = {text("column").help("What to paint the objects with. All else is then NaN."),
                     binary_parameter()},
      .layout = relabelled_layout,
      .tolerance = kExact,
      .cases = relabelling_cases,
      .variants = cpu_and_gpu(relabel_objects, "Each pixel's label is found by bisection.",
                              "bisect", "A thread finds each pixel's label by bisection."),
  };
}

}  // namespace warplight::ops
