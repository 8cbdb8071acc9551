#include "compute/ops/graph/communities/kernels.hpp"
#include "compute/ops/graph/structure/traversal.cuh"

namespace warplight::ops {

WARPLIGHT_EDGES(ScaleWeight);
WARPLIGHT_EDGES(AddStrength);
WARPLIGHT_ADVANCE(CastVote);
WARPLIGHT_ADVANCE(CountVotes);
WARPLIGHT_ADVANCE(Unsettle);
WARPLIGHT_EDGES(KeyMergedEdge);

}  // namespace warplight::ops

using namespace warplight::ops;
WARPLIGHT_EACH(Flag<HasTurn>);
WARPLIGHT_FOLD(MoveNode);
WARPLIGHT_EACH(OfferLeader);
WARPLIGHT_EACH(ReadLeader);
WARPLIGHT_EACH(Renumber);
WARPLIGHT_EACH(SortWeight);
WARPLIGHT_EACH(SumRun);
WARPLIGHT_FOLD(SumModularity);
