#pragma once

#include "compute/core/operation/operation.hpp"
#include "render/chart/chart.hpp"

namespace warplight::instruments {

/// The best that ordinary operations reach on one device.
struct Peaks {
  bool of_gpu = false;
  double gigabytes_per_second = 0;
  double f32_gigaflops = 0;
  double f64_gigaflops = 0;
  double tensor_gigaflops = 0;  ///< Of a bf16 product; 0 without tensor cores.
  double launch_ms = 0;         ///< The time of a kernel with next to nothing to do.
};

/// `device` is null for the CPU. This takes about a second, once for each device of a process.
Peaks peaks_of(Device* device, const Monitor& monitor = {});

struct Verdict {
  enum class Bound : std::uint8_t { memory, arithmetic, launch, transfer };

  Bound bound = Bound::memory;
  double share = 0;  ///< Of the roof that bounds it; 0 if none does.
  std::string sentence;
};

const char* name_of(Verdict::Bound bound);

/// None for a row that ran elsewhere than the peaks' device, or whose work is not counted.
std::optional<Verdict> verdict_of(const Timing& row, const Peaks& peaks);

/// The roofs, and a mark for each row that has both bytes and arithmetic.
render::LineChart roofline_of(const Peaks& peaks, std::span<const Timing> rows);

render::PaletteRole role_of(Activity activity);

}  // namespace warplight::instruments
