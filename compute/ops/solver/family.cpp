#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family solver_family() {
  return {
      WARPLIGHT_OPERATION(lu),
      WARPLIGHT_OPERATION(qr),
      WARPLIGHT_OPERATION(cholesky),
      WARPLIGHT_OPERATION(svd),
      WARPLIGHT_OPERATION(eigh),
      WARPLIGHT_OPERATION(solve_dense),
      WARPLIGHT_OPERATION(inverse),
      WARPLIGHT_OPERATION(lstsq),
      WARPLIGHT_OPERATION(lowrank_image),
      WARPLIGHT_OPERATION(lowrank_matrix),
      WARPLIGHT_OPERATION(solve_sparse),
      WARPLIGHT_OPERATION(cg),
      WARPLIGHT_OPERATION(bicgstab),
      WARPLIGHT_OPERATION(gmres),
  };
}

}  // namespace warplight::ops
