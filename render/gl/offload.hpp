#pragma once

#include <functional>
#include <string>

namespace warplight::render {

/// On a hybrid laptop, asks for NVIDIA's OpenGL, without which there is no interop. A child process
/// tries it first, since a bad offload kills the process that attempts it: there `opengl_vendor`
/// makes a context and says whose it is. Call this before any toolkit or thread starts.
void prefer_nvidia_opengl(const std::function<std::string()>& opengl_vendor);

}  // namespace warplight::render
