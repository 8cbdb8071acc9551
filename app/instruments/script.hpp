#pragma once

// What the desktop and the presenter do when nobody is at the keyboard.

#include <optional>

#include "compute/core/device.hpp"
#include "render/route.hpp"

namespace warplight::instruments {

struct WindowSize {
  int width = 0;
  int height = 0;
};

struct Script {
  std::optional<WindowSize> size;
  std::string screenshot;  ///< Saves the window here once the result is drawn, and exits.
  int frames = 0;          ///< Draws this many frames of a sweep, prints their times, and exits.
  bool json = false;

  bool is_unattended() const { return !screenshot.empty() || frames > 0; }
};

/// From the values of --size, --screenshot, --frames and --json. Throws UsageError.
Script script_of(const std::string& size, const std::string& screenshot, int frames, bool json);

/// What --frames reports. Copies and allocations count from its making until finish().
class FrameTimes {
 public:
  FrameTimes(std::string parameter, const render::DisplayStatus& status, const DeviceInfo* gpu);

  void finish(const render::DisplayStatus& status);
  /// Takes in the frames of another, finished stretch.
  void include(const FrameTimes& other);

  std::string text() const;
  std::string json() const;

  std::vector<double> intervals;
  std::vector<double> latencies;

 private:
  std::uint64_t allocations_so_far() const;

  std::string parameter_;
  const DeviceInfo* gpu_;
  render::Route route_ = render::Route::cpu;
  std::uint64_t host_bytes_;
  std::uint64_t allocations_;
};

}  // namespace warplight::instruments
