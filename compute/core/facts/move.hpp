#pragma once

#include "compute/core/facts/placement.hpp"
#include "compute/core/operation/step.hpp"
#include "compute/core/value/shape.hpp"

namespace warplight {

/// A geometric step that a grid went through. Doing it to the image that the grid came from brings
/// the two into line again, whatever the geometry.
struct Move {
  Step step;
  std::string key;  ///< Equal for two steps that move pixels alike.
  Shape grid;       ///< Before it.
  bool starts_at_file = false;
  std::shared_ptr<const Move> before;
};

}  // namespace warplight
