#include "compute/core/value/statistics.hpp"

#include <algorithm>
#include <limits>

#include "compute/core/value/complex.hpp"

namespace warplight {
namespace {

// The 15-bit exponent of long double holds the square of any f64, so 1e200 has a finite norm.
struct Totals {
  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();
  long double sum = 0;
  long double sum_imaginary = 0;
  long double squares = 0;
  std::int64_t finite = 0;
  std::int64_t non_zero = 0;

  void add(double real, double imaginary, bool complex) {
    if (!std::isfinite(real) || !std::isfinite(imaginary)) return;
    const double ordered = complex ? std::hypot(real, imaginary) : real;
    least = std::min(least, ordered);
    most = std::max(most, ordered);
    sum += real;
    sum_imaginary += imaginary;
    squares += static_cast<long double>(ordered) * ordered;
    finite += 1;
    non_zero += ordered != 0 ? 1 : 0;
  }

  void add(const Totals& other) {
    least = std::min(least, other.least);
    most = std::max(most, other.most);
    sum += other.sum;
    sum_imaginary += other.sum_imaginary;
    squares += other.squares;
    finite += other.finite;
    non_zero += other.non_zero;
  }
};

/// A row of u8 or u16, whose sums are exact in integers.
template <class T>
WARPLIGHT_VECTORISED Totals whole_totals(const T* row, int count, int step) {
  std::uint64_t sum = 0;
  std::uint64_t squares = 0;
  std::uint32_t least = UINT32_MAX;
  std::uint32_t most = 0;
  int non_zero = 0;
  for (int i = 0; i < count; ++i) {
    const std::uint32_t value = row[i * step];
    sum += value;
    squares += value * value;
    least = lesser(least, value);
    most = greater(most, value);
    non_zero += value != 0 ? 1 : 0;
  }
  return {1.0 * least, 1.0 * most, 1.0L * sum, 0, 1.0L * squares, count, non_zero};
}

/// A row of f32, whose squares f64 can hold.
WARPLIGHT_VECTORISED Totals float_totals(const float* row, int count, int step) {
  double sum = 0;
  double squares = 0;
  float least = HUGE_VALF;
  float most = -HUGE_VALF;
  int finite = 0;
  int non_zero = 0;
#pragma omp simd reduction(+ : sum, squares, finite, non_zero) reduction(min : least) reduction(max : most)
  for (int i = 0; i < count; ++i) {
    const bool is_finite = std::abs(row[i * step]) < HUGE_VALF;
    const float value = is_finite ? row[i * step] : 0;
    sum += value;
    squares += double{value} * value;
    least = is_finite && value < least ? value : least;
    most = is_finite && value > most ? value : most;
    finite += is_finite ? 1 : 0;
    non_zero += value != 0 ? 1 : 0;
  }
  return {least, most, sum, 0, squares, finite, non_zero};
}

Totals channel_totals(const ConstView& view, int channel) {
  const bool complex = is_complex(view.dtype);
  // A fixed number of bands gives the same sums whatever the number of threads.
  constexpr int kBands = 64;
  std::array<Totals, kBands> bands{};
#pragma omp parallel for schedule(dynamic) if (view.samples() > 100'000)
  for (int band = 0; band < kBands; ++band) {
    Totals totals;
    const auto first_row = [&](std::int64_t b) {
      return static_cast<int>(b * view.height / kBands);
    };
    for (int y = first_row(band); y < first_row(band + 1); ++y) {
      if (view.dtype == DType::u8)
        totals.add(whole_totals(view.row<std::uint8_t>(y) + channel, view.width, view.channels));
      if (view.dtype == DType::u16)
        totals.add(whole_totals(view.row<std::uint16_t>(y) + channel, view.width, view.channels));
      if (view.dtype == DType::f32)
        totals.add(float_totals(view.row<float>(y) + channel, view.width, view.channels));
      for (int x = 0; x < view.width && (view.dtype == DType::i32 || view.dtype > DType::f32);
           ++x) {
        const auto [real, imag] =
            complex_at(view.row(y), view.dtype, std::ptrdiff_t{x} * view.channels + channel);
        totals.add(real, imag, complex);
      }
    }
    bands[band] = totals;
  }
  Totals all;
  for (const Totals& band : bands) all.add(band);
  return all;
}

}  // namespace

void include(std::vector<ChannelStatistics>& all, std::span<const ChannelStatistics> tile) {
  all.resize(tile.size());
  for (int c = 0; const ChannelStatistics& more : tile) {
    ChannelStatistics& own = all[c++];
    if (more.finite > 0) {
      own.least = own.finite > 0 ? std::min(own.least, more.least) : more.least;
      own.most = own.finite > 0 ? std::max(own.most, more.most) : more.most;
    }
    own.sum += more.sum;
    own.sum_imaginary += more.sum_imaginary;
    own.norm = std::hypot(own.norm, more.norm);
    own.finite += more.finite;
    own.non_finite += more.non_finite;
    own.non_zero += more.non_zero;
  }
}

std::vector<ChannelStatistics> statistics_of(const ConstStorage& data) {
  const Shape& shape = data.shape();
  const bool sparse = shape.kind == Kind::sparse;
  const ConstView view =
      sparse ? ConstView{data.csr().values, shape.dtype, 1, shape.entries, 1, size_of(shape.dtype)}
             : data.view();
  const std::int64_t cells = std::int64_t{shape.rows} * shape.grids() * shape.cols;

  std::vector<ChannelStatistics> result;
  for (int channel = 0; channel < shape.channels; ++channel) {
    Totals totals = channel_totals(view, channel);
    if (sparse && cells > shape.entries) {
      totals.add({.least = 0, .most = 0, .finite = cells - shape.entries});
    }
    result.push_back({.least = totals.finite > 0 ? totals.least : 0,
                      .most = totals.finite > 0 ? totals.most : 0,
                      .sum = static_cast<double>(totals.sum),
                      .sum_imaginary = static_cast<double>(totals.sum_imaginary),
                      .norm = static_cast<double>(std::sqrt(totals.squares)),
                      .finite = totals.finite,
                      .non_finite = cells - totals.finite,
                      .non_zero = totals.non_zero});
  }
  return result;
}

}  // namespace warplight
