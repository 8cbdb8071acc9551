#pragma once

#include <functional>
#include <stop_token>

namespace warplight {

struct Series;

/// How long work is watched and stopped. The functions are called on a working thread, one at a
/// time.
struct Monitor {
  std::stop_token stop;
  std::function<void(double)> progress;     ///< Told the fraction done.
  std::function<void(const Series&)> plot;  ///< Told each time a series grows.

  /// Tells `progress`, and throws Cancelled if the user has asked to stop.
  void report(double fraction) const;
};

}  // namespace warplight
