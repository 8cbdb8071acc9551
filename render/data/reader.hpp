#pragma once

#include "compute/core/value/view.hpp"

namespace warplight::render {

/// Reads the samples of a row. The three pixel types get a fast path in f32, and `void` reads any
/// type in f64, a complex number as its modulus.
template <class T>
struct Reader {
  using Real = std::conditional_t<std::is_void_v<T>, double, float>;

  WARPLIGHT_PORTABLE static Real read(const ConstView& view, int y, int index) {
    if constexpr (std::is_void_v<T>) {
      return number_at<double>(view.row(y), view.dtype, index);
    } else {
      return view.row<T>(y)[index];
    }
  }

  WARPLIGHT_PORTABLE static void write(const View& view, int y, int index, Real value) {
    if constexpr (std::is_void_v<T>) {
      set_number(view.row(y), view.dtype, index, value);
    } else {
      view.row<T>(y)[index] = to_pixel<T>(value);
    }
  }
};

template <class Work>
decltype(auto) with_reader(DType dtype, const Work& work) {
  if (dtype == DType::u8) return work(Reader<std::uint8_t>{});
  if (dtype == DType::u16) return work(Reader<std::uint16_t>{});
  if (dtype == DType::f32) return work(Reader<float>{});
  return work(Reader<void>{});
}

template <class Real>
WARPLIGHT_PORTABLE bool is_finite(Real value) {
  return value - value == 0;  // NOLINT(misc-redundant-expression): false for NaN and infinity
}

template <class Real>
WARPLIGHT_PORTABLE bool is_nan(Real value) {
  return value != value;  // NOLINT(misc-redundant-expression)
}

template <class Real>
WARPLIGHT_PORTABLE Real magnitude_of(Real value) {
  return value < 0 ? -value : value;
}

/// Where `value` lies from `low`, at 0, to `high`, at 1. Working in halves keeps the span finite
/// for any two numbers.
template <class Real>
struct Normaliser {
  Real half_low = 0;
  Real scale = 0;

  Normaliser(double low, double high) : half_low(static_cast<Real>(low / 2)) {
    const double most = std::is_same_v<Real, float> ? 3e38 : 1e308;
    if (high > low) scale = static_cast<Real>(lesser(1 / (high / 2 - low / 2), most));
  }

  WARPLIGHT_PORTABLE Real operator()(Real value) const { return (value / 2 - half_low) * scale; }
};

}  // namespace warplight::render
