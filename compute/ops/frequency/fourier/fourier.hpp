#pragma once

#include <complex>

#include "compute/cuda/libraries/fft.hpp"
#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/frequency/fourier/cells.hpp"

namespace warplight::ops::frequency {

using cuda::FftKind;

/// Transforms of one size, and the work between them, where the variant runs: by cuFFT on a GPU,
/// and otherwise by OpenCV. All grids are unpadded matrices.
class Fourier {
 public:
  /// Prepares the transforms of `kinds`, off the clock. `real` is f32 or f64.
  Fourier(Call& call, DType real, int rows, int cols, std::initializer_list<FftKind> kinds,
          int planes = 1);

  /// Working memory that lasts as long as this object.
  View real_grid();
  View half_spectrum();

  void transform(FftKind kind, const ConstView& from, const View& to);
  /// Transforms one channel of an image, by way of `plane`. A sample that is not data would reach
  /// every cell, so the mean of the others stands in for it. Returns that, if there was need of it.
  float transform_channel(const ConstView& image, int channel, const View& plane, const View& half);

  /// `bytes_read` is the least that the cells read, for the timings.
  template <class Body>
  void compute(Body body, double bytes_read) {
    body.planes = real_.planes;
    body.height = real_.rows;
    dispatcher_.grid(moving(Body::kName, bytes_read + body.to.bytes()), body.to.width,
                     body.to.height, body, 4);
  }

  /// Of one transform of real numbers.
  double real_flops() const;

 private:
  Call& call_;
  Dispatcher dispatcher_;
  Shape real_;
  std::map<FftKind, cuda::Fft> plans_;
  std::byte* work_ = nullptr;
  std::vector<Storage> grids_;
};

/// `run` as the variants `cpu` and `cufft`.
std::vector<Variant> fourier_variants(void (*run)(Call&), std::string cpu_idea,
                                      std::string gpu_idea);

/// The usual count for a complex transform of `cells` numbers: 5 N log2 N.
double fft_flops(double cells);

/// Copies alpha, if there is any, from the step's input to its result.
void keep_alpha(Call& call, Fourier& fourier);

void transform_on_cpu(FftKind kind, const ConstVolume& from, const Volume& to);

/// For references: the transform by its definition, of numbers row by row, with `sign` in the
/// exponent.
using ExactGrid = std::vector<std::complex<double>>;
ExactGrid transform_exactly(ExactGrid grid, int cols, int sign, int planes = 1);
ExactGrid exact_grid_of(const ConstView& view);
/// One channel, with the mean of its data in the gaps.
ExactGrid filled_grid_of(const ConstView& image, int channel);

/// Noise images of a few sizes, since each size costs a plan.
TestCases frequency_cases(const std::vector<std::string>& settings);

}  // namespace warplight::ops::frequency
