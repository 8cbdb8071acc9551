#pragma once

#include <optional>
#include <string_view>

#include "compute/core/device.hpp"

namespace warplight::session {

/// What `--device` asks for.
struct DeviceChoice {
  enum class Mode : std::uint8_t { automatic, cpu, gpu };

  Mode mode = Mode::automatic;
  /// The first leads, and the others are its partners. If there are none, the first usable GPU.
  std::vector<int> ordinals;
};

/// Throws UsageError.
DeviceChoice parse_device(std::string_view text);

struct OpenDevice {
  std::unique_ptr<Device> gpu;  ///< Null for the CPU.
  bool insists_on_gpu = false;  ///< Work that does not fit fails, and does not move to the CPU.
  std::string problem;          ///< Why `auto` found no GPU.

  /// Empty if there is one.
  std::string why_no_gpu() const {
    return gpu ? "" : problem.empty() ? "--device cpu was given" : problem;
  }
  /// "cpu", "gpu:0" or "gpu:0,1".
  std::string id() const;
  /// The card's name, or the number of CPU threads.
  std::string title() const;
};

/// Throws Error if a GPU is demanded and there is none.
OpenDevice open_device(const DeviceChoice& choice);

std::string processor_name();

}  // namespace warplight::session
