#include "compute/ops/common/family.hpp"

#include "compute/ops/measure/measurement.hpp"

namespace warplight::ops {

Family measure_family() {
  Family family;
  const auto add = [&](const Operation& operation, int matrix_inputs = 1) {
    family.push_back(operation);
    family.push_back(on_matrices(operation, matrix_inputs));
  };
  add(WARPLIGHT_OPERATION(histogram));
  for (const Operation& operation :
       {WARPLIGHT_OPERATION(label), WARPLIGHT_OPERATION(distance), WARPLIGHT_OPERATION(watershed),
        WARPLIGHT_OPERATION(regions), WARPLIGHT_OPERATION(count)}) {
    family.push_back(operation);
    family.push_back(on_matrix_masks(operation));
  }
  add(WARPLIGHT_OPERATION(compare), 2);
  return family;
}

}  // namespace warplight::ops
