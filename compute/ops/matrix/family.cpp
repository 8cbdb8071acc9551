#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family matrix_family() {
  return {
      WARPLIGHT_OPERATION(matmul_dense),      WARPLIGHT_OPERATION(transpose_matrix),
      WARPLIGHT_OPERATION(transpose_image),   WARPLIGHT_OPERATION(add_matrices),
      WARPLIGHT_OPERATION(subtract_matrices), WARPLIGHT_OPERATION(multiply_matrices),
      WARPLIGHT_OPERATION(divide_matrices),
  };
}

}  // namespace warplight::ops
