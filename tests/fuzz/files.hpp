#pragma once

#include "compute/core/value/shape.hpp"
#include "tests/fuzz/target.hpp"

namespace warplight::fuzz {

/// Reads the bytes as a file of this name, and checks what every operation assumes of a value.
void read_and_check(std::string_view bytes, const std::string& name);

/// A target whose inputs are whole files.
Target file_target(std::string name, std::string file_name, std::function<Seeds()> seeds);

/// Noise of this shape, as our own writer encodes it.
std::string written(const std::string& extension, const Shape& shape);

}  // namespace warplight::fuzz
