#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family solver_family() { return {}; }

}  // namespace warplight::ops
