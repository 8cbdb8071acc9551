#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family tone_family() {
  return {
      WARPLIGHT_OPERATION(invert),          WARPLIGHT_OPERATION(levels),
      WARPLIGHT_OPERATION(exposure),        WARPLIGHT_OPERATION(gamma),
      WARPLIGHT_OPERATION(tonemap),         WARPLIGHT_OPERATION(equalize),
      WARPLIGHT_OPERATION(clahe),           WARPLIGHT_OPERATION(grayscale),
      WARPLIGHT_OPERATION(channel),         WARPLIGHT_OPERATION(convert_image),
      WARPLIGHT_OPERATION(convert_matrix),  WARPLIGHT_OPERATION(threshold),
      WARPLIGHT_OPERATION(blend),           WARPLIGHT_OPERATION(add_images),
      WARPLIGHT_OPERATION(subtract_images), WARPLIGHT_OPERATION(multiply_images),
      WARPLIGHT_OPERATION(divide_images),   WARPLIGHT_OPERATION(noise),
  };
}

}  // namespace warplight::ops
