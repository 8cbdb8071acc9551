#pragma once

#include <fmt/core.h>

#include "compute/core/facts/clip.hpp"
#include "compute/core/value/value.hpp"

namespace warplight::desktop {

/// In the window, A×B always means a width and a height. So a matrix has its rows spelled out.
inline std::string describe_value(const Value& value) {
  const Shape& shape = value.shape();
  if (shape.kind == Kind::image || shape.is_stack() || shape.rows == shape.cols ||
      value.facts().is_labels())
    return describe(shape, value.facts());
  const std::string all = describe(shape);
  return fmt::format("{}, {} row{} by {}", all.substr(all.find(' ') + 1), shape.rows,
                     shape.rows == 1 ? "" : "s", shape.cols);
}

}  // namespace warplight::desktop
