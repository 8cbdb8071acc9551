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
  add(WARPLIGHT_OPERATION(label));
  add(WARPLIGHT_OPERATION(distance));
  add(WARPLIGHT_OPERATION(watershed));
  add(WARPLIGHT_OPERATION(regions));
  add(WARPLIGHT_OPERATION(count));
  add(WARPLIGHT_OPERATION(compare), 2);
  return family;
}

}  // namespace warplight::ops
