#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family sampling_family() {
  return {
      WARPLIGHT_OPERATION(resize), WARPLIGHT_OPERATION(rotate), WARPLIGHT_OPERATION(crop),
      WARPLIGHT_OPERATION(flip),   WARPLIGHT_OPERATION(affine), WARPLIGHT_OPERATION(perspective),
      WARPLIGHT_OPERATION(lens),   WARPLIGHT_OPERATION(polar),  WARPLIGHT_OPERATION(swirl),
  };
}

}  // namespace warplight::ops
