#include "compute/cuda/codecs/codecs.hpp"

#include "compute/core/environment.hpp"
#include "compute/cuda/dispatch/body.hpp"

namespace warplight::cuda {

Storage rgb_on_gpu(Gpu& gpu, const YuvPicture& picture) {
  Storage image = Storage::allocate(
      CodedPicture{picture.width, picture.height, picture.coding}.shape(), gpu.allocator());
  const View to = image.view();
  const auto convert = [&](const auto& body) {
    gpu.untimed([&] { launch_grid(gpu, {"YUV to RGB"}, to.width, to.height, body); });
  };
  to.dtype == DType::u8 ? convert(YuvToRgb<std::uint8_t>(picture, to))
                        : convert(YuvToRgb<std::uint16_t>(picture, to));
  return image;
}

bool uses_codecs() { return !is_switched_off("WARPLIGHT_GPU_CODECS"); }

}  // namespace warplight::cuda
