#include "compute/ops/graph/structure/kernels.hpp"
#include "compute/ops/graph/structure/traversal.cuh"

namespace warplight::ops {

WARPLIGHT_EDGES(KeyTurnedEdge);

}  // namespace warplight::ops

using namespace warplight::ops;
WARPLIGHT_EACH(ReadIds);
WARPLIGHT_EACH(NumberNodes);
WARPLIGHT_EACH(KeyListedEdge);
WARPLIGHT_EACH(PlaceEdge);
WARPLIGHT_EACH(MergeWeights);
WARPLIGHT_EACH(FindOffset);
WARPLIGHT_FOLD(WeighAsymmetry);
WARPLIGHT_EACH(ReadMagnitude);
WARPLIGHT_FOLD(ScanWeights);
WARPLIGHT_EACH(Flag<LeadsItself>);
WARPLIGHT_EACH(NumberByLeader);
