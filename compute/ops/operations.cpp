// Every operation, by family, in the order of the menus. Overloads are tried in this order too.

#include "compute/ops/operations.hpp"

#include "compute/ops/common/index_limit.hpp"
#include "compute/ops/measure/measurement.hpp"

/// Declares and calls the function that describes an operation, so that nothing else outside its
/// folder has to name it.
#define OPERATION(function)                  \
  [] {                                       \
    extern Operation function();             \
    Operation declared = function();         \
    declared.declaring_function = #function; \
    return declared;                         \
  }()

/// The overload for volumes that `function` makes of another operation.
#define IN_3D(function, flat)                 \
  [] {                                        \
    extern Operation function(Operation);     \
    Operation operation = function(flat);     \
    operation.declaring_function = #function; \
    return operation;                         \
  }()

/// An operation, and its overload for volumes.
#define WITH_3D(function) OPERATION(function), IN_3D(function##_in_3d, OPERATION(function))

/// The same for an operation on masks, each of which also takes labels.
#define ON_MASKS(function)                                 \
  WITH_3D(function), on_matrix_masks(OPERATION(function)), \
      on_matrix_masks(IN_3D(function##_in_3d, OPERATION(function)))

namespace warplight::ops {

/// For operations whose CPU variants call OpenCV, LAPACK, Eigen or XGBoost.
static std::vector<Operation> in_libraries(std::vector<Operation> operations) {
  for (Operation& operation : operations)
    operation.variants[0] = operation.variants[0].unstoppable();
  return operations;
}

static void add_image_families(Catalog& all) {
  all.add("sampling",
          {WITH_3D(resize), WITH_3D(rotate), OPERATION(crop), OPERATION(flip), WITH_3D(affine),
           OPERATION(perspective), OPERATION(lens), OPERATION(polar), OPERATION(swirl)});
  all.add("filter",
          in_libraries({WITH_3D(gaussian), WITH_3D(box), WITH_3D(median), WITH_3D(bilateral),
                        WITH_3D(nlmeans), WITH_3D(unsharp), WITH_3D(convolve), WITH_3D(sobel),
                        WITH_3D(laplacian), OPERATION(canny)}));
  all.add("morphology", in_libraries({WITH_3D(erode), WITH_3D(dilate), WITH_3D(opening),
                                      WITH_3D(closing), WITH_3D(tophat), ON_MASKS(fill_holes)}));
  all.add("tone", {OPERATION(invert),          OPERATION(levels),
                   OPERATION(exposure),        OPERATION(gamma),
                   OPERATION(tonemap),         OPERATION(white_balance),
                   OPERATION(curves),          OPERATION(saturation),
                   OPERATION(shadows),         OPERATION(equalize),
                   OPERATION(clahe),           OPERATION(grayscale),
                   OPERATION(channel),         OPERATION(convert_image),
                   OPERATION(convert_matrix),  WITH_3D(threshold),
                   OPERATION(blend),           OPERATION(add_images),
                   OPERATION(subtract_images), OPERATION(multiply_images),
                   OPERATION(divide_images),   OPERATION(noise)});
  all.add("frequency",
          in_libraries(with_32_bit_indices(
              {OPERATION(spectrum), OPERATION(bandpass), WITH_3D(deconvolve), OPERATION(fft_image),
               OPERATION(fft_matrix), IN_3D(fft_in_3d, OPERATION(fft_image)),
               IN_3D(fft_in_3d, OPERATION(fft_matrix)), OPERATION(ifft),
               IN_3D(fft_in_3d, OPERATION(ifft))})));
  all.add("measure",
          with_32_bit_indices(
              {WITH_3D(histogram), on_matrices(OPERATION(histogram)),
               on_matrices(IN_3D(histogram_in_3d, OPERATION(histogram))), ON_MASKS(label),
               ON_MASKS(distance), ON_MASKS(watershed), ON_MASKS(regions), ON_MASKS(count),
               WITH_3D(class_objects), OPERATION(relabel), OPERATION(compare),
               on_matrices(OPERATION(compare), 2), OPERATION(compare_objects_in_3d)},
              {"objects", "relabel"}));
  all.add("drawing", with_32_bit_indices({OPERATION(paint), OPERATION(correct), OPERATION(within)},
                                         {"correct"}));
  all.add("volume",
          {OPERATION(pick), OPERATION(pick_numbers), OPERATION(project), OPERATION(project_numbers),
           OPERATION(stack), OPERATION(stack_numbers), OPERATION(raycast)});
  all.add("time", {OPERATION(frame_difference), OPERATION(running_mean), OPERATION(temporal_median),
                   OPERATION(background), OPERATION(flow)});
}

static void add_number_families(Catalog& all) {
  all.add("matrix",
          {OPERATION(matmul_dense),    OPERATION(transpose_matrix),  OPERATION(transpose_image),
           OPERATION(add_matrices),    OPERATION(subtract_matrices), OPERATION(multiply_matrices),
           OPERATION(divide_matrices), OPERATION(slice_matrix),      OPERATION(slice_sparse),
           OPERATION(norm_of_matrix),  OPERATION(norm_of_sparse),    OPERATION(abs_of_matrix),
           OPERATION(abs_of_sparse),   OPERATION(real_of_matrix),    OPERATION(real_of_sparse),
           OPERATION(imag_of_matrix),  OPERATION(imag_of_sparse),    OPERATION(phase_of_matrix),
           OPERATION(phase_of_sparse), OPERATION(reshape_matrix)});
  all.add("primitive", {OPERATION(reduce), OPERATION(scan), OPERATION(sort_elements),
                        OPERATION(unique_elements), OPERATION(select_elements)});
  all.add("solver", in_libraries(with_32_bit_indices(
                        {OPERATION(lu), OPERATION(qr), OPERATION(cholesky), OPERATION(svd),
                         OPERATION(eigh), OPERATION(solve_dense), OPERATION(inverse),
                         OPERATION(lstsq), OPERATION(lowrank_image), OPERATION(lowrank_matrix),
                         OPERATION(solve_sparse), OPERATION(cg), OPERATION(bicgstab),
                         OPERATION(gmres), OPERATION(extreme_eigenvalues)})));
  all.add("sparse", in_libraries(with_32_bit_indices(
                        {OPERATION(dense_from_sparse), OPERATION(dense_from_dense),
                         OPERATION(sparse_from_dense), OPERATION(sparse_from_sparse),
                         OPERATION(transpose_sparse), OPERATION(multiply_sparse_sparse),
                         OPERATION(multiply_sparse_dense), OPERATION(multiply_dense_sparse),
                         OPERATION(matmul_sparse_dense), OPERATION(matmul_dense_sparse),
                         OPERATION(matmul_sparse_sparse), OPERATION(reorder)},
                        {"matmul", "multiply"})));
  all.add("table",
          with_32_bit_indices({OPERATION(filter_rows), OPERATION(sort_rows), OPERATION(group_rows),
                               OPERATION(join_tables), OPERATION(choose_columns),
                               OPERATION(describe_columns), OPERATION(correlation)}));
  all.add("learning",
          in_libraries(with_32_bit_indices(
              {OPERATION(cluster_rows), OPERATION(reduce_colours), OPERATION(principal_components),
               OPERATION(linear_regression), OPERATION(linear_svm), OPERATION(boosted_trees),
               OPERATION(random_forest), OPERATION(neural_network), OPERATION(predict),
               OPERATION(pixel_features), OPERATION(pixel_examples), OPERATION(learn_pixels),
               OPERATION(learn_examples)})));
  all.add("learning", {OPERATION(classify)});
  all.add("graph", with_32_bit_indices({OPERATION(adjacency_matrix),
                                        OPERATION(breadth_first_search), OPERATION(shortest_paths),
                                        OPERATION(page_rank), OPERATION(connected_components),
                                        OPERATION(count_triangles), OPERATION(node_centrality),
                                        OPERATION(louvain_communities), OPERATION(force_layout)}));
  all.add("generator", with_32_bit_indices({OPERATION(random_matrix), OPERATION(identity_matrix),
                                            OPERATION(hilbert_matrix), OPERATION(spd_matrix),
                                            OPERATION(poisson_matrix), OPERATION(power_law_matrix),
                                            OPERATION(blobs_table), OPERATION(network_table)},
                                           {"spd", "blobs"}));
  all.add("simulation", with_32_bit_indices({OPERATION(mandelbrot), OPERATION(nbody),
                                             OPERATION(heat), OPERATION(montecarlo)}));
  all.add("hardware",
          with_32_bit_indices({OPERATION(horner), OPERATION(roundtrip), OPERATION(gather),
                               OPERATION(lookup), OPERATION(atomics), OPERATION(branch),
                               OPERATION(collatz), OPERATION(roundoff)}));
  all.add("user", with_32_bit_indices({OPERATION(formula_of_images), OPERATION(formula_of_matrices),
                                       OPERATION(kernel_of_images), OPERATION(kernel_of_matrices),
                                       OPERATION(kernel_of_volumes)},
                                      {"kernel"}));
}

const Catalog& catalog() {
  static const Catalog all = [] {
    Catalog families;
    add_image_families(families);
    add_number_families(families);
    return families;
  }();
  return all;
}

}  // namespace warplight::ops
