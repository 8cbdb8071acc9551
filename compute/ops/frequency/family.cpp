#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family frequency_family() { return {}; }

}  // namespace warplight::ops
