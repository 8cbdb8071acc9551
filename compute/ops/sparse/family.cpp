#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family sparse_family() { return {}; }

}  // namespace warplight::ops
