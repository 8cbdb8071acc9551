#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family generator_family() {
  return {
      WARPLIGHT_OPERATION(random_matrix),  WARPLIGHT_OPERATION(identity_matrix),
      WARPLIGHT_OPERATION(hilbert_matrix), WARPLIGHT_OPERATION(spd_matrix),
      WARPLIGHT_OPERATION(poisson_matrix), WARPLIGHT_OPERATION(power_law_matrix),
      WARPLIGHT_OPERATION(blobs_table),    WARPLIGHT_OPERATION(network_table),
  };
}

}  // namespace warplight::ops
