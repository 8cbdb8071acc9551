#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family sparse_family() {
  return {
      WARPLIGHT_OPERATION(dense_from_sparse),     WARPLIGHT_OPERATION(dense_from_dense),
      WARPLIGHT_OPERATION(sparse_from_dense),     WARPLIGHT_OPERATION(sparse_from_sparse),
      WARPLIGHT_OPERATION(transpose_sparse),      WARPLIGHT_OPERATION(multiply_sparse_sparse),
      WARPLIGHT_OPERATION(multiply_sparse_dense), WARPLIGHT_OPERATION(multiply_dense_sparse),
      WARPLIGHT_OPERATION(matmul_sparse_dense),   WARPLIGHT_OPERATION(matmul_dense_sparse),
      WARPLIGHT_OPERATION(matmul_sparse_sparse),  WARPLIGHT_OPERATION(reorder),
  };
}

}  // namespace warplight::ops
