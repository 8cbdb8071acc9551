#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/table/keys/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_EACH(ReadKey);
WARPLIGHT_EACH(FindLeader);
