#pragma once

#include "compute/core/value/dtype.hpp"

namespace warplight {

/// An element of a complex matrix. Unlike std::complex, it works in kernels and in shared memory.
template <class Real>
struct alignas(2 * sizeof(Real)) ComplexNumber {
  Real real;
  Real imag;

  friend WARPLIGHT_PORTABLE ComplexNumber operator+(ComplexNumber a, ComplexNumber b) {
    return {a.real + b.real, a.imag + b.imag};
  }
  friend WARPLIGHT_PORTABLE ComplexNumber operator-(ComplexNumber a, ComplexNumber b) {
    return {a.real - b.real, a.imag - b.imag};
  }
  friend WARPLIGHT_PORTABLE ComplexNumber operator*(ComplexNumber a, ComplexNumber b) {
    return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
  }
  // Scaling the divisor first keeps its square from overflowing or vanishing.
  friend WARPLIGHT_PORTABLE ComplexNumber operator/(ComplexNumber a, ComplexNumber b) {
    const Real scale = greater(std::abs(b.real), std::abs(b.imag));
    if (scale == 0) return {a.real / scale, a.imag / scale};
    const ComplexNumber turn{b.real / scale, -b.imag / scale};
    const ComplexNumber above = a * turn;
    const Real below = (b * turn).real;
    return {above.real / below, above.imag / below};
  }
  friend WARPLIGHT_PORTABLE bool operator==(ComplexNumber a, ComplexNumber b) {
    return a.real == b.real && a.imag == b.imag;
  }
  WARPLIGHT_PORTABLE ComplexNumber& operator+=(ComplexNumber other) {
    return *this = *this + other;
  }
};

WARPLIGHT_PORTABLE double modulus_of(ComplexNumber<double> number) {
  return number.imag == 0 ? std::abs(number.real) : std::hypot(number.real, number.imag);
}

/// A real number as an element of type T.
template <class T>
WARPLIGHT_PORTABLE T number_from(double value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<T>(value);
  } else {
    return {static_cast<decltype(T::real)>(value), 0};
  }
}

/// The types of matrices that can be computed with.
inline constexpr std::initializer_list<DType> kNumberTypes = {DType::f32, DType::f64, DType::c64,
                                                              DType::c128};

/// Calls `work(T{})` with the C++ type of one of kNumberTypes.
template <class Work>
decltype(auto) with_number_type(DType dtype, const Work& work) {
  if (dtype == DType::c64) return work(ComplexNumber<float>{});
  if (dtype == DType::c128) return work(ComplexNumber<double>{});
  return with_real_type(dtype, work);
}

/// The type of the real and imaginary parts.
WARPLIGHT_PORTABLE constexpr DType part_type(DType dtype) {
  if (dtype == DType::c64) return DType::f32;
  return dtype == DType::c128 ? DType::f64 : dtype;
}

/// Element `index` of an array of any type.
WARPLIGHT_PORTABLE ComplexNumber<double> complex_at(const std::byte* data, DType dtype,
                                                    std::ptrdiff_t index) {
  if (!is_complex(dtype)) return {number_at<double>(data, dtype, index), 0};
  return {number_at<double>(data, part_type(dtype), 2 * index),
          number_at<double>(data, part_type(dtype), 2 * index + 1)};
}

/// The reverse of complex_at. A real type takes the real part.
WARPLIGHT_PORTABLE void set_complex(std::byte* data, DType dtype, std::ptrdiff_t index,
                                    ComplexNumber<double> value) {
  if (!is_complex(dtype)) return set_number(data, dtype, index, value.real);
  set_number(data, part_type(dtype), 2 * index, value.real);
  set_number(data, part_type(dtype), 2 * index + 1, value.imag);
}

}  // namespace warplight
