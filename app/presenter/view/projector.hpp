#pragma once

#include "app/presenter/show.hpp"
#include "render/route.hpp"

namespace warplight::presenter {

/// Draws a show into the current framebuffer, and passes the pointer's work on to it. The same
/// OpenGL context must be current for all of its life.
class Projector {
 public:
  /// `device` is this thread's own stream on the GPU, or null.
  explicit Projector(Device* device);
  ~Projector();

  /// Returns the board that it drew.
  Board draw(Show& show, instruments::WindowSize size, const Pointer& pointer = {-1, -1});

  const render::DisplayStatus& status() const { return status_; }

 private:
  struct Parts;

  Device* device_;
  render::DisplayStatus status_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace warplight::presenter
