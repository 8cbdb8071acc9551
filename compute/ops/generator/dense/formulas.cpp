#include "compute/ops/generator/dense/kernels.hpp"
#include "compute/ops/generator/parameters.hpp"

namespace warplight::ops {
namespace {

using FormulaName = MatrixFormula::Name;

MatrixFormula formula_of(const Request& request, FormulaName name) {
  const Arguments& arguments = request.arguments();
  return {name, arguments.integer("size"),
          name == FormulaName::spd ? arguments.integer<std::uint64_t>("seed") : 0};
}

template <FormulaName Name>
void formula_on_cpu(Call& call) {
  const MatrixFormula formula = formula_of(call, Name);
  const View out = call.out();
  for_each_row(out, [=](int y) {
    for (int x = 0; x < out.width; ++x) out.set(x, y, 0, formula.at(y, x));
  });
}

template <FormulaName Name>
void formula_on_gpu(Call& call, cuda::Queue& queue) {
  launch_formula(queue, formula_of(call, Name), call.out());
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
      .cases =
          [] {
            return generator_cases({"size=1", "size=131"});
          },
      .variants = {cpu(formula_on_cpu<Name>, "A loop on all cores."),
                   gpu<formula_on_gpu<Name>>("tuned", "Each thread works out one element.")},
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
