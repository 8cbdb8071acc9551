#include <algorithm>

#include "compute/ops/solver/checking.hpp"
#include "compute/ops/solver/diagnosis.hpp"
#include "compute/ops/solver/direct/eigen.hpp"
#include "compute/ops/solver/entries.hpp"
#include "compute/ops/solver/system/system.hpp"

namespace warplight::ops {
namespace {

using namespace solver;
using Reals = std::vector<double>;

constexpr std::string_view kSparseCure = "gmres may still find a solution";

/// Throws if the matrix is plainly unfit, and otherwise returns whether it is symmetric.
bool inspect_sparse(const ConstCsrView& a) {
  bool is_symmetric = true;
  for (int row = 0; row < a.rows; ++row) {
    // Eigen's LU never ends on a matrix with far fewer entries than rows.
    if (a.offsets[row] == a.offsets[row + 1]) refuse_singular(kSparseCure);
    for (int entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      const auto value = number_at<double>(a.values, a.dtype, entry);
      if (!std::isfinite(value)) refuse_non_finite();
      is_symmetric = is_symmetric && value == element_at(a, a.columns[entry], row);
    }
  }
  return is_symmetric;
}

/// A times each column of `x`.
Reals sparse_times(const ConstCsrView& a, const Reals& x) {
  const auto* values = reinterpret_cast<const double*>(a.values);
  Reals product(x.size());
  for (std::size_t start = 0; start < x.size(); start += a.rows) {
    for (int row = 0; row < a.rows; ++row) {
      for (int entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
        product[start + row] += values[entry] * x[start + a.columns[entry]];
      }
    }
  }
  return product;
}

double relative_distance(const Reals& got, const Reals& expected) {
  double distance = 0;
  double size = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    distance = std::hypot(distance, got[i] - expected[i]);
    size = std::hypot(size, expected[i]);
  }
  return size > 0 ? distance / size : distance;
}

/// Column by column.
Reals columns_of_b(const RealSystem& system) {
  const int rows = system.matrix.rows;
  const std::optional<ConstStorage>& given = system.b;
  if (!given) return sparse_times(system.matrix, Reals(rows, 1));
  const ConstView view = given->view();
  Reals b;
  for (int column = 0; column < view.width; ++column) {
    for (int row = 0; row < rows; ++row) b.push_back(view.at(column, row));
  }
  if (!std::ranges::all_of(b, [](double value) { return std::isfinite(value); })) {
    refuse_non_finite("b");
  }
  return b;
}

void solve_by_factors(Call& call, const RealSystem& system) {
  const ConstCsrView& a = system.matrix;
  call.phase("factorise");
  const bool is_symmetric = inspect_sparse(a);
  const Reals b = columns_of_b(system);
  const SparseInverse inverse = factorise_with_eigen(a, is_symmetric);
  if (!inverse) refuse_singular(kSparseCure);
  const auto solved = [&](Reals columns) {
    for (std::size_t start = 0; start < columns.size(); start += a.rows) inverse(&columns[start]);
    return columns;
  };

  call.progress(0.9);
  call.phase("substitute");
  const Reals x = solved(b);
  const View out = system.x;
  for (int row = 0; row < a.rows; ++row) {
    for (int column = 0; column < out.width; ++column) {
      out.row<double>(row)[column] = x[std::size_t{1} * column * a.rows + row];
    }
  }
  call.untimed([&] {
    const Reals known = probe_solutions(a.rows);
    const double probe_error = relative_distance(solved(sparse_times(a, known)), known);
    if (means_singular(probe_error)) refuse_singular(kSparseCure);
    report_residual(call, relative_distance(sparse_times(a, x), b));
    report_conditioning(call, probe_error);
  });
}

void solve_directly(Call& call) {
  solve_as_real(call, true, [&](const RealSystem& system) { solve_by_factors(call, system); });
}

}  // namespace

Operation solve_sparse() {
  return {
      .name = "solve",
      .title = "Solve",
      .summary = fmt::format("Gives the x of A·x = b for a sparse A, real or complex, by a "
                             "factorisation in f64 on the CPU.{}",
                             kRightHandSideHelp),
      .inputs = sparse_system_ports(),
      .layout =
          [](const Request& request) {
            require_square(request, "add a dense step, and use lstsq");
            return solution_layout(request);
          },
      .error = sparse_residual,
      .cases = sparse_system_cases({""}, true) + sparse_system_cases({""}, false),
      .variants = {cpu(solve_directly,
                       "Eigen's sparse Cholesky or LU, in an order that keeps the factors thin.")},
  };
}

}  // namespace warplight::ops
