#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family matrix_family() { return {}; }

}  // namespace warplight::ops
