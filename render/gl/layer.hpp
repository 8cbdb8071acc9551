#pragma once

#include <optional>

#include "render/data/rasteriser.hpp"
#include "render/gl/interop.hpp"
#include "render/gl/objects.hpp"
#include "render/plot/plot.hpp"
#include "render/route.hpp"

namespace warplight::render {

/// A pane-sized GL texture that holds the visible part of one picture. Since it never has the
/// data's size, GL's limit on textures does not apply to images.
class Layer {
 public:
  /// Redraws the texture if anything has changed, by the best route, and leaves it bound. If
  /// interop fails, the status says why and the copy route is taken from then on. A plot
  /// also needs its `projection`. The kernel may still be running, so that the HUD is made
  /// meanwhile: finish the device before the picture can go.
  void show(const Picture& picture, const Shading& shading, const Window& window, Device* device,
            DisplayStatus& status, const Projection& projection = {});

  const std::optional<Density>& density() const { return density_; }

 private:
  struct Content {
    std::uint64_t value_id = 0;
    bool on_gpu = false;
    Shading shading;
    Window window;
    Projection projection;

    bool operator==(const Content&) const = default;
  };

  GlName texture_{GlName::Type::texture};
  std::unique_ptr<SharedTexture> shared_;  // After the texture, so that it is released first.
  Content content_;
  std::optional<Density> density_;
};

}  // namespace warplight::render
