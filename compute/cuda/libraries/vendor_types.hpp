#pragma once

#include <library_types.h>

#include "compute/core/value/dtype.hpp"

namespace warplight::cuda {

/// What NVIDIA's libraries call a type.
constexpr cudaDataType vendor_type(DType dtype) {
  constexpr cudaDataType kTypes[] = {CUDA_R_8U,  CUDA_R_16U, CUDA_R_32I, CUDA_R_32F,
                                     CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
  return kTypes[static_cast<int>(dtype)];
}

/// The number 1 in a floating-point type, real or complex, as an alpha or a beta.
inline const void* vendor_one(DType dtype) {
  alignas(8) static constexpr float kSingle[] = {1, 0};
  alignas(16) static constexpr double kDouble[] = {1, 0};
  if (dtype == DType::f32 || dtype == DType::c64) return kSingle;
  return kDouble;
}

/// The number 0, which is the same bits in every type.
inline const void* vendor_zero() {
  alignas(16) static constexpr double kZero[] = {0, 0};
  return kZero;
}

}  // namespace warplight::cuda
