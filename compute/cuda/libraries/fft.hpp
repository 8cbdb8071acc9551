#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::cuda {

enum class FftKind : std::uint8_t {
  forward,       ///< Complex to complex.
  backward,      ///< The same with the opposite sign.
  real_to_half,  ///< Gives columns 0 to cols / 2; the others are their mirror image.
  half_to_real,  ///< Overwrites its input.
};

struct FftPlan;

/// One transform of an image or a volume by cuFFT, of unpadded rows, without normalising. It lasts
/// until the step ends.
class Fft {
 public:
  /// Finds or makes the plan. That can take a second, so do it outside Queue::timed.
  Fft(Queue& queue, FftKind kind, bool is_double, int planes, int rows, int cols);

  std::size_t work_bytes() const;

  /// Queues the transform, untimed. Transforms that take turns may share their `work`.
  void run(const void* from, void* to, void* work) const;

 private:
  const FftPlan* plan_;
  FftKind kind_;
};

}  // namespace warplight::cuda
