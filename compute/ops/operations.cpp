#include "compute/ops/operations.hpp"

#include "compute/ops/common/family.hpp"

namespace warplight::ops {

const Catalog& catalog() {
  static const Catalog all = [] {
    Catalog families;
    families.add("sampling", sampling_family());
    families.add("filter", filter_family());
    families.add("morphology", morphology_family());
    families.add("tone", tone_family());
    families.add("frequency", frequency_family());
    families.add("measure", measure_family());
    families.add("matrix", matrix_family());
    families.add("primitive", primitive_family());
    families.add("solver", solver_family());
    families.add("sparse", sparse_family());
    families.add("table", table_family());
    families.add("learning", learning_family());
    families.add("graph", graph_family());
    families.add("generator", generator_family());
    families.add("simulation", simulation_family());
    families.add("hardware", hardware_family());
    families.add("user", user_family());
    return families;
  }();
  return all;
}

}  // namespace warplight::ops
