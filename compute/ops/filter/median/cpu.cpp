// Small medians of floats on the CPU, by the networks that the GPU uses. OpenCV's would put a NaN
// anywhere, and finding those afterwards takes passes of its own.

#include "compute/core/parallel/parallel.hpp"
#include "compute/core/value/shape.hpp"
#include "compute/ops/filter/median/kernels.hpp"
#include "compute/ops/filter/median/sorting.hpp"

namespace warplight::ops {
namespace {

struct Sample {
  float value;
};

}  // namespace

template <>
struct Ranks<Sample> {
  static Sample low(Sample a, Sample b) { return {lesser(a.value, b.value)}; }
  static Sample high(Sample a, Sample b) { return {greater(a.value, b.value)}; }
};

namespace {

constexpr int kRun = 512;

/// Each column is sorted once for all the windows that hold it. One with a NaN has it at its top.
template <int Side>
WARPLIGHT_VECTORISED void medians_of_run(const float* first, std::ptrdiff_t stride, int channels,
                                         float* out, int count) {
  float columns[Side][kRun + (Side - 1) * kKernelChannels];
#pragma GCC ivdep
  for (int i = 0; i < count + (Side - 1) * channels; ++i) {
    List<Sample, Side> column;
    bool has_gap = false;
    for (int j = 0; j < Side; ++j) {
      column.at[j] = {first[j * stride + i]};
      has_gap |= std::isnan(column.at[j].value);
    }
    column = sorted(column);
    for (int j = 0; j < Side; ++j) columns[j][i] = j == 0 && has_gap ? NAN : column.at[j].value;
  }
#pragma GCC ivdep
  for (int i = 0; i < count; ++i) {
    List<Sample, Side> window[Side];
    bool has_gap = false;
#pragma GCC unroll 5
    for (int x = 0; x < Side; ++x) {
      for (int j = 0; j < Side; ++j) window[x].at[j] = {columns[j][i + x * channels]};
      has_gap |= std::isnan(window[x].at[0].value);
    }
    List<Sample, 2 * Side> pairs[Side / 2];
#pragma GCC unroll 2
    for (int x = 0; x < Side / 2; ++x) pairs[x] = merged(window[2 * x], window[2 * x + 1]);
    const float middle = middle_of(all_merged<Side / 2>(pairs), window[Side - 1]).value;
    out[i] = has_gap ? NAN : middle;
  }
}

}  // namespace

void small_float_medians(const ConstView& padded, const View& out, int radius) {
  const auto medians = radius == 1 ? medians_of_run<3> : medians_of_run<5>;
  for (int y = 0; y < out.height; ++y) {
    for (int i = 0; i < out.row_samples(); i += kRun) {
      medians(padded.row<float>(y) + i, padded.stride / size_of(DType::f32), out.channels,
              out.row<float>(y) + i, lesser(kRun, out.row_samples() - i));
    }
  }
}

}  // namespace warplight::ops
