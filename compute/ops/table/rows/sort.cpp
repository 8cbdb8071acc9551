#include "compute/ops/primitive/sort/kernels.hpp"
#include "compute/ops/table/keys/keys.hpp"
#include "compute/ops/table/rows/picking.hpp"

namespace warplight::ops {
namespace {

/// A table of nothing but numbers is also a matrix, and with no key is sorted as one.
void sort_as_matrix(Call& call) {
  call.make(0, numbers_layout(Shape::matrix(DType::f64, call.shape().rows, call.shape().cols)));
  sort_all_elements(call);
  call.note("with no by=, all the numbers were sorted as one list; by=COLUMN sorts the rows");
}

void sort(Call& call) {
  const Columns& columns = columns_of(call);
  std::vector<std::string> names = items_of(call, "by");
  if (names.empty() && call.shape().rows > 0 &&
      std::ranges::none_of(columns, [](const Column& column) { return !!why_not_numbers(column); }))
    return sort_as_matrix(call);

  const Dispatcher dispatcher(call);
  const bool descending = call.arguments().boolean("descending");
  KeyList list(dispatcher, 0);
  if (names.empty()) list.add_ordered(0, descending);
  for (const std::string& name : names) {
    const bool is_turned = name.starts_with('-') && !find_column(columns, name);
    list.add_ordered(column_named(columns, name.substr(is_turned ? 1 : 0)),
                     descending != is_turned);
  }
  make_from_rows(dispatcher, sorted_rows(dispatcher, list.keys(),
                                         numbers_below(dispatcher, call.shape().rows)));
}

}  // namespace

Operation sort_rows() {
  return {
      .name = "sort",
      .title = "Sort",
      .summary =
          "Puts the rows of a table in order. Ties keep their order, and missing cells come "
          "last.",
      .inputs = {table_input()},
      .parameters = {text("by").help("Columns, the most important first. A minus before one turns "
                                     "its order round: island;-mass."),
                     boolean("descending", false).help("Puts the largest first.")},
      .layout = no_layout_yet,
      .tolerance = kExact,
      .cases = table_cases({"by=a", "by=kind;-level", "by=id;kind,descending=true"}) +
               typed_cases({"by=-long;day"}),
      .variants = cpu_and_gpu(sort, "A radix sort of the rows' numbers on all cores.", "cub",
                              "CUB sorts the rows' numbers by one key after another, and the rows "
                              "move only once."),
  };
}

}  // namespace warplight::ops
