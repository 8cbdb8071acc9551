#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family simulation_family() {
  return {WARPLIGHT_OPERATION(mandelbrot), WARPLIGHT_OPERATION(nbody), WARPLIGHT_OPERATION(heat),
          WARPLIGHT_OPERATION(montecarlo)};
}

}  // namespace warplight::ops
