#include "compute/core/limits.hpp"
#include "compute/ops/matrix/slice/kernels.hpp"
#include "compute/ops/sparse/assembly/assemble.hpp"
#include "compute/ops/sparse/checking.hpp"

namespace warplight::ops {
namespace {

MatrixWindow window_of(const Request& request) {
  const Arguments& arguments = request.arguments();
  const auto extent = [&](const char* start, const char* count, int size) {
    const int left = size - arguments.integer(start);
    if (left <= 0) {
      throw Error("{}={} is outside a {} matrix; the last is {}", start, arguments.integer(start),
                  size_text(request.shape()), size - 1);
    }
    return arguments.integer(count) == 0 ? left : lesser(arguments.integer(count), left);
  };
  return {arguments.integer("row"), arguments.integer("col"),
          extent("row", "rows", request.shape().rows), extent("col", "cols", request.shape().cols)};
}

Layout window_layout(const Request& request) {
  const MatrixWindow window = window_of(request);
  Layout layout = numbers_layout(request.shape());
  layout.shape.rows = window.rows;
  layout.shape.cols = window.cols;
  layout.shape.entries = 0;  // A sparse block is made again, once they are counted.
  if (const auto& labels = request.facts().rows.labels) {
    const auto first = labels->begin() + window.top;
    layout.facts.rows.labels =
        std::make_shared<std::vector<std::string>>(first, first + window.rows);
  }
  const std::shared_ptr<const RowOrder>& order = request.facts().rows.order;
  if (!order) return layout;
  // The block is cut from the matrix as it is shown. A side that is whole keeps its order, and
  // rows that are cut say which of the user's they are.
  const bool has_all_rows = window.rows == request.shape().rows;
  layout.facts.rows.order = std::make_shared<RowOrder>(
      RowOrder{has_all_rows ? order->rows : nullptr,
               window.cols == request.shape().cols ? order->columns : nullptr});
  if (!has_all_rows && !layout.facts.rows.labels) {
    auto numbers = std::make_shared<std::vector<std::string>>();
    for (const int row : std::span(*order->rows).subspan(window.top, window.rows)) {
      numbers->push_back(std::to_string(row));
    }
    layout.facts.rows.labels = std::move(numbers);
  }
  return layout;
}

ConstView window_view(const Call& call) {
  const MatrixWindow window = window_of(call);
  ConstView view = call.in().band(window.top, window.rows);
  view.data += std::ptrdiff_t{window.left} * size_of(view.dtype);
  view.width = window.cols;
  return view;
}

void slice_entries(Call& call) {
  assemble(call, WindowEntries{call.input_data().csr(), window_of(call)}, call.shape().entries,
           window_layout(call));
}

void copy_rows(const ConstView& in, const View& out) {
  for_each_row(out, [=](int y) { std::copy_n(in.row(y), out.stride, out.row(y)); });
}

void slice_exactly(Call& call) {
  const PlainMatrix in(call.input_data());
  const MatrixWindow window = window_of(call);
  make_reference(call, call.shape().kind, window.rows, window.cols,
                 [&](int row, int column) { return in(window.top + row, window.left + column); });
}

Operation slice_of(Kind kind) {
  const auto position = [](std::string name, std::string sentence) {
    return integer(std::move(name), 0)
        .range(0, limits::kMaxSide)
        .slider(0, 1024)
        .help(std::move(sentence));
  };
  const bool is_sparse = kind == Kind::sparse;
  const NoiseMatrix matrix{41, 150, is_sparse ? std::optional(0.3) : std::nullopt};
  return {
      .name = "slice",
      .title = "Slice",
      .summary = "Takes a block of a matrix. A block that runs past the edge stops there.",
      .inputs = {{kind, kNumberTypes}},
      .parameters = {position("row", "The first row, counting from 0."),
                     position("col", "The first column, counting from 0."),
                     position("rows", "How many rows, or 0 for all the rest."),
                     position("cols", "How many columns, or 0 for all the rest.")},
      .layout = window_layout,
      .reference = slice_exactly,
      .tolerance = kExact,
      .cases = sparse_cases({{matrix}}, "row=1,col=3,rows=33,cols=131") +
               sparse_cases({{matrix}}, "row=40,cols=999") + sparse_cases({{matrix}}, "col=149"),
      .variants =
          is_sparse
              ? assembling_variants(slice_entries)
              : std::vector{cpu<copy_rows, window_view, output_of>("Copies the rows on all cores."),
                            gpu<launch_copy_window, window_view, output_of>(
                                "tuned", "Each thread copies four elements.")},
  };
}

}  // namespace

Operation slice_matrix() { return slice_of(Kind::matrix); }
Operation slice_sparse() { return slice_of(Kind::sparse); }

}  // namespace warplight::ops
