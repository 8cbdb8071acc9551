#pragma once

// What the declarations of the primitives share. They treat a matrix as one array, row after row.

#include "compute/ops/matrix/layouts.hpp"

namespace warplight::ops {

/// Awkward sizes, and one that takes many blocks and all cores.
inline TestCases array_cases(const std::vector<std::string>& settings) {
  return matrix_cases(settings) +
         TestCases{noise_case(settings.front(), {Shape::matrix(DType::f32, 257, 301)})};
}

inline Workload array_workload(const std::string& operation) {
  return {operation + " n=2^27 f32", noise_case("", {Shape::matrix(DType::f32, 1 << 27, 1)})};
}

/// An array in equal parts, one or a few for each core, for work that goes over it twice.
class ArrayParts {
 public:
  explicit ArrayParts(std::int64_t length)
      : length_(length),
        count_(static_cast<int>(clamp_to<std::int64_t>(length / 32768, 1, 2 * thread_count()))) {}

  int count() const { return count_; }

  /// Calls `work(part, first, end)` for each, on all cores.
  void for_each(const std::function<void(int, std::int64_t, std::int64_t)>& work) const {
    for_each_band(count_, static_cast<double>(length_) / count_, [&](int first, int end) {
      for (int part = first; part < end; ++part) {
        work(part, length_ * part / count_, length_ * (part + 1) / count_);
      }
    });
  }

 private:
  std::int64_t length_;
  int count_;
};

}  // namespace warplight::ops
