#include "render/gl/layer.hpp"

#include "compute/core/error.hpp"

namespace warplight::render {

void Layer::show(const Picture& picture, const Shading& shading, const Window& window,
                 Device* device, DisplayStatus& status, const Projection& projection) {
  bind_texture(texture_, GL_NEAREST);
  const Content wanted{picture.value.id(), picture.is_on_gpu(), shading, window, projection};
  if (wanted == content_) return;
  if (window.width != content_.window.width || window.height != content_.window.height) {
    shared_.reset();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, window.width, window.height, 0, GL_RGBA, GL_FLOAT,
                 nullptr);
  }
  content_ = {.window = window};  // Nothing valid, should what follows throw.
  const auto fill = [&](const Canvas& canvas) {
    if (picture.plot) return rasterise_plot(picture, projection, window, canvas, device);
    density_ = rasterise(picture, shading, window, canvas, device);
  };

  if (picture.is_on_gpu() && status.obstacle.empty()) {
    try {
      if (!shared_) shared_ = share_texture(texture_.get(), *device);
      shared_->write(fill);
      status.route = Route::interop;
      content_ = wanted;
      return;
    } catch (const OutOfDeviceMemory&) {
      throw;
    } catch (const Error& error) {
      device->abandon();
      status.obstacle = error.what();
    }
  }
  shared_.reset();

  const std::size_t size = sizeof(Texel) * window.width * window.height;
  const Memory on_host = allocate_host(size);
  const Memory room = picture.is_on_gpu() ? device->allocate(size) : on_host;
  fill({.texels = reinterpret_cast<Texel*>(room->data), .width = window.width});
  if (picture.is_on_gpu()) {
    device->download(on_host->data, room->data, size);
    device->finish();
    status.host_bytes += size;
  }
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, window.width, window.height, GL_RGBA, GL_FLOAT,
                  on_host->data);
  status.route = picture.is_on_gpu() ? Route::copy : Route::cpu;
  content_ = wanted;
}

}  // namespace warplight::render
