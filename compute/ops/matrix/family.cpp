#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family matrix_family() {
  return {
      WARPLIGHT_OPERATION(matmul_dense),      WARPLIGHT_OPERATION(transpose_matrix),
      WARPLIGHT_OPERATION(transpose_image),   WARPLIGHT_OPERATION(add_matrices),
      WARPLIGHT_OPERATION(subtract_matrices), WARPLIGHT_OPERATION(multiply_matrices),
      WARPLIGHT_OPERATION(divide_matrices),   WARPLIGHT_OPERATION(slice_matrix),
      WARPLIGHT_OPERATION(slice_sparse),      WARPLIGHT_OPERATION(norm_of_matrix),
      WARPLIGHT_OPERATION(norm_of_sparse),    WARPLIGHT_OPERATION(abs_of_matrix),
      WARPLIGHT_OPERATION(abs_of_sparse),     WARPLIGHT_OPERATION(real_of_matrix),
      WARPLIGHT_OPERATION(real_of_sparse),    WARPLIGHT_OPERATION(imag_of_matrix),
      WARPLIGHT_OPERATION(imag_of_sparse),    WARPLIGHT_OPERATION(phase_of_matrix),
      WARPLIGHT_OPERATION(phase_of_sparse),   WARPLIGHT_OPERATION(reshape_matrix),
  };
}

}  // namespace warplight::ops
