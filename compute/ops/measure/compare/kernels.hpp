#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

/// Sums over a window of two images.
struct Moments {
  double a;
  double b;
  double squares;  ///< Of both.
  double products;

  WARPLIGHT_PORTABLE void add(double from_a, double from_b) {
    a += from_a, b += from_b;
    squares += from_a * from_a + from_b * from_b;
    products += from_a * from_b;
  }

  WARPLIGHT_PORTABLE void add(const Moments& other) {
    a += other.a, b += other.b, squares += other.squares, products += other.products;
  }
};

struct ErrorTotals {
  double largest;
  double squares;
  double similarity;
};

/// The greater of two errors, or NaN if either is.
WARPLIGHT_PORTABLE double worse_error(double a, double b) { return b > a || std::isnan(b) ? b : a; }

struct ImagePair {
  static constexpr int kWindow = 7;

  ConstView a;
  ConstView b;
  double scale_a;  ///< Turns stored values into the units of the result.
  double scale_b;
  double range;

  /// The structural similarity of one window, with sample covariances and the usual constants.
  WARPLIGHT_PORTABLE double similarity(const Moments& sums) const {
    constexpr double kCount = kWindow * kWindow;
    // Both fractions are multiplied through, to leave one division.
    const double c1 = 0.01 * 0.01 * kCount * kCount * range * range;
    const double c2 = 0.03 * 0.03 * kCount * (kCount - 1) * range * range;
    const double cross = 2 * sums.a * sums.b;
    const double own = sums.a * sums.a + sums.b * sums.b;
    return (cross + c1) * (2 * kCount * sums.products - cross + c2) /
           ((own + c1) * (kCount * sums.squares - own + c2));
  }

  WARPLIGHT_PORTABLE bool holds_a_window() const { return lesser(a.width, a.height) >= kWindow; }

  WARPLIGHT_PORTABLE void summarise(const ErrorTotals& totals, double* row) const {
    const double mean_square = totals.squares / static_cast<double>(a.samples());
    const double windows = 1.0 * (a.width - kWindow + 1) * (a.height - kWindow + 1) * a.channels;
    row[0] = totals.largest;
    row[1] = sqrt(mean_square);
    row[2] = 10 * log10(range * range / mean_square);
    row[3] = holds_a_window() ? totals.similarity / windows : NAN;
  }
};

void launch_compare(cuda::Queue& queue, const ImagePair& pair, const View& table);

}  // namespace warplight::ops
