#pragma once

#include "compute/io/io.hpp"

namespace warplight::io {

/// The camera /dev/video`number` as an endless clip. Asking for a frame after the last one asked
/// for gives the newest that the camera has taken. It runs only while frames are asked for.
Loaded read_camera(int number);

}  // namespace warplight::io
