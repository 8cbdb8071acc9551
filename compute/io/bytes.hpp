#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "compute/io/input.hpp"

namespace warplight::io {

static_assert(std::endian::native == std::endian::little, "the readers assume this byte order");

/// The number at `from`, which need not be aligned.
template <class T>
T load(const char* from, bool is_big_endian = false) {
  std::array<char, sizeof(T)> bytes{};
  std::memcpy(bytes.data(), from, sizeof(T));
  if (is_big_endian) std::ranges::reverse(bytes);
  return std::bit_cast<T>(bytes);
}

/// `count` bytes from `offset`. Throws if the file ends before they do.
inline std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t count) {
  if (offset > bytes.size() || count > bytes.size() - offset) throw truncated_error();
  return bytes.substr(offset, count);
}

template <class T>
T little_endian(std::string_view bytes, std::uint64_t offset) {
  return load<T>(slice(bytes, offset, sizeof(T)).data());
}

template <class T>
T big_endian(std::string_view bytes, std::uint64_t offset) {
  return load<T>(slice(bytes, offset, sizeof(T)).data(), true);
}

inline std::string big_endian_bytes(std::uint32_t number) {
  const auto bytes = std::bit_cast<std::array<char, 4>>(number);
  return {bytes.rbegin(), bytes.rend()};
}

/// Number `index` of a row of `bits`-wide numbers, packed from the high bit down.
inline std::uint32_t packed_sample(const char* row, std::int64_t index, int bits) {
  std::uint32_t value = 0;
  for (std::int64_t bit = index * bits; bit < (index + 1) * bits; ++bit) {
    value = value << 1 | (static_cast<std::uint8_t>(row[bit / 8]) >> (7 - bit % 8) & 1);
  }
  return value;
}

/// The value of an IEEE half-precision number.
inline float from_half(std::uint16_t half) {
  const int exponent = half >> 10 & 31;
  const auto fraction = static_cast<float>(half & 1023);
  float size = exponent == 0 ? fraction * 0x1p-24F : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return half >= 0x8000 ? -size : size;
}

/// For C interfaces that take unsigned bytes.
inline const std::uint8_t* unsigned_data(std::string_view bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

/// Refuses a header that promises more than `stored_bytes` could hold at the format's best ratio.
inline void require_plausible(double promised_bytes, std::uint64_t stored_bytes, double ratio = 1) {
  if (promised_bytes <= static_cast<double>(stored_bytes) * ratio) return;
  throw ratio == 1 ? truncated_error() : overstated_error();
}

}  // namespace warplight::io
