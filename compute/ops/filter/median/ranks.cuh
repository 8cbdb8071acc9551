#pragma once

// How a GPU compares the keys of a sorting network.

#include "compute/ops/common/no_data.hpp"
#include "compute/ops/filter/median/sorting.hpp"

namespace warplight::ops {

using Word = std::uint32_t;

// A word is compared as two 16-bit numbers at once, which is one instruction on recent cards.
template <>
struct Ranks<Word> {
  __device__ __forceinline__ static Word low(Word a, Word b) { return __vminu2(a, b); }
  __device__ __forceinline__ static Word high(Word a, Word b) { return __vmaxu2(a, b); }
};

template <>
struct Ranks<float> {
  __device__ __forceinline__ static float low(float a, float b) { return least_of(a, b); }
  __device__ __forceinline__ static float high(float a, float b) { return greatest_of(a, b); }
};

}  // namespace warplight::ops
