#pragma once

// Hopper's asynchronous instructions, each under a name. Only sm_90a code may use them.

#include <cuda.h>

#include "compute/cuda/kernel/tensor_cores.cuh"
#include "compute/ops/matrix/matmul/kernels.hpp"

namespace warplight::ops::hopper {

__device__ __forceinline__ unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

/// Waits for every thread of every block in the cluster.
__device__ __forceinline__ void sync_cluster() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

/// Two warps meet at one of the block's barriers, from 1 to 15.
__device__ __forceinline__ void sync_two_warps(int barrier) {
  asm volatile("bar.sync %0, 64;" ::"r"(barrier) : "memory");
}

/// All of a group of four warps gives up registers, or waits for those that another has given up.
template <int Registers>
__device__ __forceinline__ void shrink_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Registers));
}
template <int Registers>
__device__ __forceinline__ void grow_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Registers));
}

/// A barrier in shared memory. A phase ends when all its arrivals, and all the bytes that it
/// expects, have come.
class Barrier {
 public:
  __device__ void start(int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address()), "r"(arrivals));
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  }

  __device__ void arrive_expecting(int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address()),
                 "r"(bytes)
                 : "memory");
  }

  /// Arrives at this barrier's twin in a block of the cluster.
  __device__ void arrive_in(unsigned block) {
    asm volatile(
        "{ .reg .b32 twin; mapa.shared::cluster.u32 twin, %0, %1; "
        "mbarrier.arrive.shared::cluster.b64 _, [twin]; }" ::"r"(address()),
        "r"(block)
        : "memory");
  }

  /// Waits until the current phase is no longer the one of this parity.
  __device__ void wait(unsigned parity) {
    // NOLINTNEXTLINE(bugprone-infinite-loop): the assembly sets it
    for (unsigned has_ended = 0; has_ended == 0;) {
      asm volatile(
          "{ .reg .pred ended; mbarrier.try_wait.parity.shared::cta.b64 ended, [%1], %2; "
          "selp.u32 %0, 1, 0, ended; }"
          : "=r"(has_ended)
          : "r"(address()), "r"(parity)
          : "memory");
    }
  }

  __device__ unsigned address() const { return shared_address(&state_); }

 private:
  std::uint64_t state_;
};

/// Has the copy engine (TMA) bring a box of a matrix, with zeros for what lies outside it.
__device__ __forceinline__ void fetch_box(void* to, const CUtensorMap& matrix, int column, int row,
                                          Barrier& arrived) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
      "[%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(to)),
      "l"(&matrix), "r"(column), "r"(row), "r"(arrived.address())
      : "memory");
}

/// The same, to that place in both blocks of a cluster of two, for one read of the L2 cache.
__device__ __forceinline__ void fetch_box_for_both(void* to, const CUtensorMap& matrix, int column,
                                                   int row, Barrier& arrived) {
  constexpr std::uint16_t kBothBlocks = 0b11;
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
      ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(shared_address(to)),
      "l"(&matrix), "r"(column), "r"(row), "r"(arrived.address()), "h"(kBothBlocks)
      : "memory");
}

/// Has the copy engine write a box, less what lies outside the matrix.
__device__ __forceinline__ void send_box(const CUtensorMap& matrix, int column, int row,
                                         const void* from) {
  asm volatile(
      "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3]; "
      "cp.async.bulk.commit_group;" ::"l"(&matrix),
      "r"(column), "r"(row), "r"(shared_address(from))
      : "memory");
}

/// Waits until all but the latest `Pending` boxes that this thread sent have left shared memory.
template <int Pending>
__device__ __forceinline__ void await_sent_boxes() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(Pending) : "memory");
}

/// Lets the copy engine see what this thread has written to shared memory.
__device__ __forceinline__ void publish_shared() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/// Tells wgmma where a factor is: in rows of 128 bytes, swizzled in groups of eight.
__device__ __forceinline__ std::uint64_t describe_rows(const void* first) {
  constexpr std::uint64_t kGroupStride = 1024 / 16;
  constexpr std::uint64_t kSwizzle128 = 1;
  return (shared_address(first) & 0x3FFFF) / 16 | 1U << 16 | kGroupStride << 32 | kSwizzle128 << 62;
}

/// One thread's part of a warpgroup's sums, which are 64 rows of up to 256 columns.
template <Precision Format>
using Sums = SumOf<Format>[128];

#define WARPLIGHT_NAMES_128                                           \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, "           \
  "%13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, " \
  "%26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, " \
  "%39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, " \
  "%52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define WARPLIGHT_NAMES_224                                              \
  WARPLIGHT_NAMES_128                                                    \
  ", %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, "  \
  "%77, %78, %79, %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, "    \
  "%90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, " \
  "%103, %104, %105, %106, %107, %108, %109, %110, %111"
#define WARPLIGHT_NAMES_256                                                                      \
  WARPLIGHT_NAMES_224                                                                            \
  ", %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, " \
  "%127"
#define WARPLIGHT_4_SUMS(as, i) as(sums[i]), as(sums[(i) + 1]), as(sums[(i) + 2]), as(sums[(i) + 3])
#define WARPLIGHT_16_SUMS(as, i)                                                         \
  WARPLIGHT_4_SUMS(as, i), WARPLIGHT_4_SUMS(as, (i) + 4), WARPLIGHT_4_SUMS(as, (i) + 8), \
      WARPLIGHT_4_SUMS(as, (i) + 12)
#define WARPLIGHT_64_SUMS(as, i)                                                              \
  WARPLIGHT_16_SUMS(as, i), WARPLIGHT_16_SUMS(as, (i) + 16), WARPLIGHT_16_SUMS(as, (i) + 32), \
      WARPLIGHT_16_SUMS(as, (i) + 48)
#define WARPLIGHT_WGMMA_OF(columns, form, as, operands, ...)                           \
  asm volatile(                                                                        \
      "{ .reg .pred adds; setp.ne.b32 adds, %128, 0; "                                 \
      "wgmma.mma_async.sync.aligned.m64n" #columns form " {" WARPLIGHT_NAMES_##columns \
      "}, " operands "; }"                                                             \
      : WARPLIGHT_64_SUMS(as, 0), WARPLIGHT_64_SUMS(as, 64)                            \
      : "r"(adds ? 1 : 0), "l"(b), __VA_ARGS__)
#define WARPLIGHT_WGMMA(...)                                            \
  do {                                                                  \
    if constexpr (Columns == 224) WARPLIGHT_WGMMA_OF(224, __VA_ARGS__); \
    if constexpr (Columns == 256) WARPLIGHT_WGMMA_OF(256, __VA_ARGS__); \
  } while (false)
#define WARPLIGHT_AWAIT(as)                       \
  asm volatile("wgmma.wait_group.sync.aligned 0;" \
               : WARPLIGHT_64_SUMS(as, 0), WARPLIGHT_64_SUMS(as, 64)::"memory")

/// Starts to multiply 64 rows by 224 or 256 columns over 32 bytes of terms, straight from shared
/// memory.
template <Precision Format, int Columns>
__device__ __forceinline__ void start_product(Sums<Format>& sums, std::uint64_t a, std::uint64_t b,
                                              bool adds) {
  if constexpr (Format == Precision::f16)
    WARPLIGHT_WGMMA("k16.f32.f16.f16", "+f", "%130, %129, adds, 1, 1, 0, 0", "l"(a));
  if constexpr (Format == Precision::bf16)
    WARPLIGHT_WGMMA("k16.f32.bf16.bf16", "+f", "%130, %129, adds, 1, 1, 0, 0", "l"(a));
  if constexpr (Format == Precision::int8)
    WARPLIGHT_WGMMA("k32.s32.s8.s8", "+r", "%130, %129, adds", "l"(a));
}

/// The same in tf32, with the rows in registers as for mma. They must stay until it has ended.
template <int Columns>
__device__ __forceinline__ void start_tf32_product(float (&sums)[128], const cuda::Quad& a,
                                                   std::uint64_t b, bool adds) {
  WARPLIGHT_WGMMA("k8.f32.tf32.tf32", "+f", "{%130, %131, %132, %133}, %129, adds, 1, 1", "r"(a[0]),
                  "r"(a[1]), "r"(a[2]), "r"(a[3]));
}

/// The same for 128 columns in fp8.
__device__ __forceinline__ void start_half_product(float (&sums)[64], std::uint64_t a,
                                                   std::uint64_t b, bool adds) {
  asm volatile(
      "{ .reg .pred adds; setp.ne.b32 adds, %66, 0; "
      "wgmma.mma_async.sync.aligned.m64n128k32.f32.e4m3.e4m3 {" WARPLIGHT_NAMES_128
      "}, %64, %65, adds, 1, 1; }"
      : WARPLIGHT_64_SUMS("+f", 0)
      : "l"(a), "l"(b), "r"(adds ? 1 : 0));
}

__device__ __forceinline__ void await_half_product(float (&sums)[64]) {
  asm volatile("wgmma.wait_group.sync.aligned 0;" : WARPLIGHT_64_SUMS("+f", 0)::"memory");
}

__device__ __forceinline__ void open_product_group() {
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ __forceinline__ void close_product_group() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

__device__ __forceinline__ void await_all_but_last_group() {
  asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
}

/// Naming the sums keeps the compiler from reading them any earlier.
template <Precision Format>
__device__ __forceinline__ void await_sums(Sums<Format>& sums) {
  if constexpr (Format == Precision::int8) WARPLIGHT_AWAIT("+r");
  if constexpr (Format != Precision::int8) WARPLIGHT_AWAIT("+f");
}

#undef WARPLIGHT_AWAIT
#undef WARPLIGHT_WGMMA
#undef WARPLIGHT_WGMMA_OF
#undef WARPLIGHT_64_SUMS
#undef WARPLIGHT_16_SUMS
#undef WARPLIGHT_4_SUMS
#undef WARPLIGHT_NAMES_256
#undef WARPLIGHT_NAMES_224
#undef WARPLIGHT_NAMES_128

}  // namespace warplight::ops::hopper
