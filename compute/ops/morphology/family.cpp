#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family morphology_family() { return {}; }

}  // namespace warplight::ops
