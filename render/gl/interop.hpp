#pragma once

#include <functional>
#include <string>

#include "compute/core/device.hpp"
#include "render/data/raster.hpp"

namespace warplight::render {

/// Why the current GL context cannot share textures with `gpu`, or nothing if it can.
std::string interop_obstacle(Device& gpu);

/// A GL texture of RGBA32F texels that CUDA writes in place. It stays registered for its lifetime,
/// so the texture must keep its size. All calls need the GL context current, and throw Error.
class SharedTexture {
 public:
  virtual ~SharedTexture() = default;

  /// Lends the texture to CUDA while `fill` queues its work. GL's next use waits for that work.
  virtual void write(const std::function<void(const Canvas&)>& fill) = 0;
};

std::unique_ptr<SharedTexture> share_texture(unsigned texture, Device& gpu);

/// On a hybrid laptop, asks for NVIDIA's OpenGL, without which there is no interop. A child process
/// tries it first, since a bad offload kills the process that attempts it: there `opengl_vendor`
/// makes a context and says whose it is. Call this before any toolkit or thread starts.
void prefer_nvidia_opengl(const std::function<std::string()>& opengl_vendor);

}  // namespace warplight::render
