// Any kernel, as a band for each of its rows.
//
// A warp makes 16 columns of 64 rows, as eight products that each take every eighth row. For the
// kernel's next row, each product then needs the very pixels that its neighbour has just used, so
// one load from shared memory feeds 24 instructions.

#include <cmath>
#include <vector>

#include "compute/ops/filter/banded/band.cuh"
#include "compute/ops/filter/banded/banded.hpp"
#include "compute/ops/filter/banded/planes.cuh"

namespace warplight::ops::banded {
namespace {

using namespace cuda;

constexpr int kWarps = 4;
constexpr int kThreads = kWarps * kWarpSize;
constexpr int kColumns = kWarps * kResults;
constexpr int kProducts = 8;
constexpr int kRows = 8 * kProducts;
constexpr int kGroup = Bordered::kGroup;
/// The sums of a larger kernel could overflow, and its tile would not fit.
constexpr int kLongestSide = 145;

struct Bands {
  const Quad* parts;  ///< By step, row of the kernel, digit and lane.
  int steps;
  bool ends_in_half;  ///< The second half of the last step has no weights.
  int rows;
  int margin;
  int above;
  float unit;  ///< What a weight of 1 stands for.

  WARPLIGHT_PORTABLE int width() const { return kColumns - kResults + steps * kTerms; }
  /// Each eighth row begins 16 bytes later, and so in other banks.
  WARPLIGHT_PORTABLE int start_of(int row) const { return row * width() + row / 8 * 16; }
};

__device__ __forceinline__ void load_tile(const Bordered& in, const Bands& bands, int left, int top,
                                          std::uint8_t* tile) {
  constexpr int kAtOnce = 6;
  const int groups = bands.width() / kGroup;
  const int rows_apart = kThreads / groups;
  const int x = static_cast<int>(threadIdx.x) % groups * kGroup;
  const int first = static_cast<int>(threadIdx.x) / groups;
  const int rows = first < rows_apart ? kRows + bands.rows - 1 : 0;
  const Bordered::Column column = in.column(blockIdx.z, left + x);
  for (int y = first; y < rows; y += kAtOnce * rows_apart) {
    Words<2> pixels[kAtOnce];
#pragma unroll
    for (int i = 0; i < kAtOnce; ++i)
      column.load(top + lesser(y + i * rows_apart, rows), pixels[i]);
#pragma unroll
    for (int i = 0; i < kAtOnce; ++i) {
      if (const int row = y + i * rows_apart; row < rows)
        store_pack(reinterpret_cast<unsigned*>(tile + bands.start_of(row) + x), pixels[i]);
    }
  }
}

__global__ void __launch_bounds__(kThreads, 3)
    convolve_by_bands(const __grid_constant__ Bordered in,
                      const __grid_constant__ Planes<View> outs, Bands bands, int first_tile) {
  std::uint8_t* tile = dynamic_shared<std::uint8_t>();
  const int lane = threadIdx.x % kWarpSize;
  const int own_left = static_cast<int>(threadIdx.x) / kWarpSize * kResults;
  const int left = block_column() * kColumns;
  const int top = (first_tile + static_cast<int>(blockIdx.y)) * kRows;
  load_tile(in, bands, left - bands.margin, top - bands.above, tile);
  __syncthreads();

  int sums[kProducts][kDigits][4] = {};
  const Quad* parts = bands.parts + lane;
  Quad coming[kDigits];
  const auto fetch_weights = [&] {
#pragma unroll
    for (Quad& digit : coming) digit = *parts, parts += kWarpSize;
  };
  fetch_weights();
  const auto take_step = [&](int step, auto is_half) {
    const std::uint8_t* pixels = tile + bands.start_of(lane % 8 * 8 + lane / 16) + own_left +
                                 step * kTerms + lane / 8 % 2 * 16;
    Quad window[kProducts];  // Each has two rows' factors.
#pragma unroll
    for (int i = 0; i < kProducts / 2; ++i) window[i] = load_blocks(pixels + 2 * i * bands.width());
    for (int first = 0; first < bands.rows; first += kProducts) {
      pixels += bands.start_of(kProducts);
#pragma unroll
      for (int row = 0; row < kProducts; ++row) {
        if (first + row >= bands.rows) break;
        if (row % 2 == 0) window[(kProducts + row) / 2] = load_blocks(pixels + row * bands.width());
        const Quad weights[] = {coming[0], coming[1], coming[2]};
        fetch_weights();
#pragma unroll
        for (int i = 0; i < kProducts * kDigits; ++i) {
          const int at = row + i % kProducts;
          const unsigned* factor = &window[at / 2][at % 2 * 2];
          auto& own = sums[i % kProducts][i / kProducts];
          if constexpr (decltype(is_half)::value) {
            multiply_16_bytes(own, weights[i / kProducts], factor[0]);
          } else {
            multiply_bytes<false>(own, weights[i / kProducts], factor[0], factor[1]);
          }
        }
      }
#pragma unroll
      for (int i = 0; i < kProducts / 2; ++i) window[i] = window[i + kProducts / 2];
    }
  };
  for (int step = 0; step < bands.steps - (bands.ends_in_half ? 1 : 0); ++step)
    take_step(step, std::false_type{});
  if (bands.ends_in_half) take_step(bands.steps - 1, std::true_type{});

  const View& out = outs.at[blockIdx.z];
  const int x = left + own_left + lane / 4 * 2;
#pragma unroll
  for (int i = 0; i < 2 * kProducts; ++i) {
    const auto& own = sums[i % kProducts];
    const auto result = [&](int at) {
      const float low = static_cast<float>(own[1][at] + (own[0][at] >> 8));
      return to_pixel<std::uint8_t>((static_cast<float>(own[2][at]) * 256 + low) *
                                    (256 * bands.unit));
    };
    const int y = top + lane % 4 * 2 * kProducts + i;
    if (x < out.width && y < out.height) {
      store_pack(out.row<std::uint8_t>(y) + x,
                 Pack<std::uint8_t, 2>{result(i / kProducts), result(2 + i / kProducts)});
    }
  }
}

}  // namespace

bool launch_stencil(Queue& queue, const Stencil& stencil, const float* weights) {
  constexpr double kMostError = 2e-4;  // In levels, for the worst of all images.
  constexpr double kSpeed = 16;
  if (stencil.out.dtype != DType::u8 || greater(stencil.rows, stencil.cols) > kLongestSide)
    return false;
  const int taps = stencil.rows * stencil.cols;
  float largest = 0;
  for (int i = 0; i < taps; ++i) largest = greater(largest, std::abs(weights[i]));
  const int margin = round_up(stencil.left(), kGroup);
  const int halves = divide_up(margin + kResults + stencil.cols / 2, kTerms / 2);
  Bands bands{.parts = nullptr,
              .steps = divide_up(halves, 2),
              .ends_in_half = halves % 2 == 1,
              .rows = stencil.rows,
              .margin = margin,
              .above = stencil.above(),
              .unit = greater(largest / kLargestWeight, 1e-30F)};

  // The kernel fetches one row's parts ahead.
  std::vector<Quad> parts((bands.steps * bands.rows + 1) * kDigits * kWarpSize);
  double errors[2] = {};  // Of the weights that were rounded up, and down.
  for (int row = 0; row < stencil.rows; ++row) {
    Band band;
    for (int column = 0; column < stencil.cols; ++column) {
      const double weight = weights[row * stencil.cols + column];
      const double whole = std::round(weight / bands.unit);
      errors[whole * bands.unit < weight ? 1 : 0] += 255 * std::abs(whole * bands.unit - weight);
      band.set(margin - stencil.left() + column, static_cast<int>(whole));
    }
    for (int i = 0; i < bands.steps * kDigits * kWarpSize; ++i) {
      const int lane = i % kWarpSize;
      const int digit = i / kWarpSize % kDigits;
      const int step = i / kWarpSize / kDigits;
      parts[((step * bands.rows + row) * kDigits + digit) * kWarpSize + lane] =
          band.part(digit, step, lane, lane / 4 * 2, lane / 4 * 2 + 1);
    }
  }
  // The kernel also drops the lowest digit of a sum.
  if (greater(errors[0], errors[1]) + 256 * bands.unit > kMostError) return false;
  bands.parts = queue.table(parts.data(), parts.size());

  const ConstView& in = stencil.in;
  const Label label{"convolve_by_bands", {.bytes = 2 * in.bytes()}};
  const int shared_bytes = bands.start_of(kRows + round_up(stencil.rows, kProducts));
  with_planes(queue, in, stencil.out, stencil.colours, [&](const PlaneJob& planes) {
    // No band of tiles is taller than a grid can be.
    const double work = greater(1.0 * taps * kRows * in.row_samples() / kSpeed, 1e6);
    queue.timed(label, [&] {
      const Bordered bordered =
          with_aprons(queue, planes.in, stencil.colours, margin, stencil.border);
      in_bands(queue, label, divide_up(in.height, kRows), work, [&](int first, int count) {
        launch(
            queue, label, convolve_by_bands,
            {dim3(divide_up(in.width, kColumns), count, stencil.colours), kThreads, shared_bytes},
            bordered, planes.out, bands, first);
      });
    });
  });
  return true;
}

}  // namespace warplight::ops::banded
