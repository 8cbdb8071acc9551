#pragma once

#include "compute/cuda/stream/queue.hpp"
#include "compute/ops/sampling/warp/mipmap.hpp"

namespace warplight::ops::sampling {

/// Each pixel of `out` is read from `in` at the point that `mapping` gives it.
struct Warp {
  ConstView in;
  View out;
  Mapping mapping;
  Filter filter;
  Border border;

  bool is_affine_bilinear() const {
    return mapping.form == Mapping::Form::affine && filter == Filter::bilinear;
  }
};

void launch_warp_global(cuda::Queue& queue, const Warp& warp);
void launch_warp_texture(cuda::Queue& queue, const Warp& warp);
inline bool suits_tuned_warp(const Mapping& mapping, Filter filter) {
  return mapping.form == Mapping::Form::affine &&
         (filter == Filter::bilinear || filter == Filter::bicubic);
}
void launch_warp_tuned(cuda::Queue& queue, const Warp& warp);

Mipmap launch_mipmap(cuda::Queue& queue, const ConstView& image);

}  // namespace warplight::ops::sampling
