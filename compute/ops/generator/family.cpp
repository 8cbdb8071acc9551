#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family generator_family() { return {}; }

}  // namespace warplight::ops
