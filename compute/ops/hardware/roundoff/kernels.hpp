#pragma once

#include <cfloat>

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

enum class Arithmetic : std::uint8_t {
  fused,
  unfused,
  sine,
  fast_sine,
  gradual,
  flushed,
  forward,
  blocks,
  kahan
};

/// Compilers fuse a product with the addition after it unless they are told not to.
WARPLIGHT_PORTABLE float rounded_product(float a, float b) {
#ifdef __CUDA_ARCH__
  return __fmul_rn(a, b);
#else
  return a * b;
#endif
}

/// The two numbers that one cell of the map works on, and what f32 and f64 make of them.
template <Arithmetic How>
struct Experiment {
  static constexpr bool kCancels = How <= Arithmetic::unfused;
  static constexpr bool kIsSine = How == Arithmetic::sine || How == Arithmetic::fast_sine;
  static constexpr bool kIsSum = How >= Arithmetic::forward;

  float a;
  float b;

  /// `across` and `up` are from 0 to 1.
  static WARPLIGHT_PORTABLE Experiment at(float across, float up) {
    const auto rising = [](float exponent) {  // Like 2 to that power, but exact everywhere.
      return ldexpf(1 + (exponent - floorf(exponent)), static_cast<int>(floorf(exponent)));
    };
    if (kCancels) return {fmaf(across - 0.5F, 0x1p-8F, 1), fmaf(up - 0.5F, 0x1p-8F, 1)};
    if (kIsSine) return {rounded_product(across, 6.2831853F), floorf(rising(7 * up))};
    if (kIsSum) return {0.01F + across, rounded_product(up, 1e-6F)};
    return {rising(fmaf(across, -24, -56)), rising(fmaf(up, -24, -56))};
  }

  WARPLIGHT_PORTABLE float once() const {
    if (How == Arithmetic::fused) return fmaf(a, b, -1);
    if (How == Arithmetic::unfused) return rounded_product(a, b) - 1;
    const float product = rounded_product(a, b);
#ifdef __CUDA_ARCH__
    if (How == Arithmetic::fast_sine) return __sinf(product);
    if (How == Arithmetic::flushed) {
      float flushed = 0;
      asm("mul.ftz.f32 %0, %1, %2;" : "=f"(flushed) : "f"(a), "f"(b));
      return flushed;
    }
#endif
    if (kIsSine) return sinf(product);
    return How == Arithmetic::flushed && product < FLT_MIN ? 0 : product;
  }

  /// The sum of a + b·k, for each k below `terms`.
  WARPLIGHT_PORTABLE float sum(int terms) const {
    constexpr int kBlock = 64;
    float total = 0;
    float lost = 0;
    for (int first = 0; first < terms; first += kBlock) {
      // A short run's sum stays near the size of its terms, so fewer of their digits fall off.
      float part = 0;
      for (int k = first; k < lesser(first + kBlock, terms); ++k) {
        const float term = fmaf(b, static_cast<float>(k), a);
        if (How == Arithmetic::forward) total += term;
        if (How == Arithmetic::blocks) part += term;
        if (How == Arithmetic::kahan) {
          // Kahan's method finds what each addition dropped, and adds that with the next term.
          const float next = total + (term + lost);
          lost = (term + lost) - (next - total);
          total = next;
        }
      }
      total += part;
    }
    return total;
  }

  /// Repeats the work, so that arithmetic sets the time. The compiler cannot know that `zero` is.
  WARPLIGHT_PORTABLE float result(int rounds, float zero) const {
    if (kIsSum) return sum(rounds);
    Experiment again = *this;
    float value = 0;
    for (int round = 0; round < rounds; ++round) {
      value = again.once();
      again.a =
          How == Arithmetic::unfused ? rounded_product(value, zero) + a : fmaf(value, zero, a);
    }
    return value;
  }

  /// Relative, except for the sine, whose size is 1.
  WARPLIGHT_PORTABLE float error_of(float value, int rounds) const {
    const double product = static_cast<double>(a) * b;
    const double exact = kCancels  ? product - 1
                         : kIsSine ? sin(static_cast<double>(rounded_product(a, b)))
                         : kIsSum  ? rounds * (a + b * (rounds - 1.0) / 2)
                                   : product;
    return static_cast<float>(fabs(value - exact) / (kIsSine || exact == 0 ? 1 : fabs(exact)));
  }
};

struct ErrorMap {
  View errors;
  View values;
  int rounds;
  float zero = 0;

  template <Arithmetic How>
  WARPLIGHT_PORTABLE Experiment<How> experiment(int x, int y) const {
    // Round numbers would multiply exactly, so the cells' places are a little off them.
    const auto place = [&](int cell) {
      return (static_cast<float>(cell) + 0.318F) / static_cast<float>(values.width);
    };
    return Experiment<How>::at(place(x), place(values.height - 1 - y));
  }

  template <Arithmetic How>
  WARPLIGHT_PORTABLE void work_out(int x, int y) const {
    values.row<float>(y)[x] = experiment<How>(x, y).result(rounds, zero);
  }

  template <Arithmetic How>
  WARPLIGHT_PORTABLE void judge(int x, int y) const {
    errors.row<float>(y)[x] = experiment<How>(x, y).error_of(values.row<float>(y)[x], rounds);
  }
};

/// Calls `work(std::integral_constant<Arithmetic, how>{})`.
template <Arithmetic Candidate = Arithmetic::fused, class Work>
void with_arithmetic(Arithmetic how, const Work& work) {
  if (how == Candidate) return work(std::integral_constant<Arithmetic, Candidate>{});
  if constexpr (Candidate != Arithmetic::kahan)
    with_arithmetic<static_cast<Arithmetic>(static_cast<int>(Candidate) + 1)>(how, work);
}

void launch_work_out(cuda::Queue& queue, Arithmetic how, const ErrorMap& map);
void launch_judge(cuda::Queue& queue, Arithmetic how, const ErrorMap& map);

}  // namespace warplight::ops
