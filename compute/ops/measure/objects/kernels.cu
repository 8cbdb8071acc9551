#include "compute/ops/measure/objects/kernels.hpp"
#include "compute/ops/portable/jobs.cuh"

namespace warplight::ops {

WARPLIGHT_FOLD(SurveyObjects);
WARPLIGHT_CELLS(WriteKeys);

}  // namespace warplight::ops
