#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/sampling/crop/kernels.hpp"

namespace warplight::ops::sampling {
namespace {

using namespace cuda;

constexpr int kCopiedRows = 8;

// A pixel is `Words` of the widest word that divides it. A thread copies one word in each of
// several rows, so that enough loads are in flight even when the words are single bytes.
template <class Word, int Words>
__global__ void copy_pixels(PixelCopy copy) {
  const int word = thread_x();
  const int top = thread_y() * kCopiedRows;
  if (word >= copy.out.width * Words) return;

  const int from = (copy.left + word / Words * copy.step_x) * Words + word % Words;
  Word column[kCopiedRows];
#pragma unroll
  for (int r = 0; r < kCopiedRows; ++r) {
    const int y = lesser(top + r, copy.out.height - 1);
    column[r] = copy.in.row<Word>(copy.top + y * copy.step_y)[from];
  }
#pragma unroll
  for (int r = 0; r < kCopiedRows; ++r) {
    if (top + r < copy.out.height) copy.out.row<Word>(top + r)[word] = column[r];
  }
}

template <class Word, int Words = 1>
void launch_words(Queue& queue, const PixelCopy& copy) {
  launch(queue, {"copy_pixels"}, copy_pixels<Word, Words>,
         grid_over(copy.out.width * Words, divide_up(copy.out.height, kCopiedRows), 256, 1), copy);
}

}  // namespace

void launch_pixel_copy(Queue& queue, const PixelCopy& copy) {
  const int pixel_bytes = copy.in.channels * size_of(copy.in.dtype);
  if (copy.step_x == 1 && std::int64_t{copy.left} * pixel_bytes % 16 == 0) {
    // Rows that start on a 16-byte word move in such words, the last of them into the padding.
    const auto words_in = [&](int pixels) {
      return static_cast<int>(divide_up<std::int64_t>(std::int64_t{pixels} * pixel_bytes, 16));
    };
    PixelCopy wide = copy;
    wide.left = words_in(copy.left);
    wide.out.width = words_in(copy.out.width);
    return launch_words<uint4>(queue, wide);
  }
  switch (pixel_bytes) {
    case 1: return launch_words<std::uint8_t>(queue, copy);
    case 2: return launch_words<std::uint16_t>(queue, copy);
    case 3: return launch_words<std::uint8_t, 3>(queue, copy);
    case 4: return launch_words<std::uint32_t>(queue, copy);
    case 6: return launch_words<std::uint16_t, 3>(queue, copy);
    case 8: return launch_words<uint2>(queue, copy);
    case 12: return launch_words<std::uint32_t, 3>(queue, copy);
    default: return launch_words<uint4>(queue, copy);
  }
}

}  // namespace warplight::ops::sampling
