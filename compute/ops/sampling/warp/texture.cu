#include "compute/ops/sampling/warp/tiles.cuh"

namespace warplight::ops::sampling {
namespace {

using namespace cuda;

__device__ __forceinline__ float texture_coordinate(Coordinate at) {
  return static_cast<float>(at.cell) + (at.fraction + 0.5F);
}

// Bilinear is a single fetch, which the texture unit blends. The other filters fetch whole
// texels, and so keep their weights exact and break ties as the other variants do.
template <int Channels>
__global__ void warp_texture(Warp warp, TextureSource<Channels> source) {
  const int x = patch_x();
  const int y = patch_y();
  if (x >= warp.out.width || y >= warp.out.height) return;

  const Position position = source_position(warp.mapping, x, y);
  write_any_pixel(warp.out, x, y,
                  warp.filter == Filter::bilinear
                      ? source.fetch(texture_coordinate(position.x), texture_coordinate(position.y))
                      : interpolate(source, position, warp.filter));
}

// The same for the commonest case. A fetch is safe at any position, so nothing stands between
// those of a run and they overlap.
template <class T, int Channels>
__global__ void warp_texture_affine(Warp warp, TextureSource<Channels> source) {
  constexpr int kPixels = kRun<T, Channels>;
  const auto run_column = [](int i) { return patch_x(kPixels) + i * kPatchWidth; };
  const int y = patch_y();
  if (run_column(0) >= warp.out.width || y >= warp.out.height) return;

  Pixel<Channels> run[kPixels];
#pragma unroll
  for (int i = 0; i < kPixels; ++i) {
    const Position position = affine_position(warp.mapping, run_column(i), y);
    run[i] = source.fetch(texture_coordinate(position.x), texture_coordinate(position.y));
  }
#pragma unroll
  for (int i = 0; i < kPixels; ++i) {
    if (run_column(i) < warp.out.width) write_pixel<T>(warp.out, run_column(i), y, run[i]);
  }
}

// One texture for each level. CUDA's own mipmapped arrays would need a copy of the source, and
// memory from outside the pool.
struct LevelTextures {
  Texture level[kMostLevels];
  int levels;
};

template <int Channels>
__global__ void warp_mipmap_texture(Warp warp, LevelTextures textures) {
  const int x = patch_x();
  const int y = patch_y();
  if (x >= warp.out.width || y >= warp.out.height) return;

  const auto bilinear = [&](int level, Point point) {
    return TextureSource<Channels>{textures.level[level]}.fetch(static_cast<float>(point.x),
                                                                static_cast<float>(point.y));
  };
  const Footprint footprint = footprint_of(warp.mapping, x, y, textures.levels);
  write_any_pixel(warp.out, x, y, trilinear<Channels>(warp.in, footprint, bilinear));
}

LevelTextures level_textures(Queue& queue, const Warp& warp) {
  const Mipmap mipmap = launch_mipmap(queue, warp.in);
  LevelTextures textures{{}, mipmap.levels};
  for (int i = 0; i < mipmap.levels; ++i) {
    textures.level[i] = texture_of(queue, mipmap.level[i], TextureFilter::linear, warp.border);
  }
  return textures;
}

template <int Channels>
void launch_for_channels(Queue& queue, const Warp& warp) {
  if (warp.filter == Filter::mipmap) {
    return launch(queue, {"warp_mipmap_texture"}, warp_mipmap_texture<Channels>,
                  patches_over(warp.out), warp, level_textures(queue, warp));
  }
  const auto filter =
      warp.filter == Filter::bilinear ? TextureFilter::linear : TextureFilter::point;
  const TextureSource<Channels> source{texture_of(queue, warp.in, filter, warp.border)};
  if (!warp.is_affine_bilinear()) {
    return launch(queue, {"warp_texture"}, warp_texture<Channels>, patches_over(warp.out), warp,
                  source);
  }
  with_pixel_type(warp.out.dtype, [&]<class T>(T) {
    launch(queue, {"warp_texture_affine"}, warp_texture_affine<T, Channels>,
           patches_over(warp.out, kRun<T, Channels>), warp, source);
  });
}

}  // namespace

void launch_warp_texture(Queue& queue, const Warp& warp) {
  with_channel_count(warp.in.channels, [&](auto channels) {
    launch_for_channels<decltype(channels)::value>(queue, warp);
  });
}

}  // namespace warplight::ops::sampling
