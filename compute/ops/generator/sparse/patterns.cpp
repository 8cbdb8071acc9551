#include "compute/ops/generator/sparse/patterns.hpp"

#include "compute/ops/generator/parameters.hpp"
#include "compute/ops/sparse/assembly/assemble.hpp"

namespace warplight::ops {
namespace {

PoissonStencil stencil_of(const Request& request) {
  return {request.arguments().integer("size"), request.arguments().integer("dimensions")};
}

PowerLawRows power_law_of(const Request& request) {
  const Arguments& arguments = request.arguments();
  const int rows = arguments.integer("rows");
  return {rows, rows * arguments.integer<std::int64_t>("degree"),
          arguments.integer<std::uint64_t>("seed")};
}

/// The shape with room for every candidate. Throws past the limits.
template <class Pattern>
Shape fullest_shape(const Pattern& pattern, DType dtype) {
  const int rows = Shape::sparse(dtype, pattern.rows(), pattern.rows(), 0).rows;
  return Shape::sparse(dtype, rows, rows, pattern.first_in(rows));
}

template <auto PatternOf>
void make_pattern(Call& call) {
  const Shape shape = fullest_shape(PatternOf(call), generated_type(call));
  assemble(call, PatternOf(call), shape.entries, numbers_layout(shape));
}

template <class Pattern>
Value host_matrix(const Pattern& pattern) {
  const Shape shape = fullest_shape(pattern, DType::f64);
  Storage storage;
  assemble_on_cpu(pattern, shape.entries, [&](std::int64_t entries) {
    storage = Storage::allocate(Shape::sparse(shape.dtype, shape.rows, shape.cols, entries));
    return storage.csr();
  });
  return Value(std::move(storage), {.role = Role::measurement});
}

}  // namespace

Value matrix_from(const PoissonStencil& pattern) { return host_matrix(pattern); }
Value matrix_from(const PowerLawRows& pattern) { return host_matrix(pattern); }

Operation poisson_matrix() {
  return {
      .name = "poisson",
      .title = "Poisson matrix",
      .summary =
          "Makes the sparse, positive definite matrix of Poisson's equation on a grid: 4 or 6 on "
          "the diagonal, and -1 for each neighbour.",
      .parameters = {integer("size", 32)
                         .range(1, 16384)
                         .slider(2, 256)
                         .logarithmic()
                         .help("The number of points along each side of the grid."),
                     integer("dimensions", 2).range(2, 3).help("A square grid, or a cube."),
                     generated_type_parameter("f64")},
      .layout = no_layout_yet,
      .tolerance = kExact,
      .cases =
          generator_cases({"size=1", "size=33", "size=2,dimensions=3", "size=16,dimensions=3"}),
      .variants = assembling_variants(make_pattern<stencil_of>),
  };
}

Operation power_law_matrix() {
  return {
      .name = "powerlaw",
      .title = "Power-law matrix",
      .summary =
          "Makes a square sparse matrix of ones at random places, with a few very long rows and "
          "many short ones, like the links of the web.",
      .parameters = {side_parameter("rows", 4096, "The number of rows, and of columns."),
                     integer("degree", 16)
                         .range(1, 4096)
                         .slider(1, 64)
                         .help("The mean number of entries in a row, less any that overfill one."),
                     draw_seed_parameter(), generated_type_parameter("f64")},
      .layout = no_layout_yet,
      .tolerance = kExact,
      .cases = generator_cases({"rows=1", "rows=33", "rows=3001,degree=1,seed=7"}),
      .variants = assembling_variants(make_pattern<power_law_of>),
  };
}

}  // namespace warplight::ops
