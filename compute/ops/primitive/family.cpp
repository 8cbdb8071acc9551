#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family primitive_family() {
  return {
      WARPLIGHT_OPERATION(reduce),          WARPLIGHT_OPERATION(scan),
      WARPLIGHT_OPERATION(sort_elements),   WARPLIGHT_OPERATION(unique_elements),
      WARPLIGHT_OPERATION(select_elements),
  };
}

}  // namespace warplight::ops
