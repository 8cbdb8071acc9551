#include "render/gl/interop.hpp"

// Epoxy must come before the GL header that CUDA includes.
// clang-format off
#include <epoxy/gl.h>
#include <cuda_gl_interop.h>
// clang-format on

#include "compute/core/environment.hpp"
#include "compute/core/error.hpp"
#include "compute/cuda/machine/devices.hpp"
#include "compute/cuda/stream/status.hpp"

namespace warplight::render {
namespace {

class RegisteredTexture final : public SharedTexture {
 public:
  RegisteredTexture(unsigned texture, Device& gpu)
      : gpu_(gpu), stream_(cuda::queue_of(gpu).stream()) {
    cudaGraphicsResource_t resource = nullptr;
    cuda::check(cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D,
                                            cudaGraphicsRegisterFlagsSurfaceLoadStore),
                "registering a GL texture");
    resource_.reset(resource);
  }

  RegisteredTexture(const RegisteredTexture&) = delete;
  RegisteredTexture& operator=(const RegisteredTexture&) = delete;
  ~RegisteredTexture() override { drop_surface(); }

  void write(const std::function<void(const Canvas&)>& fill) override {
    constexpr std::string_view kDoing = "mapping a GL texture";
    cudaStream_t stream = cuda::queue_of(gpu_).stream();
    cudaGraphicsResource_t resource = resource_.get();
    drop_surface();
    cuda::check(cudaGraphicsMapResources(1, &resource, stream), kDoing);
    const auto give_back = [&] { return cudaGraphicsUnmapResources(1, &resource, stream); };
    try {
      // The array can be another one after each map, so the surface is made anew.
      cudaResourceDesc description{.resType = cudaResourceTypeArray};
      cuda::check(
          cudaGraphicsSubResourceGetMappedArray(&description.res.array.array, resource, 0, 0),
          kDoing);
      cuda::check(cudaCreateSurfaceObject(&surface_, &description), kDoing);
      fill({.surface = surface_});
    } catch (...) {
      give_back();
      throw;
    }
    cuda::check(give_back(), kDoing);
  }

 private:
  /// A surface must outlive the kernel that writes to it.
  void drop_surface() {
    if (surface_ == 0) return;
    static_cast<void>(cudaStreamSynchronize(stream_));
    static_cast<void>(cudaDestroySurfaceObject(std::exchange(surface_, 0)));
  }

  Device& gpu_;
  cudaStream_t stream_;
  cudaSurfaceObject_t surface_ = 0;
  Owned<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> resource_;
};

}  // namespace

std::string interop_obstacle(Device& gpu) {
  if (is_switched_off("WARPLIGHT_INTEROP")) return "WARPLIGHT_INTEROP=0";

  std::array<int, 16> ordinals{};
  unsigned count = 0;
  cuda::queue_of(gpu);
  const cudaError_t status =
      cudaGLGetDevices(&count, ordinals.data(), ordinals.size(), cudaGLDeviceListAll);
  static_cast<void>(cudaGetLastError());
  if (status == cudaSuccess &&
      std::count(ordinals.begin(), ordinals.begin() + count, gpu.info().ordinal) > 0)
    return {};
  return fmt::format("OpenGL runs on {}, not on this GPU",
                     reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
}

std::unique_ptr<SharedTexture> share_texture(unsigned texture, Device& gpu) {
  return std::make_unique<RegisteredTexture>(texture, gpu);
}

}  // namespace warplight::render
