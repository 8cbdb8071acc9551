#pragma once

// What the declarations of operations on dense and sparse matrices have in common.

#include "compute/core/facts/row_order.hpp"
#include "compute/core/value/complex.hpp"
#include "compute/cuda/libraries/installed.hpp"
#include "compute/ops/common/declaration.hpp"

namespace warplight::ops {

/// A result that holds plain numbers.
inline Layout numbers_layout(const Shape& shape) { return {shape, {.role = Role::measurement}}; }

/// A result whose rows stand for the same things as those of the first input.
inline Layout same_rows_layout(const Request& request, const Shape& shape) {
  Layout layout = numbers_layout(shape);
  layout.facts.rows.labels = request.facts().rows.labels;
  return layout;
}

/// The same, for a step that works in the order in which the first input is stored.
inline Layout same_order_layout(const Request& request, const Shape& shape) {
  Layout layout = numbers_layout(shape);
  layout.facts.rows = request.facts().rows;
  return layout;
}

/// The same, where the result's columns are not the input's. Its rows go back to the user's order.
inline Layout answer_layout(const Request& request, const Shape& shape) {
  Layout layout = same_order_layout(request, shape);
  if (auto& order = layout.facts.rows.order)
    order = std::make_shared<RowOrder>(RowOrder{order->rows, nullptr});
  return layout;
}

inline std::vector<Layout> same_shape_layout(const Request& request) {
  return {same_rows_layout(request, request.shape())};
}

/// The `layout` of an operation whose result's size depends on the data.
inline std::vector<Layout> no_layout_yet(const Request&) { return {}; }

/// Throws unless the first input has as many columns as the second has rows.
inline void require_product_fits(const Request& request) {
  const Shape& a = request.shape(0);
  const Shape& b = request.shape(1);
  if (a.cols == b.rows) return;
  if (a.rows == b.rows) {
    throw Error("cannot multiply {} by {}; add a transpose step before it", size_text(a),
                size_text(b));
  }
  throw Error("cannot multiply {} by {}; the second matrix needs {} rows{}", size_text(a),
              size_text(b), a.cols, a.cols == b.cols ? ", so transpose it first" : "");
}

/// The arithmetic in one step of a sum of products.
inline double flops_per_term(const Request& request) {
  return is_complex(request.shape().dtype) ? 8 : 2;
}

/// Sets each element of a reference's dense result to the complex number `value(row, column)`.
template <class Function>
void set_each_element(const View& result, const Function& value) {
  for_each_band(result.height, result.width * 100.0, [&](int first, int end) {
    for (int y = first; y < end; ++y) {
      for (int x = 0; x < result.width; ++x)
        set_complex(result.row(y), result.dtype, x, value(y, x));
    }
  });
}

inline ComplexNumber<double> element_of(const ConstView& matrix, int row, int column) {
  return complex_at(matrix.row(row), matrix.dtype, column);
}

}  // namespace warplight::ops
