#include "render/gl/interop.hpp"

#include "compute/core/error.hpp"

namespace warplight::render {

std::string interop_obstacle(Device& /*gpu*/) { return "this build has no CUDA support"; }

std::unique_ptr<SharedTexture> share_texture(unsigned /*texture*/, Device& gpu) {
  throw Error("{}", interop_obstacle(gpu));
}

}  // namespace warplight::render
