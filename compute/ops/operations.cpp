#include "compute/ops/operations.hpp"

#include "compute/ops/common/index_limit.hpp"

namespace warplight::ops {

const Catalog& catalog() {
  static const Catalog all = [] {
    Catalog families;
    families.add("sampling", sampling_family());
    families.add("filter", filter_family());
    families.add("morphology", morphology_family());
    families.add("tone", tone_family());
    families.add("frequency", with_32_bit_indices(frequency_family()));
    families.add("measure", measure_family());
    families.add("matrix", matrix_family());
    families.add("primitive", primitive_family());
    families.add("solver", with_32_bit_indices(solver_family()));
    families.add("sparse", with_32_bit_indices(sparse_family(), {"matmul", "multiply"}));
    families.add("table", with_32_bit_indices(table_family()));
    families.add("learning", with_32_bit_indices(learning_family()));
    families.add("graph", with_32_bit_indices(graph_family()));
    families.add("generator", with_32_bit_indices(generator_family(), {"spd", "blobs"}));
    families.add("simulation", with_32_bit_indices(simulation_family()));
    families.add("hardware", with_32_bit_indices(hardware_family()));
    families.add("user", with_32_bit_indices(user_family(), {"kernel"}));
    return families;
  }();
  return all;
}

}  // namespace warplight::ops
