#pragma once

#include "compute/core/value/statistics.hpp"

namespace warplight::engine {

/// Of a value that is on the host or deferred. A clip's frames are measured on `gpu`, which may be
/// null, if they are made there: bringing them to the host would take longer than making them.
std::vector<ChannelStatistics> statistics_of(const Value& value, Device* gpu,
                                             const Monitor& monitor);

}  // namespace warplight::engine
