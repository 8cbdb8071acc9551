#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family user_family() {
  return {
      WARPLIGHT_OPERATION(formula_of_images),
      WARPLIGHT_OPERATION(formula_of_matrices),
      WARPLIGHT_OPERATION(kernel_of_images),
      WARPLIGHT_OPERATION(kernel_of_matrices),
  };
}

}  // namespace warplight::ops
