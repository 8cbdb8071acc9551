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
void pattern_on_cpu(Call& call) {
  const Shape shape = fullest_shape(PatternOf(call), generated_type(call));
  SparseResult result(call, numbers_layout(shape));
  assemble_on_cpu(PatternOf(call), shape.entries, result);
}

template <auto PatternOf>
void pattern_on_gpu(Call& call, cuda::Queue& queue) {
  const Shape shape = fullest_shape(PatternOf(call), generated_type(call));
  SparseResult result(call, numbers_layout(shape));
  launch_assembly(queue, PatternOf(call), shape.entries, result);
}

template <auto PatternOf>
std::vector<Variant> pattern_variants() {
  return {cpu(pattern_on_cpu<PatternOf>, kAssemblyOnCpu),
          gpu<pattern_on_gpu<PatternOf>>("tuned", kAssemblyOnGpu)};
}

template <class Pattern>
Value host_matrix(const Pattern& pattern) {
  struct Maker final : SparseMaker {
    CsrView make(std::int64_t entries) override {
      storage.shape.entries = static_cast<int>(entries);
      storage = Storage::allocate(storage.shape);
      return storage.csr();
    }
    Storage storage;
  } maker;
  maker.storage.shape = fullest_shape(pattern, DType::f64);
  assemble_on_cpu(pattern, maker.storage.shape.entries, maker);
  return Value(std::move(maker.storage), {.role = Role::measurement});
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
          [] {
            return generator_cases(
                {"size=1", "size=33", "size=2,dimensions=3", "size=16,dimensions=3"});
          },
      .variants = pattern_variants<stencil_of>(),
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
      .cases =
          [] {
            return generator_cases({"rows=1", "rows=33", "rows=3001,degree=1,seed=7"});
          },
      .variants = pattern_variants<power_law_of>(),
  };
}

}  // namespace warplight::ops
