#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family learning_family() {
  return {
      WARPLIGHT_OPERATION(cluster_rows),         WARPLIGHT_OPERATION(reduce_colours),
      WARPLIGHT_OPERATION(principal_components), WARPLIGHT_OPERATION(linear_regression),
      WARPLIGHT_OPERATION(linear_svm),           WARPLIGHT_OPERATION(boosted_trees),
      WARPLIGHT_OPERATION(random_forest),
  };
}

}  // namespace warplight::ops
