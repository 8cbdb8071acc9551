#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/generator/dense/kernels.hpp"
#include "compute/ops/generator/parameters.hpp"

namespace warplight::ops {
namespace {

using FormulaName = MatrixFormula::Name;

template <FormulaName Name>
void fill_by_formula(Call& call) {
  const int side = call.arguments().integer("size");
  const std::uint64_t seed =
      Name == FormulaName::spd ? call.arguments().integer<std::uint64_t>("seed") : 0;
  dispatcher_of(call).grid({"fill by formula"}, side, side,
                           MatrixFormula{call.out(), Name, side, seed}, 1);
}

std::vector<Layout> square_layout(const Request& request) {
  const int side = request.arguments().integer("size");
  return {numbers_layout(Shape::matrix(generated_type(request), side, side))};
}

template <FormulaName Name>
Operation formula_operation(const char* name, const char* title, const char* summary,
                            int usual_side) {
  return {
      .name = name,
      .title = title,
      .summary = summary,
      .parameters = {side_parameter("size", usual_side, "The number of rows, and of columns."),
                     generated_type_parameter("f64")},
      .layout = square_layout,
      .tolerance = kExact,
      .cases = generator_cases({"size=1", "size=131"}),
      .variants = cpu_and_gpu(fill_by_formula<Name>, "A loop on all cores.", "tuned",
                              "Each thread works out one element."),
  };
}

}  // namespace

Operation identity_matrix() {
  return formula_operation<FormulaName::identity>(
      "identity", "Identity matrix", "Makes a dense matrix with ones on its diagonal.", 16);
}

Operation hilbert_matrix() {
  return formula_operation<FormulaName::hilbert>(
      "hilbert", "Hilbert matrix",
      "Makes the famously ill-conditioned matrix whose element (i, j) is 1/(i + j + 1).", 12);
}

Operation spd_matrix() {
  Operation operation = formula_operation<FormulaName::spd>(
      "spd", "Random positive definite matrix",
      "Makes a well-conditioned, symmetric positive definite matrix: its size on the diagonal, and "
      "random numbers from -1 to 1 elsewhere.",
      256);
  operation.parameters.push_back(draw_seed_parameter());
  return operation;
}

}  // namespace warplight::ops
