#pragma once

// The mathematics of the iterative solvers, for the CPU and the GPU alike. See workspace.hpp.

#include "compute/ops/solver/entries.hpp"
#include "compute/ops/solver/krylov/workspace.hpp"
#include "compute/ops/sparse/assembly/candidates.hpp"

namespace warplight::ops::solver {

WARPLIGHT_PORTABLE double count_of(bool condition) { return condition ? 1 : 0; }

/// Pauses the solver instead of dividing by zero, or nearly so. The host then starts a new cycle.
WARPLIGHT_PORTABLE double quotient(Scalars& s, double numerator, double denominator) {
  const double result = numerator / denominator;
  if (!(std::fabs(result) < 1e300)) s.status = Status::paused;
  return result;
}

// Setting up.

struct Counting {
  WARPLIGHT_PORTABLE void finish(const Workspace&, Scalars& s, Sums sums) const { s.totals = sums; }
};

/// For each entry. Counts those that are not finite, and those unlike their mirror image.
struct InspectEntries : Counting {
  bool needs_symmetry;

  WARPLIGHT_PORTABLE Sums at(const Workspace& w, const Scalars&, int entry) const {
    const double value = w.values()[entry];
    if (!std::isfinite(value)) return {1, 0};
    if (!needs_symmetry) return {};
    const int row = row_of_entry(w.matrix, entry);
    const int column = w.matrix.columns[entry];
    const double apart = std::fabs(value - element_at(w.matrix, column, row));
    if (apart == 0) return {};
    // Assembling a matrix, perhaps in f32, leaves rounding of the order of its diagonal.
    const double scale = std::sqrt(std::fabs(element_at(w.matrix, row, row))) *
                         std::sqrt(std::fabs(element_at(w.matrix, column, column)));
    return {0, count_of(apart > 1e-6 * (scale + std::fabs(value)))};
  }
};

/// Counts the zeros and the negative numbers on the diagonal.
struct InspectDiagonal : Counting {
  WARPLIGHT_PORTABLE Sums at(const Workspace& w, const Scalars&, int i) const {
    const double diagonal = element_at(w.matrix, i, i);
    if (w.inverse_diagonal != nullptr) w.inverse_diagonal[i] = diagonal != 0 ? 1 / diagonal : 1;
    return {count_of(diagonal == 0), count_of(diagonal < 0)};
  }
};

/// Takes b from the first column of `given`, or else from A·1, and adds up its magnitudes.
struct LoadB : Counting {
  const double* operand;  ///< Ones.
  ConstView given;

  WARPLIGHT_PORTABLE Sums at(const Workspace& w, const Scalars&, int i, double product) const {
    w.b[i] = given.data != nullptr ? given.at(0, i) : product;
    return {std::fabs(w.b[i]), 0};
  }
};

/// to = factor·from, where a null `from` stands for ones.
struct Scale {
  double* to;
  const double* from;
  double factor;

  WARPLIGHT_PORTABLE void at(const Workspace&, const Scalars&, int i) const {
    to[i] = from != nullptr ? factor * from[i] : factor;
  }
};

struct RaiseDiagonal {
  double factor;

  WARPLIGHT_PORTABLE void at(const Workspace& w, const Scalars&, int i) const {
    w.factors[entry_at(w.matrix, i, i)] *= factor;
  }
};

/// Counts the pivots of the factors that are useless, and those that have changed their sign.
struct InspectPivots : Counting {
  WARPLIGHT_PORTABLE Sums at(const Workspace& w, const Scalars&, int i) const {
    const int entry = entry_at(w.matrix, i, i);
    const double ratio = w.factors[entry] / w.values()[entry];
    return {count_of(!std::isfinite(ratio) || std::fabs(ratio) < 1e-14), count_of(ratio < 0)};
  }
};

/// Starts a cycle from the true residual, from which the updated one drifts.
struct FindResidual {
  const double* operand;  ///< x

  WARPLIGHT_PORTABLE Sums at(const Workspace& w, const Scalars&, int i, double product) const {
    const double r = w.r[i] = w.b[i] - product;
    return {r * r, w.b[i] * w.b[i]};
  }
  WARPLIGHT_PORTABLE void finish(const Workspace&, Scalars& s, Sums sums) const {
    s.r_norm = std::sqrt(sums.first);
    s.b_norm = std::sqrt(sums.second);
    s.rho = sums.first;
    s.cycle_length = 0;
  }
};

// Conjugate gradients. Vector 0 is the direction p, and 1 is A·p.

WARPLIGHT_PORTABLE void advance_rho(Scalars& s, double rho) {
  s.beta = s.cycle_length > 0 ? quotient(s, rho, s.rho) : 0;
  s.rho = rho;
}

WARPLIGHT_PORTABLE double preconditioned_r(const Workspace& w, int i) {
  return w.factors != nullptr ? w.z[i] : w.scaled(i, w.r[i]);
}

struct CgAlign {
  WARPLIGHT_PORTABLE Sums at(const Workspace& w, const Scalars&, int i) const {
    return {w.r[i] * preconditioned_r(w, i), 0};
  }
  WARPLIGHT_PORTABLE void finish(const Workspace&, Scalars& s, Sums sums) const {
    advance_rho(s, sums.first);
  }
};

struct CgDirection {
  WARPLIGHT_PORTABLE void at(const Workspace& w, const Scalars& s, int i) const {
    double* p = w.vector(0);
    p[i] = preconditioned_r(w, i) + (s.cycle_length > 0 ? s.beta * p[i] : 0);
  }
};

struct CgProduct {
  const double* operand;  ///< p

  WARPLIGHT_PORTABLE Sums at(const Workspace& w, const Scalars&, int i, double product) const {
    w.vector(1)[i] = product;
    return {operand[i] * product, 0};
  }
  // A definite matrix curves the same way in every direction.
  WARPLIGHT_PORTABLE void finish(const Workspace&, Scalars& s, Sums sums) const {
    s.alpha = quotient(s, s.rho, sums.first);
    const bool has_turned = s.iterations > 0 && (sums.first < 0) != (s.curvature < 0);
    if (sums.first == 0 || has_turned) s.status = Status::indefinite;
    s.curvature = sums.first;
  }
};

struct CgUpdate {
  WARPLIGHT_PORTABLE Sums at(const Workspace& w, const Scalars& s, int i) const {
    const double r = w.r[i] - s.alpha * w.vector(1)[i];
    const double z = w.scaled(i, r);
    w.x[i] += s.alpha * w.vector(0)[i];
    w.r[i] = r;
    return {r * r, r * z};
  }
  WARPLIGHT_PORTABLE void finish(const Workspace& w, Scalars& s, Sums sums) const {
    w.record(s, std::sqrt(sums.first));
    if (w.factors == nullptr) advance_rho(s, sums.second);
  }
};

// BiCGSTAB, preconditioned on the right, so that r is the residual of the system itself.

enum BicgstabVector : std::uint8_t { kShadow, kP, kY, kV, kT, kBicgstabVectors };

struct BicgstabDirection {
  WARPLIGHT_PORTABLE void at(const Workspace& w, const Scalars& s, int i) const {
    double p = w.r[i];
    if (s.cycle_length == 0) {
      w.vector(kShadow)[i] = p;
    } else {
      p += s.beta * (w.vector(kP)[i] - s.omega * w.vector(kV)[i]);
    }
    w.vector(kP)[i] = p;
    w.precondition(w.vector(kY), i, p);
  }
};

struct BicgstabFirstProduct {
  const double* operand;  ///< y

  WARPLIGHT_PORTABLE Sums at(const Workspace& w, const Scalars&, int i, double product) const {
    w.vector(kV)[i] = product;
    return {w.vector(kShadow)[i] * product, 0};
  }
  WARPLIGHT_PORTABLE void finish(const Workspace&, Scalars& s, Sums sums) const {
    s.alpha = quotient(s, s.rho, sums.first);
  }
};

struct BicgstabHalfway {
  WARPLIGHT_PORTABLE void at(const Workspace& w, const Scalars& s, int i) const {
    const double r = w.r[i] -= s.alpha * w.vector(kV)[i];
    w.precondition(w.z, i, r);
  }
};

struct BicgstabSecondProduct {
  const double* operand;  ///< z

  WARPLIGHT_PORTABLE Sums at(const Workspace& w, const Scalars&, int i, double product) const {
    w.vector(kT)[i] = product;
    return {product * w.r[i], product * product};
  }
  WARPLIGHT_PORTABLE void finish(const Workspace&, Scalars& s, Sums sums) const {
    s.omega = sums.second == 0 ? 0 : quotient(s, sums.first, sums.second);
  }
};

struct BicgstabUpdate {
  WARPLIGHT_PORTABLE Sums at(const Workspace& w, const Scalars& s, int i) const {
    const double r = w.r[i] - s.omega * w.vector(kT)[i];
    const double shadow = w.vector(kShadow)[i];
    w.x[i] += s.alpha * w.vector(kY)[i] + s.omega * w.z[i];
    w.r[i] = r;
    return {r * r, shadow * r};
  }
  WARPLIGHT_PORTABLE void finish(const Workspace& w, Scalars& s, Sums sums) const {
    w.record(s, std::sqrt(sums.first));
    s.beta = quotient(s, sums.second, s.rho) * quotient(s, s.alpha, s.omega);
    s.rho = sums.second;
  }
};

// GMRES, preconditioned on the right. The vectors are its orthonormal basis, and r holds the next
// one while modified Gram-Schmidt takes the others out of it.

/// The Hessenberg matrix, which rotations keep triangular, and the right-hand side g.
struct LeastSquares {
  double* numbers;
  int restart;

  static constexpr int rows_for(int restart) { return restart + 3; }
  WARPLIGHT_PORTABLE double* column(int j) const { return numbers + j * (restart + 1); }
  WARPLIGHT_PORTABLE double* g() const { return column(restart); }
  WARPLIGHT_PORTABLE double* cosines() const { return column(restart + 1); }
  WARPLIGHT_PORTABLE double* sines() const { return column(restart + 2); }

  /// Takes in column j, which has `below` under its diagonal. Returns false if it adds nothing.
  WARPLIGHT_PORTABLE bool rotate(int j, double below) const {
    double* h = column(j);
    double carried = h[0];
    for (int k = 0; k < j; ++k) {
      const double next = h[k + 1];
      h[k] = cosines()[k] * carried + sines()[k] * next;
      carried = cosines()[k] * next - sines()[k] * carried;
    }
    const double length = h[j] = std::hypot(carried, below);
    if (length == 0 || !std::isfinite(length)) return false;
    cosines()[j] = carried / length;
    sines()[j] = below / length;
    g()[j + 1] = -sines()[j] * g()[j];
    g()[j] *= cosines()[j];
    return true;
  }
};

struct GmresNormalise {
  WARPLIGHT_PORTABLE void at(const Workspace& w, const Scalars& s, int i) const {
    if (i == 0 && s.cycle_length == 0) LeastSquares{w.small, w.restart}.g()[0] = s.r_norm;
    const double v = w.vector(s.cycle_length)[i] = w.r[i] / s.r_norm;
    w.precondition(w.z, i, v);
  }
};

struct GmresProduct {
  const double* operand;  ///< z

  WARPLIGHT_PORTABLE Sums at(const Workspace& w, const Scalars&, int i, double product) const {
    w.r[i] = product;
    return {w.vector(0)[i] * product, 0};
  }
  WARPLIGHT_PORTABLE void finish(const Workspace&, Scalars& s, Sums sums) const {
    s.alpha = sums.first;
  }
};

/// Takes out basis vector k, and in the same pass finds how much there is of the next.
struct GmresProject {
  int k;

  WARPLIGHT_PORTABLE Sums at(const Workspace& w, const Scalars& s, int i) const {
    const double r = w.r[i] - s.alpha * w.vector(k)[i];
    const double next = k < s.cycle_length ? w.vector(k + 1)[i] : r;
    w.r[i] = r;
    return {r * next, 0};
  }
  WARPLIGHT_PORTABLE void finish(const Workspace& w, Scalars& s, Sums sums) const {
    const LeastSquares problem{w.small, w.restart};
    const int j = s.cycle_length;
    problem.column(j)[k] = s.alpha;
    s.alpha = sums.first;
    if (k < j) return;
    s.r_norm = std::sqrt(sums.first);
    const bool is_new = problem.rotate(j, s.r_norm);
    if (is_new) w.record(s, std::fabs(problem.g()[j + 1]));
    if (!is_new || s.cycle_length == w.restart) s.status = Status::paused;
  }
};

/// For one i only. Turns g into the weight of each basis vector.
struct GmresSubstitute {
  WARPLIGHT_PORTABLE void at(const Workspace& w, const Scalars& s, int) const {
    const LeastSquares problem{w.small, w.restart};
    for (int j = s.cycle_length - 1; j >= 0; --j) {
      const double weight = problem.g()[j] /= problem.column(j)[j];
      for (int k = 0; k < j; ++k) problem.g()[k] -= weight * problem.column(j)[k];
    }
  }
};

struct GmresCombine {
  WARPLIGHT_PORTABLE void at(const Workspace& w, const Scalars& s, int i) const {
    const double* weights = LeastSquares{w.small, w.restart}.g();
    double sum = 0;
    for (int k = 0; k < s.cycle_length; ++k) sum += weights[k] * w.vector(k)[i];
    w.r[i] = sum;
  }
};

struct GmresUpdate {
  WARPLIGHT_PORTABLE void at(const Workspace& w, const Scalars&, int i) const {
    w.x[i] += preconditioned_r(w, i);
  }
};

}  // namespace warplight::ops::solver
