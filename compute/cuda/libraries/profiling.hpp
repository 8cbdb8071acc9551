#pragma once

// What NVIDIA's profiling libraries add, where they are installed.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "compute/core/timing/report.hpp"

namespace warplight::cuda {

/// Marks its lifetime as an NVTX range, which Nsight shows. Without a profiler it does nothing.
class NamedRange {
 public:
  explicit NamedRange(const std::string& name);
  ~NamedRange();
  NamedRange(const NamedRange&) = delete;
  NamedRange& operator=(const NamedRange&) = delete;
};

/// Records through CUPTI each kernel and copy that one thread causes, those within libraries too.
class Recorder {
 public:
  virtual ~Recorder() = default;

  /// On the clock of the records, which starts with the recording.
  virtual double now_ms() const = 0;

  /// Ends the recording; the work must have finished. Kernels have their mangled names, and streams
  /// the driver's numbers.
  virtual std::vector<Timing> finish() = 0;
};

/// Starts to record the calling thread. Throws Error, with the reason, if CUPTI is missing, is
/// refused, or is in use by a profiler. WARPLIGHT_CUPTI=0 makes it so.
std::unique_ptr<Recorder> start_recording();

}  // namespace warplight::cuda
