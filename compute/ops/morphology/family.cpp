#include "compute/ops/common/family.hpp"

#include "compute/ops/measure/measurement.hpp"

namespace warplight::ops {

Family morphology_family() {
  return {
      WARPLIGHT_OPERATION(erode),
      WARPLIGHT_OPERATION(dilate),
      WARPLIGHT_OPERATION(opening),
      WARPLIGHT_OPERATION(closing),
      WARPLIGHT_OPERATION(tophat),
      WARPLIGHT_OPERATION(fill_holes),
      on_matrix_masks(WARPLIGHT_OPERATION(fill_holes)),
  };
}

}  // namespace warplight::ops
