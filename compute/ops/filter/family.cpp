#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family filter_family() {
  return {
      WARPLIGHT_OPERATION(gaussian),
      WARPLIGHT_OPERATION(sobel),
  };
}

}  // namespace warplight::ops
