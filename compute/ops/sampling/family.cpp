#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family sampling_family() { return {}; }

}  // namespace warplight::ops
