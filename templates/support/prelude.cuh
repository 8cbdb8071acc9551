// What a user's code can use. It is compiled before that code, by NVRTC and by the host's compiler.
// InSample, OutSample and Real are already defined. docs/kernels.md describes all of this.

#ifndef __CUDACC_RTC__
// The C library's own declarations: <cmath> would take most of the time of a compilation.
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <math.h>
#undef _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <assert.h>
extern "C" int printf(const char*, ...);

#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline
#define WARPLIGHT_EXPORT __attribute__((visibility("default")))

struct float2 {
  float x, y;
};
struct float3 {
  float x, y, z;
};
struct alignas(16) float4 {
  float x, y, z, w;
};
inline float2 make_float2(float x, float y) { return {x, y}; }
inline float3 make_float3(float x, float y, float z) { return {x, y, z}; }
inline float4 make_float4(float x, float y, float z, float w) { return {x, y, z, w}; }
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }
#define __sinf sinf
#define __cosf cosf
#define __expf expf
#define __logf logf
#define __powf powf

// CUDA has these for floats too, and the C library only for doubles.
#define WARPLIGHT_FOR_FLOATS(name)                    \
  inline float name(float x) { return ::name##f(x); } \
  template <class T>                                  \
  double name(T x) {                                  \
    return ::name(static_cast<double>(x));            \
  }
namespace user {
WARPLIGHT_FOR_FLOATS(sqrt)
WARPLIGHT_FOR_FLOATS(exp)
WARPLIGHT_FOR_FLOATS(log)
WARPLIGHT_FOR_FLOATS(sin)
WARPLIGHT_FOR_FLOATS(cos)
WARPLIGHT_FOR_FLOATS(tan)
WARPLIGHT_FOR_FLOATS(tanh)
WARPLIGHT_FOR_FLOATS(fabs)
WARPLIGHT_FOR_FLOATS(floor)
WARPLIGHT_FOR_FLOATS(ceil)
WARPLIGHT_FOR_FLOATS(round)
template <class T>
bool isnan(T x) {
  return __builtin_isnan(x);
}
template <class T>
bool isinf(T x) {
  return __builtin_isinf(x);
}
template <class T>
bool isfinite(T x) {
  return __builtin_isfinite(x);
}
}  // namespace user
#else
// CUDA's own assert is a hardware fault, and a GPU's OpenGL does not always survive one. This one
// only ends the thread, and leaves word for the host.
extern "C" {
__device__ int warplight_has_failed;
}
__noinline__ inline void warplight_fail(const char* file, int line, const char* test) {
  if (atomicExch(&warplight_has_failed, 1) == 0)
    printf("%s:%d: Assertion `%s' failed.\n", file, line, test);
  asm volatile("exit;");
}
#undef assert
#define assert(test) ((test) ? void() : warplight_fail(__FILE__, __LINE__, #test))
#endif

// These are templates so that a user's own operators take precedence.
#define WARPLIGHT_OPERATORS(op, assignment)                  \
  template <int = 0>                                         \
  float2 operator op(float2 a, float2 b) {                   \
    return {a.x op b.x, a.y op b.y};                         \
  }                                                          \
  template <int = 0>                                         \
  float3 operator op(float3 a, float3 b) {                   \
    return {a.x op b.x, a.y op b.y, a.z op b.z};             \
  }                                                          \
  template <int = 0>                                         \
  float4 operator op(float4 a, float4 b) {                   \
    return {a.x op b.x, a.y op b.y, a.z op b.z, a.w op b.w}; \
  }                                                          \
  WARPLIGHT_WITH_NUMBER(op, assignment, float2, s, s)        \
  WARPLIGHT_WITH_NUMBER(op, assignment, float3, s, s, s)     \
  WARPLIGHT_WITH_NUMBER(op, assignment, float4, s, s, s, s)
#define WARPLIGHT_WITH_NUMBER(op, assignment, V, ...) \
  template <int = 0>                                  \
  V operator op(V v, float s) {                       \
    return v op V{__VA_ARGS__};                       \
  }                                                   \
  template <int = 0>                                  \
  V operator op(float s, V v) {                       \
    return V{__VA_ARGS__} op v;                       \
  }                                                   \
  template <class T>                                  \
  V& operator assignment(V& v, T other) {             \
    return v = v op other;                            \
  }
WARPLIGHT_OPERATORS(+, +=)
WARPLIGHT_OPERATORS(-, -=)
WARPLIGHT_OPERATORS(*, *=)
WARPLIGHT_OPERATORS(/, /=)

// compute/user/protocol.hpp has the same layout.
struct WarplightPlane {
  char* bytes;
  long long pitch;  // Bytes from one row to the next.
  unsigned long long handle;
  int width, height, channels;
  int step;  // Samples from one pixel to the next.
  int border;
  float scale;  // From stored values to 0..1.
  int depth;    // Of a volume.
  float texture_x, texture_y, texture_z;

  // The borders are clamp, mirror, wrap and zero.
  int inside(int index, int size) const {
    if (static_cast<unsigned>(index) < static_cast<unsigned>(size)) return index;
    if (border == 0) return index < 0 ? 0 : size - 1;
    if (border == 3) return -1;
    const int distance = index < 0 ? -1 - index : index;
    const bool reversed = border == 2 ? index < 0 : distance / size % 2 == 1;
    return reversed ? size - 1 - distance % size : distance % size;
  }
};

template <class T, int N>
struct alignas(N == 3               ? sizeof(T)
               : N * sizeof(T) > 16 ? 16
                                    : N * sizeof(T)) WarplightPack {
  T at[N];
};

namespace user {

[[maybe_unused]] constexpr Real pi = 3.14159265358979323846;

// Unlike the library's, these take any mix of types.
template <class A, class B>
auto min(A a, B b) {
  return b < a ? b : a;
}
template <class A, class B>
auto max(A a, B b) {
  return a < b ? b : a;
}
template <class T>
T abs(T x) {
  return x < 0 ? -x : x;
}
template <class T, class A, class B>
auto clamp(T x, A low, B high) {
  return min(max(x, low), high);
}
template <class A, class B, class T>
auto mix(A a, B b, T share) {
  return a + (b - a) * share;
}
template <class A, class B>
auto pow(A base, B exponent) {
  if constexpr (sizeof(base + exponent) == 4)
    return ::powf(base, exponent);
  else
    return ::pow(static_cast<double>(base), static_cast<double>(exponent));
}
/// As a texture unit mixes: a texel with no weight is left out, even if it is not a number.
template <class T>
T warplight_between(T a, T b, float share) {
  return share == 0 ? a : mix(a, b, share);
}
template <int = 0>
float luminance(float4 c) {
  return 0.2126f * c.x + 0.7152f * c.y + 0.0722f * c.z;
}

struct Input : WarplightPlane {
  const InSample* row(int y) const { return reinterpret_cast<const InSample*>(bytes + y * pitch); }
  Real at(int x, int y, int channel = 0) const { return row(y)[x * step + channel] * Real(scale); }
};

struct Output : WarplightPlane {
  OutSample* row(int y) const { return reinterpret_cast<OutSample*>(bytes + y * pitch); }
  void set(int x, int y, Real value) const { set(x, y, 0, value); }
  void set(int x, int y, int channel, Real value) const {
    row(y)[x * step + channel] = stored(value);
  }

  void set(int x, int y, float4 colour) const {
    const float values[] = {colour.x, warplight_channels == 2 ? colour.w : colour.y, colour.z,
                            colour.w};
    WarplightPack<OutSample, warplight_channels> pixel;
    for (int c = 0; c < warplight_channels; ++c) pixel.at[c] = stored(values[c]);
    reinterpret_cast<decltype(pixel)*>(row(y))[x] = pixel;
  }

  static OutSample stored(Real value) {
    if constexpr (sizeof(OutSample) > 2) return value;
    constexpr float white = sizeof(OutSample) == 1 ? 255 : 65535;
    return static_cast<OutSample>(static_cast<int>(__saturatef(value) * white + 0.5f));
  }
};

struct Texture : WarplightPlane {
  float4 at(int x, int y) const {
    x = inside(x, width);
    y = inside(y, height);
    if (x < 0 || y < 0) return spread({0, 0, 0, 0});
    const InSample* p = reinterpret_cast<const InSample*>(bytes + y * pitch) + x * step;
    if (step == 4) {
      const auto four = *reinterpret_cast<const WarplightPack<InSample, 4>*>(p);
      return spread(make_float4(four.at[0], four.at[1], four.at[2], four.at[3]) * scale);
    }
    return spread(make_float4(p[0], step > 1 ? p[1] : 0, step > 2 ? p[2] : 0, 0) * scale);
  }

  float4 sample(float x, float y) const {
#ifdef __CUDACC_RTC__
    float4 texel = {0, 0, 0, 0};
    x *= texture_x;
    y *= texture_y;
    if (step == 4) {
      texel = ::tex2D<float4>(handle, x, y);
    } else if (step == 2) {
      const float2 pair = ::tex2D<float2>(handle, x, y);
      texel = {pair.x, pair.y, 0, 0};
    } else {
      texel.x = ::tex2D<float>(handle, x, y);
    }
    // The hardware has already scaled integers.
    return spread(sizeof(InSample) > 2 ? texel * scale : texel);
#else
    x = x > -1e9f ? min(x, 1e9f) - 0.5f : -1e9f;
    y = y > -1e9f ? min(y, 1e9f) - 0.5f : -1e9f;
    const int left = floorf(x);
    const int top = floorf(y);
    return warplight_between(warplight_between(at(left, top), at(left + 1, top), x - left),
                             warplight_between(at(left, top + 1), at(left + 1, top + 1), x - left),
                             y - top);
#endif
  }

 private:
  float4 spread(float4 v) const {
    if (channels <= 2) return {v.x, v.x, v.x, channels == 2 ? v.y : 1};
    return {v.x, v.y, v.z, channels == 4 ? v.w : 1};
  }
};

template <class T>
T tex2D(const Texture& texture, float x, float y) {
  if constexpr (sizeof(T) == sizeof(float))
    return texture.sample(x, y).x;
  else
    return texture.sample(x, y);
}

#if WARPLIGHT_HAS_VOLUMES
struct Volume : WarplightPlane {
  float at(int x, int y, int z) const {
    x = inside(x, width);
    y = inside(y, height);
    z = inside(z, depth);
    if (x < 0 || y < 0 || z < 0) return 0;
    return reinterpret_cast<const InSample*>(bytes + (1LL * z * height + y) * pitch)[x] * scale;
  }

  float sample(float x, float y, float z) const {
#ifdef __CUDACC_RTC__
    const float texel = ::tex3D<float>(handle, x * texture_x, y * texture_y, z * texture_z);
    return sizeof(InSample) > 2 ? texel * scale : texel;
#else
    const auto from_centre = [](float at) { return at > -1e9f ? min(at, 1e9f) - 0.5f : -1e9f; };
    x = from_centre(x);
    y = from_centre(y);
    z = from_centre(z);
    const int left = floorf(x);
    const int top = floorf(y);
    const int front = floorf(z);
    const auto in_plane = [&](int plane) {
      return warplight_between(
          warplight_between(at(left, top, plane), at(left + 1, top, plane), x - left),
          warplight_between(at(left, top + 1, plane), at(left + 1, top + 1, plane), x - left),
          y - top);
    };
    return warplight_between(in_plane(front), in_plane(front + 1), z - front);
#endif
  }
};

template <class T>
T tex3D(const Volume& volume, float x, float y, float z) {
  return volume.sample(x, y, z);
}
#endif

}  // namespace user
