#pragma once

// The CPU's sources of random bits, which give what cuRAND's give.

#include "compute/ops/generator/random/kernels.hpp"

namespace warplight::ops {

/// Philox 4×32-10, by Salmon, Moraes, Dror and Shaw.
inline RandomBits philox(std::uint64_t seed, std::uint64_t counter) {
  const auto low = [](std::uint64_t bits) { return static_cast<std::uint32_t>(bits); };
  const auto high = [](std::uint64_t bits) { return static_cast<std::uint32_t>(bits >> 32); };
  RandomBits bits{{low(counter), high(counter), 0, 0}};
  for (std::uint32_t round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * bits.words[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * bits.words[2];
    bits = {{high(second) ^ bits.words[1] ^ (low(seed) + round * 0x9E3779B9U), low(second),
             high(first) ^ bits.words[3] ^ (high(seed) + round * 0xBB67AE85U), low(first)}};
  }
  return bits;
}

/// Marsaglia's XORWOW, seeded as cuRAND seeds it.
class Xorwow {
 public:
  explicit Xorwow(const RandomBits& seed)
      : Xorwow((seed.words[0] ^ 0xAAD26B49U) * 1099087573U,
               (seed.words[1] ^ 0xF7DCEFDDU) * 2591861531U) {}

  RandomBits next() {
    RandomBits bits{};
    for (std::uint32_t& word : bits.words) {
      const std::uint32_t oldest = state_[0] ^ state_[0] >> 2;
      for (int i = 0; i < 4; ++i) state_[i] = state_[i + 1];
      state_[4] ^= state_[4] << 4 ^ oldest ^ oldest << 1;
      counter_ += 362437;
      word = state_[4] + counter_;
    }
    return bits;
  }

 private:
  Xorwow(std::uint32_t a, std::uint32_t b)
      : state_{123456789 + a, 362436069 ^ a, 521288629 + b, 88675123 ^ b, 5783321 + a},
        counter_(6615241 + a + b) {}

  std::uint32_t state_[5];
  std::uint32_t counter_;
};

const SobolDirections& sobol_directions();

}  // namespace warplight::ops
