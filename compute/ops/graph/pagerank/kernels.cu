#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/graph/pagerank/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_FOLD(UpdateRank);
