#include "compute/ops/solver/checking.hpp"
#include "compute/ops/solver/krylov/driver.hpp"

namespace warplight::ops {
namespace {

using namespace solver;

template <Method Chosen>
void iterate(Call& call) {
  solve_as_real(call, Chosen == Method::cg || preconditioner_of(call) == Preconditioner::ic0,
                [&](const RealSystem& system) { Driver(call, system, Chosen).solve(); });
}

std::vector<Layout> system_layout(const Request& request) {
  require_square(request);
  return {solution_layout(request)};
}

constexpr int kFewIterations = 3;

/// Any method reaches the right x in the end. Only the same one agrees after a few iterations.
TestCases iterative_cases(Method method) {
  const auto with = [&](const std::vector<std::string>& preconditioners, bool symmetric) {
    std::vector<std::string> settings;
    for (const std::string& name : preconditioners) {
      const std::string start = fmt::format("precondition={},{}tol=1e-11", name,
                                            method == Method::gmres ? "restart=7," : "");
      settings.push_back(start);
      settings.push_back(fmt::format("{},max_iterations={},partial=true", start, kFewIterations));
    }
    return sparse_system_cases(settings, symmetric);
  };
  return with({"none", "jacobi", "ilu0"}, method == Method::cg) + with({"ic0"}, true);
}

double iterative_error(const Trial& trial) {
  if (trial.request.arguments().integer("max_iterations") > kFewIterations) {
    return sparse_residual(trial);
  }
  return mismatch(parts_of(trial.results[0]), parts_of(trial.expected[0]));
}

/// The check's own sum rounds differently.
Tolerance asked_tolerance(const Request& request) {
  return {.twice = 1.01 * request.arguments().real("tol")};
}

Variant::Need cusparse_need_of_factors() {
  Variant::Need need = library_need<cuda::has_cusparse>("cuSPARSE");
  need.is_met = [is_installed = need.is_met](const Request& request, const DeviceInfo& device) {
    return preconditioner_of(request) < Preconditioner::ic0 || is_installed(request, device);
  };
  return need;
}

template <Method Chosen>
Operation iterative(const char* name, const char* title, std::string_view summary) {
  return {
      .name = name,
      .title = title,
      .summary = fmt::format("{} It works in f64, real or complex.{}", summary, kRightHandSideHelp),
      .inputs = sparse_system_ports(),
      .parameters =
          {real("tol", 1e-8)
               .range(1e-16, 0.5)
               .logarithmic()
               .help("It stops once the length of b − A·x is this share of that of b."),
           integer("max_iterations", 10'000)
               .range(1, 10'000'000)
               .slider(1, 100'000)
               .logarithmic()
               .help("It gives up after this many iterations for one column of b."),
           choice("precondition", {"none", "jacobi", "ic0", "ilu0"}, "jacobi")
               .help("The diagonal, or an incomplete Cholesky or LU factorisation, which takes "
                     "fewer but slower iterations."),
           partial_parameter()},
      .layout = system_layout,
      .error = iterative_error,
      .cases = iterative_cases(Chosen),
      .variants = {cpu(iterate<Chosen>,
                       "The same fused loops on all cores. Incomplete factors are applied on one.")
                       .within(asked_tolerance),
                   gpu(iterate<Chosen>, "tuned",
                       "Products and dot products share their passes, and the scalars stay on the "
                       "GPU, so it seldom waits for the host. Incomplete factors are cuSPARSE's.")
                       .needs(cusparse_need_of_factors())
                       .within(asked_tolerance)},
  };
}

}  // namespace

Operation cg() {
  return iterative<Method::cg>(
      "cg", "Conjugate gradients",
      "Solves A·x = b by iteration, for a sparse A that is symmetric or Hermitian, and definite.");
}

Operation bicgstab() {
  return iterative<Method::bicgstab>("bicgstab", "BiCGSTAB",
                                     "Solves A·x = b for a square sparse A, with two products in "
                                     "each iteration and little memory.");
}

Operation gmres() {
  Operation operation = iterative<Method::gmres>(
      "gmres", "GMRES", "Solves A·x = b for a square sparse A, with a residual that never rises.");
  operation.parameters.push_back(
      integer("restart", 30)
          .range(1, 1000)
          .slider(1, 200)
          .help("How many vectors it keeps before it starts afresh. More converge more surely."));
  return operation;
}

}  // namespace warplight::ops
