#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

enum class Distribution : std::uint8_t { normal, uniform, lognormal, poisson };
enum class RandomEngine : std::uint8_t { philox, xorwow, sobol };

/// 128 random bits, which make 16 bytes of the result.
struct RandomBits {
  std::uint32_t words[4];
};

/// Turns random bits into numbers of a distribution, alike on the CPU and the GPU.
struct Sampler {
  Distribution distribution = Distribution::normal;
  // A Poisson count is `least_count` plus the number of these ascending steps that a word reaches.
  const std::uint32_t* steps = nullptr;
  int step_count = 0;
  int least_count = 0;

  WARPLIGHT_PORTABLE int poisson_count(std::uint32_t word) const {
    int low = 0;
    for (int high = step_count; low < high;) {
      const int middle = (low + high) / 2;
      if (steps[middle] <= word) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return least_count + low;
  }

  /// A number strictly between 0 and 1, from one word for f32 and two for f64.
  template <class T>
  static WARPLIGHT_PORTABLE T fraction(const std::uint32_t* words) {
    if constexpr (sizeof(T) == 4) {
      return (static_cast<T>(words[0] >> 9) + 0.5F) * 0x1p-23F;
    } else {
      return (static_cast<T>(std::uint64_t{words[0]} << 20 | words[1] >> 12) + 0.5) * 0x1p-52;
    }
  }

  /// Box and Muller's two normal numbers from two uniform ones.
  template <class T>
  static WARPLIGHT_PORTABLE void normal_pair(const std::uint32_t* words, T* pair) {
    // Small fractions make the tails, so in f32 they take all 32 bits, and reach 6.7σ.
    const T small =
        sizeof(T) == 4 ? (static_cast<T>(words[0]) + T{0.5}) * T{0x1p-32} : fraction<T>(words);
    const T radius = std::sqrt(-2 * std::log(small));
    const T half_turns = 2 * fraction<T>(words + sizeof(T) / 4) - 1;
#ifdef __CUDA_ARCH__
    sincospi(half_turns, &pair[0], &pair[1]);
#else
    pair[0] = std::sin(static_cast<T>(M_PI) * half_turns);
    pair[1] = std::cos(static_cast<T>(M_PI) * half_turns);
#endif
    pair[0] *= radius;
    pair[1] *= radius;
  }

  template <class T>
  WARPLIGHT_PORTABLE void draw(const RandomBits& bits, T* numbers) const {
    constexpr int kWords = sizeof(T) / 4;
    WARPLIGHT_UNROLL
    for (int i = 0; i < 4 / kWords; i += 2) {
      const std::uint32_t* words = bits.words + i * kWords;
      if (distribution == Distribution::uniform) {
        numbers[i] = fraction<T>(words);
        numbers[i + 1] = fraction<T>(words + kWords);
      } else if (distribution == Distribution::poisson) {
        numbers[i] = static_cast<T>(poisson_count(words[0]));
        numbers[i + 1] = static_cast<T>(poisson_count(words[kWords]));
      } else {
        normal_pair(words, numbers + i);
        if (distribution == Distribution::normal) continue;
        numbers[i] = std::exp(numbers[i]);
        numbers[i + 1] = std::exp(numbers[i + 1]);
      }
    }
  }

  /// The number below which the share `word` / 2³² of the distribution lies. Unlike draw(), this
  /// keeps the even spread of a Sobol sequence.
  WARPLIGHT_PORTABLE double quantile(std::uint32_t word) const {
    if (distribution == Distribution::poisson) return poisson_count(word);
    const double share = (word + 0.5) * 0x1p-32;
    if (distribution == Distribution::uniform) return lesser(share, 1 - 0x1p-24);
    // Abramowitz and Stegun's 26.2.22 is within 0.003, and Halley's method triples the digits.
    const double tail = lesser(share, 1 - share);
    const double t = std::sqrt(-2 * std::log(tail));
    double z = t - (2.30753 + 0.27061 * t) / (1 + (0.99229 + 0.04481 * t) * t);
    for (int round = 0; round < 2; ++round) {
      const double step =
          (std::erfc(z * M_SQRT1_2) / 2 - tail) * std::sqrt(2 * M_PI) * std::exp(z * z / 2);
      z += step / (1 - z * step / 2);
    }
    const double normal = share < 0.5 ? -z : z;
    return distribution == Distribution::normal ? normal : std::exp(normal);
  }
};

/// XORWOW is a sequence, with no cheap way to its middle. So each run of this many draws has a
/// generator of its own, seeded by Philox.
inline constexpr int kDrawsPerStream = 16;

/// Where a stream's draws go: 32 streams take turns, so that a warp writes to neighbours.
WARPLIGHT_PORTABLE std::int64_t place_of_draw(std::int64_t stream, int draw) {
  return (stream / 32 * kDrawsPerStream + draw) * 32 + stream % 32;
}

inline std::int64_t streams_for(std::int64_t draws) {
  return divide_up<std::int64_t>(draws, 32 * kDrawsPerStream) * 32;
}

/// The direction numbers of Sobol's sequence. Bit b of a point's number flips the bits
/// `at[b][dimension]` of its coordinate.
struct SobolDirections {
  static constexpr int kDimensions = 1024;

  std::uint32_t at[32][kDimensions];

  WARPLIGHT_PORTABLE std::uint32_t coordinate(int point, int dimension) const {
    std::uint32_t word = 0;
    for (int bit = 0; point >> bit != 0; ++bit) word ^= (point >> bit & 1) * at[bit][dimension];
    return word;
  }
};

/// The sampler's steps are on the host.
struct RandomFill {
  View out;
  std::uint64_t seed;
  Sampler sampler;
};

void launch_philox(cuda::Queue& queue, const RandomFill& fill);
void launch_xorwow(cuda::Queue& queue, const RandomFill& fill);
void launch_sobol(cuda::Queue& queue, const RandomFill& fill, const SobolDirections& directions);

}  // namespace warplight::ops
