#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family frequency_family() {
  return {
      WARPLIGHT_OPERATION(spectrum),   WARPLIGHT_OPERATION(bandpass),
      WARPLIGHT_OPERATION(deconvolve), WARPLIGHT_OPERATION(fft_image),
      WARPLIGHT_OPERATION(fft_matrix), WARPLIGHT_OPERATION(ifft),
  };
}

}  // namespace warplight::ops
