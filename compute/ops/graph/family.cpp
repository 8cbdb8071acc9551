#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family graph_family() {
  return {
      WARPLIGHT_OPERATION(adjacency_matrix),     WARPLIGHT_OPERATION(breadth_first_search),
      WARPLIGHT_OPERATION(shortest_paths),       WARPLIGHT_OPERATION(page_rank),
      WARPLIGHT_OPERATION(connected_components), WARPLIGHT_OPERATION(count_triangles),
      WARPLIGHT_OPERATION(node_centrality),      WARPLIGHT_OPERATION(louvain_communities),
      WARPLIGHT_OPERATION(force_layout),
  };
}

}  // namespace warplight::ops
