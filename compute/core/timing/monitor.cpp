#include "compute/core/timing/monitor.hpp"

#include "compute/core/error.hpp"

namespace warplight {

void Monitor::report(double fraction) const {
  if (stop.stop_requested()) throw Cancelled();
  if (progress) progress(fraction);
}

}  // namespace warplight
