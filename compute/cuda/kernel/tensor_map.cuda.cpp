#include "compute/cuda/kernel/tensor_map.hpp"

#include <array>

#include "compute/core/error.hpp"
#include "compute/cuda/libraries/library.hpp"

namespace warplight::cuda {

CUtensorMap tensor_map(const ConstView& matrix, int box_rows, BoxElement element) {
  struct Driver {
    Library library{"the NVIDIA driver", "cuda", 1};
    WARPLIGHT_IMPORT(encode, cuTensorMapEncodeTiled);
  };
  static const Driver driver;

  const int element_size = size_of(matrix.dtype);
  const CUtensorMapDataType type = element == BoxElement::tf32 ? CU_TENSOR_MAP_DATA_TYPE_TFLOAT32
                                   : element_size == 1         ? CU_TENSOR_MAP_DATA_TYPE_UINT8
                                   : element_size == 2         ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                                                               : CU_TENSOR_MAP_DATA_TYPE_UINT32;
  const std::array size = {static_cast<cuuint64_t>(matrix.width),
                           static_cast<cuuint64_t>(matrix.height)};
  const auto stride = static_cast<cuuint64_t>(matrix.stride);
  const std::array box = {static_cast<cuuint32_t>(kBoxRowBytes / element_size),
                          static_cast<cuuint32_t>(box_rows)};
  const std::array<cuuint32_t, 2> steps = {1, 1};
  CUtensorMap map{};
  const CUresult status = driver.encode(
      &map, type, size.size(), const_cast<std::byte*>(matrix.data), size.data(), &stride,
      box.data(), steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
      CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (status != CUDA_SUCCESS) {
    throw Error("the copy engine refused a {}×{} matrix with error {}; try another variant",
                matrix.height, matrix.width, static_cast<int>(status));
  }
  return map;
}

}  // namespace warplight::cuda
