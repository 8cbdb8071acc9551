#pragma once

#include <filesystem>

namespace warplight::desktop {

/// Whether the NVIDIA driver is loaded while another maker's GPU drives the screen. `root` is the
/// folder that holds `proc` and `sys`.
bool has_hybrid_graphics(const std::filesystem::path& root = "/");

/// On such a laptop, asks for NVIDIA's OpenGL, without which there is no interop. A child process
/// tries it first, since a bad offload kills the process that attempts it. Call this before Qt or
/// any thread starts.
void prefer_nvidia_opengl();

/// Sets the attributes and the GL format that must precede QApplication.
void configure_opengl();

/// Throws Error, with the cure, unless there is a display, or an OpenGL 3.3 context on it.
void require_display();
void require_opengl();

}  // namespace warplight::desktop
