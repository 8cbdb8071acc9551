#pragma once

// Changes to memory that other threads change too, for code that runs on the CPU and the GPU.
// They order nothing else: a result is read only once the whole job has ended.

#include <atomic>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "compute/core/parallel/portable.hpp"

namespace warplight {

#ifdef __CUDA_ARCH__
/// CUDA's 64-bit atomics are spelt for unsigned long long only. Adding and swapping do not mind.
template <class T>
using AtomicWord =
    std::conditional_t<std::is_integral_v<T> && sizeof(T) == 8, unsigned long long, T>;
#endif

template <class T>
WARPLIGHT_PORTABLE T load_atomically(const T* from) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile T*>(from);
#else
  T value;
  __atomic_load(from, &value, __ATOMIC_RELAXED);
  return value;
#endif
}

template <class T>
WARPLIGHT_PORTABLE void store_atomically(T* to, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  *static_cast<volatile T*>(to) = value;
#else
  __atomic_store(to, &value, __ATOMIC_RELAXED);
#endif
}

/// Writes `value` if `expected` is there, and returns what was there.
template <class T>
WARPLIGHT_PORTABLE T swap_if_equal(T* to, std::type_identity_t<T> expected,
                                   std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(reinterpret_cast<AtomicWord<T>*>(to), expected, value);
#else
  __atomic_compare_exchange(to, &expected, &value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
#endif
}

/// Returns what was there.
template <class T>
WARPLIGHT_PORTABLE T add_atomically(T* to, std::type_identity_t<T> amount) {
#ifdef __CUDA_ARCH__
  return atomicAdd(reinterpret_cast<AtomicWord<T>*>(to), amount);
#else
  return std::atomic_ref(*to).fetch_add(amount, std::memory_order_relaxed);
#endif
}

/// Keeps the larger of two unsigned numbers, and says whether that is the new one. Most calls
/// change nothing, and a plain read finds that out far more cheaply.
template <class T>
WARPLIGHT_PORTABLE bool raise_atomically(T* to, std::type_identity_t<T> value) {
  static_assert(std::is_unsigned_v<T>);
  T old = load_atomically(to);
#ifdef __CUDA_ARCH__
  return old < value && atomicMax(reinterpret_cast<AtomicWord<T>*>(to), value) < value;
#else
  while (old < value &&
         !__atomic_compare_exchange_n(to, &old, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return old < value;
#endif
}

// These are for memory that many GPU threads share, but that on the CPU belongs to one thread: its
// own copy of an accumulator, say. The CPU then pays nothing for atomics that it does not need.

template <class T>
WARPLIGHT_PORTABLE void add_to_own(T* to, std::type_identity_t<T> amount) {
#ifdef __CUDA_ARCH__
  add_atomically(to, amount);
#else
  *to += amount;
#endif
}

template <class T>
WARPLIGHT_PORTABLE void raise_own(T* to, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  raise_atomically(to, value);
#else
  *to = greater(*to, value);
#endif
}

template <class T>
WARPLIGHT_PORTABLE T swap_own_if_equal(T* to, std::type_identity_t<T> expected,
                                       std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  return swap_if_equal(to, expected, value);
#else
  const T old = *to;
  if (old == expected) *to = value;
  return old;
#endif
}

/// Bits that are in the order of the numbers, so that sorts and atomics can compare them. Both
/// zeros are one, and no number has all bits set or all clear. It is not for NaN.
WARPLIGHT_PORTABLE std::uint64_t ordered_bits_of(double number) {
  constexpr std::uint64_t kSign = std::uint64_t{1} << 63;
  const auto bits = std::bit_cast<std::uint64_t>(number == 0 ? 0.0 : number);
  return bits >= kSign ? ~bits : bits | kSign;
}

WARPLIGHT_PORTABLE double number_with(std::uint64_t ordered_bits) {
  constexpr std::uint64_t kSign = std::uint64_t{1} << 63;
  return std::bit_cast<double>(ordered_bits >= kSign ? ordered_bits ^ kSign : ~ordered_bits);
}

}  // namespace warplight
