#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family hardware_family() {
  return {WARPLIGHT_OPERATION(horner),  WARPLIGHT_OPERATION(roundtrip), WARPLIGHT_OPERATION(gather),
          WARPLIGHT_OPERATION(lookup),  WARPLIGHT_OPERATION(atomics),   WARPLIGHT_OPERATION(branch),
          WARPLIGHT_OPERATION(collatz), WARPLIGHT_OPERATION(roundoff)};
}

}  // namespace warplight::ops
