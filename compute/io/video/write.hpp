#pragma once

#include "compute/io/output.hpp"
#include "compute/io/video/containers.hpp"

namespace warplight::io {

/// Writes a series, a frame at a time, with the sound of the file that it came from.
void write_video(const ContainerKind& kind, const Value& value, Output& output);

}  // namespace warplight::io
