#pragma once

// Marks a function that both kernels and CPU code call, so that the maths is written once and
// can be tested without a GPU.
#ifdef __CUDACC__
#define WARPLIGHT_PORTABLE __host__ __device__ __forceinline__
#else
#define WARPLIGHT_PORTABLE inline
#endif

// The same for one that is seldom called, and too long to be repeated at every call.
#ifdef __CUDACC__
#define WARPLIGHT_SELDOM __host__ __device__ inline __attribute__((noinline))
#else
#define WARPLIGHT_SELDOM inline __attribute__((noinline))
#endif

// Unrolling keeps an array that a loop indexes in registers.
#ifdef __CUDA_ARCH__
#define WARPLIGHT_UNROLL _Pragma("unroll")
#else
#define WARPLIGHT_UNROLL
#endif

// Compiles a function for wider vector units too, and picks one as the program loads. Put it on
// the function that holds a hot loop. The loader would run the choice before TSan is ready.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__CUDACC__) && \
    !defined(__SANITIZE_THREAD__)
#define WARPLIGHT_VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#else
#define WARPLIGHT_VECTORISED
#endif

namespace warplight {

inline constexpr bool kBuiltWithCuda = WARPLIGHT_HAS_CUDA != 0;

template <class T>
WARPLIGHT_PORTABLE constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
WARPLIGHT_PORTABLE constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

template <class T>
WARPLIGHT_PORTABLE constexpr T clamp_to(T value, T low, T high) {
  return lesser(greater(value, low), high);
}

/// `bits` is not zero. std::countr_zero compiles in a kernel too, but gives nonsense there.
WARPLIGHT_PORTABLE int lowest_bit_of(unsigned bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

/// `count / size`, rounded up. Both are positive.
template <class T>
WARPLIGHT_PORTABLE constexpr T divide_up(T count, T size) {
  return count / size + (count % size != 0 ? 1 : 0);
}

template <class T>
WARPLIGHT_PORTABLE constexpr T round_up(T count, T multiple) {
  return divide_up(count, multiple) * multiple;
}

}  // namespace warplight
