#pragma once

#include <cstdint>
#include <string>

namespace warplight::render {

/// How pixels reach the screen.
enum class Route : std::uint8_t {
  cpu,      ///< The CPU resamples host data.
  copy,     ///< The GPU resamples, and the visible region crosses to the host and back to GL.
  interop,  ///< The GPU writes the GL texture, and nothing visits the host.
};

constexpr const char* name_of(Route route) {
  constexpr const char* kNames[] = {"cpu", "copy", "interop"};
  return kNames[static_cast<int>(route)];
}

struct DisplayStatus {
  Route route = Route::cpu;
  std::string obstacle;          ///< Why interop is not used.
  std::uint64_t host_bytes = 0;  ///< Brought from the GPU for display, since the start.
};

}  // namespace warplight::render
