#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/common/primitives/kernels.hpp"
#include "compute/ops/learning/pixels/learn/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_EACH(Flag<IsPainted>);
WARPLIGHT_EACH(ReadClass);
WARPLIGHT_CELLS(CopyExample);
