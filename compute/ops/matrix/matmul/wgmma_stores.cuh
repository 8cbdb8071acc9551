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
  /// As many as there are registers for. A format that waits for each slab has no time to spare
  /// between them.
  static constexpr int kHeldParts = awaits_each_slab(Format) ? 0 : 4;

  // A warp lays 16 rows of C out in one box while the copy engine writes the other. Turned, two
  // warps fill their two boxes together.
  __device__ __forceinline__ void store(const SumOf<Format>* sums) {
    const int lane = threadIdx.x % kWarpSize;
    const int warp = threadIdx.x / kWarpSize;
    const auto meet = [&] { is_turned(Format) ? sync_two_warps(1 + warp / 2) : __syncwarp(); };
    const int top = is_turned(Format) ? common_ + warp % 2 * kWarpLines : own_ + warp * kWarpLines;
    const int left = is_turned(Format) ? own_ + warp / 2 * kBoxColumns : common_;
    common_ += kBoxColumns;
    box_ ^= 1;
    if (lane == 0) await_sent_boxes<1>();
    meet();
    // Of each 8 common lines, a thread has two neighbours for its first own line, and then for its
    // second.
#pragma unroll
    for (int i = 0; i < kPartSums / 2; ++i) {
      if constexpr (is_turned(Format)) {
        const int row = i / 2 % 2 * 8 + lane % 4 * 2 + i % 2;
        store_pack<2>(&ring_.outgoing[warp / 2 * 2 + i / 4][box_][row]
                                     [swizzled(row, turned_column() % kBoxColumns)],
                      {sums[i / 2 * 4 + i % 2], sums[i / 2 * 4 + i % 2 + 2]});
      } else {
        const int row = i % 2 * 8 + lane / 4;
        const int column = i / 2 * 8 + lane % 4 * 2;
        store_pack(&ring_.outgoing[warp][box_][row][swizzled(lane / 4, column)],
                   pair_of<Format>(sums + 2 * i, work_.factors, top + row, left + column));
      }
    }
    if (work_.sends_boxes) publish_shared();
    meet();
    write_box(ring_.outgoing[warp][box_], top, left);
  }

  /// If the copy engine cannot write C, the warp does, a row at a time.
  __device__ __forceinline__ void write_box(const float (&box)[kWarpLines][kBoxColumns], int top,
                                            int left) const {
    const int lane = threadIdx.x % kWarpSize;
    const View& c = work_.c;
    if (work_.sends_boxes) {
      if (lane == 0) send_box(work_.c_boxes, left, top, box);
    } else if (left + lane < c.width) {
      float values[kWarpLines];
#pragma unroll
      for (int row = 0; row < kWarpLines; ++row) values[row] = box[row][swizzled(row, lane)];
      std::byte* to = c.row(top) + (left + lane) * sizeof(float);
#pragma unroll
      for (int row = 0; row < kWarpLines; ++row, to += c.stride) {
        if (top + row < c.height) *reinterpret_cast<float*>(to) = values[row];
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
