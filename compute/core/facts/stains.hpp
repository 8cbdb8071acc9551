#pragma once

#include "compute/core/facts/look.hpp"
#include "compute/core/operation/call.hpp"

namespace warplight {

/// Whether an image's channels make up one colour, and so go through a step together.
inline bool are_colours(const Layout& image) {
  const Names& names = image.facts.channel_names;
  return image.shape.channels <= kKernelChannels &&
         (!names || names->front() == "red" || image.facts.alpha != Alpha::none);
}

/// Whether its channels each show something else, as the stains of a specimen do.
inline bool has_stains(const Layout& image) {
  const auto& [shape, facts, is_absent] = image;
  return shape.kind == Kind::image && shape.channels > 1 && facts.alpha == Alpha::none &&
         (!are_colours(image) || shape.channels == 2 ||
          (facts.look && !facts.look->channel_colours.empty()));
}

}  // namespace warplight
