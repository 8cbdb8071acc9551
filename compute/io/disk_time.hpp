#pragma once

#include "compute/core/timing/report.hpp"
#include "compute/io/io.hpp"

namespace warplight::io {

/// Adds its own lifetime to a clock, which may be null.
class DiskTime {
 public:
  explicit DiskTime(DiskClock* clock) : clock_(clock) {}
  ~DiskTime() {
    if (clock_ != nullptr) *clock_ += watch_.elapsed_ms();
  }
  DiskTime(const DiskTime&) = delete;
  DiskTime& operator=(const DiskTime&) = delete;

 private:
  DiskClock* clock_;
  Stopwatch watch_;
};

}  // namespace warplight::io
