#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family tone_family() {
  return {
      WARPLIGHT_OPERATION(invert),
  };
}

}  // namespace warplight::ops
