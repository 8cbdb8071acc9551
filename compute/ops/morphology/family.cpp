#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family morphology_family() {
  return {
      WARPLIGHT_OPERATION(fill_holes),
  };
}

}  // namespace warplight::ops
