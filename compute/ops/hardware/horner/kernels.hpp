#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

/// 1 + x + x² + … for each of N numbers. Their chains of multiply-adds are independent, so one can
/// start while another is still on its way through the pipeline.
template <class T, int N>
WARPLIGHT_PORTABLE void sum_powers(const T (&x)[N], T (&sum)[N], int degree) {
  for (int i = 0; i < N; ++i) sum[i] = 1;
#ifdef __CUDA_ARCH__
#pragma unroll 16
#endif
  for (int power = 0; power < degree; ++power) {
    WARPLIGHT_UNROLL
    for (int i = 0; i < N; ++i) sum[i] = std::fma(sum[i], x[i], T{1});
  }
}

void horner_on_all_cores(const ConstView& in, const View& out, int degree);

void launch_horner(cuda::Queue& queue, const ConstView& in, const View& out, int degree);
/// Untimed, on any stream.
void launch_horner_in_place(CUstream_st* stream, float* numbers, std::int64_t count, int degree);

}  // namespace warplight::ops
