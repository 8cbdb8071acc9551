// Calls a user's formula, pixel function or voxel function for every part of the result. It is
// compiled after it.

#if WARPLIGHT_IS_FORMULA

// Makes four neighbouring samples, which move in one instruction. Rows have room past their ends.
inline void warplight_make(const user::Input& a, const user::Input& b, const user::Output& out,
                           int pack, int y) {
  const auto samples = reinterpret_cast<const WarplightPack<InSample, 4>*>(a.row(y))[pack];
  WarplightPack<OutSample, 4> results = {};
  for (int i = 0; i < 4; ++i) {
    const int x = (4 * pack + i) / warplight_channels;
    const int c = (4 * pack + i) % warplight_channels;
    if (x >= out.width) break;
    const Real first = samples.at[i] * Real(a.scale);
    const Real second = WARPLIGHT_HAS_B ? b.at(x, y, b.channels == 1 ? 0 : c) : 0;
    const bool is_alpha = WARPLIGHT_KEEPS_ALPHA && c == warplight_channels - 1;
    results.at[i] =
        out.stored(is_alpha ? first : user::formula(first, second, x, y, c, out.width, out.height));
  }
  reinterpret_cast<WarplightPack<OutSample, 4>*>(out.row(y))[pack] = results;
}

inline int warplight_across(const WarplightPlane& out) {
  return (out.width * warplight_channels + 3) / 4;
}
using WarplightSource = user::Input;

#elif WARPLIGHT_HAS_VOLUMES

// The rows of the output's planes follow each other.
inline void warplight_make(const user::Volume& a, const user::Volume& b, const user::Output& out,
                           int x, int row) {
#if WARPLIGHT_HAS_B
  out.set(x, row, Real(user::voxel(x, row % a.height, row / a.height, a, b)));
#else
  out.set(x, row, Real(user::voxel(x, row % a.height, row / a.height, a)));
#endif
}

inline int warplight_across(const WarplightPlane& out) { return out.width; }
using WarplightSource = user::Volume;

#else

inline float4 warplight_colour(float4 colour) { return colour; }
inline float4 warplight_colour(float3 colour) { return {colour.x, colour.y, colour.z, 1}; }
inline float4 warplight_colour(float grey) { return {grey, grey, grey, 1}; }

inline void warplight_make(const user::Texture& a, const user::Texture& b, const user::Output& out,
                           int x, int y) {
#if WARPLIGHT_HAS_B
  out.set(x, y, warplight_colour(user::pixel(x, y, a, b)));
#else
  out.set(x, y, warplight_colour(user::pixel(x, y, a)));
#endif
}

inline int warplight_across(const WarplightPlane& out) { return out.width; }
using WarplightSource = user::Texture;

#endif

#ifdef __CUDACC_RTC__
__global__ void warplight_kernel(WarplightSource a, WarplightSource b, user::Output out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  // A grid is at most 65535 blocks high.
  for (int y = blockIdx.y * blockDim.y + threadIdx.y; y < out.height; y += gridDim.y * blockDim.y) {
    if (x < warplight_across(out)) warplight_make(a, b, out, x, y);
  }
}
#else
extern "C" WARPLIGHT_EXPORT __attribute__((flatten)) void warplight_rows(
    const WarplightPlane* planes, int first, int end) {
  const WarplightSource a{planes[0]};
  const WarplightSource b{planes[1]};
  const user::Output out{planes[2]};
  for (int y = first; y < end; ++y) {
    for (int x = 0; x < warplight_across(out); ++x) warplight_make(a, b, out, x, y);
  }
}
#endif
