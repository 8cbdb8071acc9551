#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "compute/core/parallel/portable.hpp"

namespace warplight {

/// The type of one stored number. Complex numbers are a real part, then an imaginary one.
enum class DType : std::uint8_t { u8, u16, i32, f32, f64, c64, c128 };

WARPLIGHT_PORTABLE constexpr int size_of(DType dtype) {
  switch (dtype) {
    case DType::u8: return 1;
    case DType::u16: return 2;
    case DType::i32:
    case DType::f32: return 4;
    case DType::f64:
    case DType::c64: return 8;
    case DType::c128: return 16;
  }
  return 0;
}

constexpr const char* name_of(DType dtype) {
  constexpr const char* kNames[] = {"u8", "u16", "i32", "f32", "f64", "c64", "c128"};
  return kNames[static_cast<int>(dtype)];
}

WARPLIGHT_PORTABLE constexpr bool is_integer(DType dtype) { return dtype <= DType::i32; }
WARPLIGHT_PORTABLE constexpr bool is_complex(DType dtype) { return dtype >= DType::c64; }

/// The stored value that stands for 1: white in an image, and an opaque alpha.
WARPLIGHT_PORTABLE constexpr float full_scale(DType dtype) {
  if (dtype == DType::u8) return 255;
  return dtype == DType::u16 ? 65535 : 1;
}

template <class T>
inline constexpr DType kDTypeOf = std::is_same_v<T, std::uint8_t>    ? DType::u8
                                  : std::is_same_v<T, std::uint16_t> ? DType::u16
                                  : std::is_same_v<T, std::int32_t>  ? DType::i32
                                  : std::is_same_v<T, float>         ? DType::f32
                                                                     : DType::f64;

/// Stores a computed number as a pixel: integers round to nearest and saturate, NaN becoming 0.
template <class T>
WARPLIGHT_PORTABLE T to_pixel(float value) {
  if constexpr (std::is_floating_point_v<T>) {
    return value;
  } else {
    constexpr float kTop = full_scale(kDTypeOf<T>);
    // Adding 2^23 pushes the fraction out of the mantissa. Unlike a call to rint it vectorises, and
    // on a GPU it needs no turn of the slow unit that converts.
    constexpr float kNoFraction = 0x1p23F;
#ifdef __CUDA_ARCH__
    return static_cast<T>(__float_as_uint(fminf(fmaxf(value, 0), kTop) + kNoFraction));
#else
    const float inside = value > 0 ? lesser(value, kTop) : 0.0F;
    return static_cast<T>(static_cast<int>((inside + kNoFraction) - kNoFraction));
#endif
  }
}

/// Calls `work(T{})` with the C++ type of an image's samples.
template <class Work>
decltype(auto) with_pixel_type(DType dtype, const Work& work) {
  if (dtype == DType::u8) return work(std::uint8_t{});
  if (dtype == DType::u16) return work(std::uint16_t{});
  return work(float{});
}

/// Calls `work(T{})` with the C++ type of a real matrix's elements.
template <class Work>
decltype(auto) with_real_type(DType dtype, const Work& work) {
  if (dtype == DType::f32) return work(float{});
  return work(double{});
}

/// Calls `work(std::integral_constant<int, channels>{})`.
template <class Work>
decltype(auto) with_channel_count(int channels, const Work& work) {
  if (channels == 1) return work(std::integral_constant<int, 1>{});
  if (channels == 2) return work(std::integral_constant<int, 2>{});
  if (channels == 3) return work(std::integral_constant<int, 3>{});
  return work(std::integral_constant<int, 4>{});
}

/// Number `index` of an array whose type is known only at run time; the modulus if complex.
template <class Real>
WARPLIGHT_PORTABLE Real number_at(const std::byte* data, DType dtype, std::ptrdiff_t index) {
  const auto* floats = reinterpret_cast<const float*>(data);
  const auto* doubles = reinterpret_cast<const double*>(data);
  switch (dtype) {
    case DType::u8: return reinterpret_cast<const std::uint8_t*>(data)[index];
    case DType::u16: return reinterpret_cast<const std::uint16_t*>(data)[index];
    case DType::i32: return static_cast<Real>(reinterpret_cast<const std::int32_t*>(data)[index]);
    case DType::f32: return floats[index];
    case DType::f64: return static_cast<Real>(doubles[index]);
    case DType::c64: return hypotf(floats[2 * index], floats[2 * index + 1]);
    case DType::c128: return static_cast<Real>(hypot(doubles[2 * index], doubles[2 * index + 1]));
  }
  return 0;
}

/// The reverse of number_at, for real types.
template <class Real>
WARPLIGHT_PORTABLE void set_number(std::byte* data, DType dtype, std::ptrdiff_t index, Real value) {
  const auto single = static_cast<float>(value);
  if (dtype == DType::u8) {
    reinterpret_cast<std::uint8_t*>(data)[index] = to_pixel<std::uint8_t>(single);
  } else if (dtype == DType::u16) {
    reinterpret_cast<std::uint16_t*>(data)[index] = to_pixel<std::uint16_t>(single);
  } else if (dtype == DType::i32) {
    reinterpret_cast<std::int32_t*>(data)[index] = static_cast<std::int32_t>(value);
  } else if (dtype == DType::f32) {
    reinterpret_cast<float*>(data)[index] = single;
  } else {
    reinterpret_cast<double*>(data)[index] = value;
  }
}

}  // namespace warplight
