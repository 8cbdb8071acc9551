#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/common/convergence.hpp"
#include "compute/ops/learning/linear/linear.hpp"
#include "compute/ops/solver/checking.hpp"
#include "compute/ops/solver/diagnosis.hpp"
#include "compute/ops/solver/eigs/subspace.hpp"

namespace warplight::ops {
namespace {

using namespace solver;

bool wants_largest(const Request& request) { return request.arguments().integer("which") == 0; }
int count_of(const Request& request) {
  return lesser(request.arguments().integer("k"), request.shape().rows);
}

std::vector<Layout> eigs_layout(const Request& request) {
  require_square(request);
  const int count = count_of(request);
  return {numbers_layout(Shape::matrix(DType::f64, count, 1)),
          answer_layout(request, Shape::matrix(DType::f64, request.shape().rows, count))};
}

void find_eigenvalues(Call& call) {
  const Dispatcher dispatcher(call);
  const ConstCsrView matrix = call.input_data().csr();
  const auto bounds =
      dispatcher.fold(moving("bound the spectrum", call.shape().bytes()), matrix.rows,
                      BoundSpectrum{matrix}, 30.0 * matrix.entries / matrix.rows);
  if (!bounds.is_finite) refuse_non_finite();
  if (!bounds.is_symmetric)
    throw Error("the matrix is not symmetric, so its eigenvalues need not be real");
  const double size = std::max({-bounds.least, bounds.most, 1e-300});
  const double scale = (wants_largest(call) ? -1 : 1) / size;
  const int count = count_of(call);
  Subspace subspace(dispatcher, matrix, scale, greater(scale * bounds.least, scale * bounds.most),
                    lesser(count + greater(count / 2, 8), matrix.rows));
  const double tolerance = call.arguments().real("tol");
  const int most = call.arguments().integer("max_iterations");
  int products = 0;
  double residual = 0;
  for (;; products += subspace.improve(count, most - products)) {
    // An eigenvalue of zero can be no more exact than the matrix's own rounding.
    constexpr double kRounding = 1e-13;
    residual = 0;
    for (int i = 0; i < count; ++i) {
      residual = greater(residual, subspace.misfits()[i] / greater(std::abs(subspace.values()[i]),
                                                                   kRounding / tolerance));
    }
    call.plot("largest residual", residual);
    call.progress(clamp_to(std::log(greater(residual, tolerance)) / std::log(tolerance), 0.0, 1.0));
    if (residual <= tolerance || products >= most) break;
  }
  if (residual > tolerance) {
    report_unconverged(call,
                       fmt::format("the residual is {:.2g} after {} products", residual, products),
                       "more max_iterations or a larger tol");
  }
  std::vector<double> values(subspace.values().begin(), subspace.values().begin() + count);
  for (double& value : values) value = value / scale + 0;
  dispatcher.write(call.out(0).row<double>(0), values);
  subspace.write(cells_of(call.out(1)));
  call.figure("products", products);
  call.figure("residual", residual);
}

/// The values against LAPACK's for the dense matrix, and the vectors by what defines them.
double eigs_error(const Trial& trial) {
  const ConstCsrView sparse = trial.inputs[0].host().csr();
  const Elements matrix{sparse.rows, sparse.cols,
                        [&](int y, int x) { return element_at(sparse, y, x); }};
  SquareMatrix dense{sparse.rows};
  for (int i = 0; i < dense.side * dense.side; ++i)
    dense.numbers[i] = matrix.at(i / dense.side, i % dense.side);
  std::vector<double> all = eigenpairs_of(std::move(dense)).values;
  if (!wants_largest(trial.request)) std::ranges::reverse(all);
  const Elements values = elements_of(trial.results[0]);
  const Elements vectors = elements_of(trial.results[1]);
  return std::max({mismatch(values, {values.rows, 1, [&](int y, int) { return all[y]; }}),
                   skewness(vectors),
                   mismatch(matrix * vectors, vectors * diagonal_of(trial.results[0]))});
}

CaseList eigs_cases() {
  CaseList cases =
      sparse_system_cases({"tol=1e-10", "k=3,which=smallest,tol=1e-10"}, true, false)();
  for (TestCase& one : cases)
    one.inputs = [system = one.inputs] { return std::vector{system()[0]}; };
  return cases;
}

}  // namespace

Operation extreme_eigenvalues() {
  return {
      .name = "eigs",
      .title = "A few eigenvalues",
      .summary =
          "Finds the eigenvalues at one end of the spectrum of a sparse matrix that is real and "
          "symmetric, the outermost first, and their vectors. Equal ones are all found.",
      .inputs = {sparse_input({DType::f64})},
      .parameters =
          {integer("k", 6).range(1, 64).slider(1, 32).help("How many."),
           choice("which", {"largest", "smallest"}).help("The end, by value and not by magnitude."),
           real("tol", 1e-8)
               .range(1e-13, 0.5)
               .logarithmic()
               .help("It stops once the length of each A·v − λ·v is this share of λ."),
           integer("max_iterations", 100'000)
               .range(1, 100'000'000)
               .slider(100, 1'000'000)
               .logarithmic()
               .help("It gives up after this many products with the matrix."),
           partial_parameter()},
      .results = {"values", "vectors"},
      .layout = eigs_layout,
      // A vector's largest element may be far less than its length.
      .tolerance = {.twice = 1e-9},
      .error = eigs_error,
      .cases = eigs_cases,
      .variants = cpu_and_gpu(find_eigenvalues,
                              "Chebyshev-filtered subspace iteration, on all cores.", "filtered",
                              "Chebyshev-filtered subspace iteration: hundreds of products with a "
                              "block of vectors go by between two waits for the host."),
  };
}

}  // namespace warplight::ops
