#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family primitive_family() { return {}; }

}  // namespace warplight::ops
