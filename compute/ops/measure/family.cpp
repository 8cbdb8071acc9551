#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family measure_family() { return {}; }

}  // namespace warplight::ops
