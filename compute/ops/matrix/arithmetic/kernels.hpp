#pragma once

#include "compute/core/value/complex.hpp"
#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

enum class Operator : std::uint8_t { add, subtract, multiply, divide };

template <class T>
WARPLIGHT_PORTABLE T apply_operator(Operator sign, T a, T b) {
  if (sign == Operator::add) return a + b;
  if (sign == Operator::subtract) return a - b;
  return sign == Operator::multiply ? a * b : a / b;
}

/// out = a ∘ b over arrays of one type, or a ∘ value where `b` is null.
struct Elementwise {
  Operator sign;
  DType dtype;
  std::int64_t count;
  const std::byte* a;
  const std::byte* b;
  double value;
  std::byte* out;
};

void compute_elementwise(const Elementwise& work);
void launch_elementwise(cuda::Queue& queue, const Elementwise& work);

}  // namespace warplight::ops
