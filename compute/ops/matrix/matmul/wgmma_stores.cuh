#pragma once

// All blocks end their tiles at the same time, and memory would keep them waiting for their stores.
// So a thread holds most of its sums back, and stores them while the next tile is multiplied.

#include "compute/ops/matrix/matmul/wgmma_work.cuh"

namespace warplight::ops::hopper {

/// Stores a thread's sums in parts of 32 common lines.
template <Precision Format, int CommonLines>
class Stores {
 public:
  __device__ Stores(const Work& work, Ring& ring) : work_(work), ring_(ring) {}

  /// Takes the sums of the tile that starts at these lines.
  __device__ __forceinline__ void take(const Sums<Format>& sums, int own, int common) {
    finish();
    own_ = own;
    common_ = common;
#pragma unroll
    for (int part = 0; part < kParts - kHeldParts; ++part) store(sums + part * kPartSums);
#pragma unroll
    for (int i = 0; i < kHeldParts * kPartSums; ++i)
      held_[i] = sums[(kParts - kHeldParts) * kPartSums + i];
    waiting_ = kHeldParts;
  }

  /// Registers cannot be indexed at run time, so the others move up.
  __device__ __forceinline__ void store_one_held() {
    if (waiting_ == 0) return;
    --waiting_;
    store(held_);
#pragma unroll
    for (int i = kPartSums; i < kHeldParts * kPartSums; ++i) held_[i - kPartSums] = held_[i];
  }

  __device__ __forceinline__ void finish() {
#pragma unroll 1
    while (waiting_ > 0) store_one_held();
  }

 private:
  static constexpr int kParts = CommonLines / kBoxColumns;
  static constexpr int kPartSums = kBoxColumns / 2;
  /// As many as there are registers for. Those of fp8 go to its second sums.
  static constexpr int kHeldParts = Format == Precision::fp8 ? 0 : 4;

  // Of each 8 common lines, a thread has two neighbours for its first own line, and then for its
  // second.
  __device__ __forceinline__ void store(const SumOf<Format>* sums) {
    if constexpr (is_turned(Format)) {
      store_turned(sums);
    } else {
      store_box(sums);
    }
    common_ += kBoxColumns;
  }

  __device__ __forceinline__ void store_turned(const float* sums) const {
    const View& c = work_.c;
    const int column = own_ + turned_column();
    const int top = common_ + static_cast<int>(threadIdx.x) % 4 * 2;
#pragma unroll
    for (int i = 0; i < kPartSums / 2; ++i) {
      const int row = top + i / 2 * 8 + i % 2;
      const Pack<float, 2> pair{sums[i / 2 * 4 + i % 2], sums[i / 2 * 4 + i % 2 + 2]};
      if (row >= c.height || column >= c.width) continue;
      float* to = c.row<float>(row) + column;
      if (work_.sends_boxes && column + 1 < c.width) {
        store_pack(to, pair);
      } else {
        to[0] = pair[0];
        if (column + 1 < c.width) to[1] = pair[1];
      }
    }
  }

  // A warp lays its 16 rows out in one box while the copy engine writes the other. If the engine
  // cannot write C, the warp does, a row at a time.
  __device__ __forceinline__ void store_box(const SumOf<Format>* sums) {
    const int lane = threadIdx.x % kWarpSize;
    const int warp = threadIdx.x / kWarpSize;
    const int top = own_ + warp * kWarpLines;
    auto& box = ring_.outgoing[warp][box_ ^= 1];
    if (lane == 0) await_sent_boxes<1>();
    __syncwarp();
#pragma unroll
    for (int i = 0; i < kPartSums / 2; ++i) {
      const int row = i % 2 * 8 + lane / 4;
      const int column = i / 2 * 8 + lane % 4 * 2;
      store_pack(&box[row][swizzled(lane / 4, column)],
                 pair_of<Format>(sums + 2 * i, work_.factors, top + row, common_ + column));
    }
    if (work_.sends_boxes) publish_shared();
    __syncwarp();
    if (work_.sends_boxes) {
      if (lane == 0) send_box(work_.c_boxes, common_, top, box);
    } else if (common_ + lane < work_.c.width) {
#pragma unroll 8
      for (int row = 0; row < kWarpLines; ++row) {
        const float value = box[row][swizzled(row, lane)];
        if (top + row < work_.c.height) work_.c.row<float>(top + row)[common_ + lane] = value;
      }
    }
  }

  const Work& work_;
  Ring& ring_;
  int own_ = 0;
  int common_ = 0;
  int waiting_ = 0;
  int box_ = 0;
  SumOf<Format> held_[greater(kHeldParts, 1) * kPartSums] = {};
};

}  // namespace warplight::ops::hopper
