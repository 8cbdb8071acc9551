#pragma once

#include "app/cli/cli.hpp"
#include "compute/core/timing/monitor.hpp"
#include "compute/core/timing/report.hpp"

namespace warplight::cli {

/// Says how far long work has come: on one line of a terminal, and now and then in a log.
class ProgressLine {
 public:
  explicit ProgressLine(const Streams& streams);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  /// This must outlive it.
  Monitor monitor(const char* activity);
  void clear();

 private:
  std::ostream& out_;
  bool is_terminal_;
  bool is_shown_ = false;
  Stopwatch watch_;
  double due_ms_;
};

}  // namespace warplight::cli
