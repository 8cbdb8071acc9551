#pragma once

#include "compute/core/value/complex.hpp"
#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

enum class Fold : std::uint8_t { sum, min, max };
/// As in NumPy, the axis is the one that disappears: folding `down` leaves one row.
enum class FoldAxis : std::uint8_t { all, down, across };
/// What each element contributes.
enum class Term : std::uint8_t { value, modulus, square };

WARPLIGHT_PORTABLE double neutral_for(Fold fold) {
  if (fold == Fold::sum) return 0;
  return fold == Fold::min ? HUGE_VAL : -HUGE_VAL;
}

/// A NaN wins in each of them.
template <class T>
WARPLIGHT_PORTABLE T folded(Fold fold, T a, T b) {
  if (fold == Fold::sum) return a + b;
  return (fold == Fold::min ? b < a : b > a) || std::isnan(b) ? b : a;
}

/// Folds a matrix in f64. Squares are of the elements over `unit`, and results are over `divisor`.
struct Reduction {
  ConstView in;
  Fold fold = Fold::sum;
  FoldAxis axis = FoldAxis::all;
  Term term = Term::value;
  double unit = 1;
  double divisor = 1;

  WARPLIGHT_PORTABLE int results() const {
    if (axis == FoldAxis::all) return 1;
    return axis == FoldAxis::down ? in.width : in.height;
  }
  WARPLIGHT_PORTABLE std::int64_t terms_per_result() const { return in.samples() / results(); }

  WARPLIGHT_PORTABLE double term_at(std::int64_t index) const {
    auto [real, imag] = complex_at(in.data, in.dtype, index);
    if (term == Term::value) return real;
    if (term == Term::modulus) return modulus_of({real, imag});
    if (unit != 1) {
      real /= unit;
      imag /= unit;
    }
    return real * real + imag * imag;
  }
};

void reduce_on_host(const Reduction& reduction, double* out);
void launch_reduction(cuda::Queue& queue, const Reduction& reduction, double* out);

// Sums of a whole real matrix.
void launch_sum_atomic(cuda::Queue& queue, const ConstView& in, double* out);
void launch_sum_shared(cuda::Queue& queue, const ConstView& in, double* out);
void launch_sum_shuffle(cuda::Queue& queue, const ConstView& in, double* out);
void launch_sum_cub(cuda::Queue& queue, const ConstView& in, double* out);

}  // namespace warplight::ops
