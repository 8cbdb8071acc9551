#pragma once

// BiCGStab for a complex system, whose vectors hold the two parts of each number in turn.
//
// The real matrix that stands for a complex one has the conjugates of its eigenvalues too. With
// real scalars, BiCGStab has to damp both sets, and stalls where they surround the origin. With
// complex ones it meets only the system's own.
//
// A step that multiplies goes through the parts, and the others through whole numbers.

#include "compute/core/value/complex.hpp"
#include "compute/ops/solver/krylov/steps.hpp"

namespace warplight::ops::solver {

WARPLIGHT_PORTABLE Complex number_in(const double* vector, int i) {
  return {vector[2 * i], vector[2 * i + 1]};
}

WARPLIGHT_PORTABLE void put_number(double* vector, int i, Complex number) {
  vector[2 * i] = number.real;
  vector[2 * i + 1] = number.imag;
}

/// Stores a number in `plain`, and after the preconditioner in `conditioned`.
WARPLIGHT_PORTABLE void put_both(const Workspace& w, double* plain, double* conditioned, int i,
                                 Complex number) {
  put_number(plain, i, number);
  w.precondition(conditioned, 2 * i, number.real);
  w.precondition(conditioned, 2 * i + 1, number.imag);
}

/// What part i of a vector v, which is `part`, adds to the sum of conj(other)·v.
WARPLIGHT_PORTABLE Sums share_of_product(const double* other, int i, double part) {
  return {other[i] * part, (i % 2 == 0 ? -other[i + 1] : other[i - 1]) * part};
}

WARPLIGHT_PORTABLE Complex quotient(Scalars& s, Complex numerator, Complex denominator) {
  const Complex result = numerator / denominator;
  if (!(modulus_of(result) < 1e300)) s.status = Status::paused;
  return result;
}

struct ComplexDirection {
  WARPLIGHT_PORTABLE void at(const Workspace& w, const Scalars& s, int i) const {
    Complex p = number_in(w.r, i);
    if (s.cycle_length == 0) {
      put_number(w.vector(kShadow), i, p);
    } else {
      p += s.complex.beta *
           (number_in(w.vector(kP), i) - s.complex.omega * number_in(w.vector(kV), i));
    }
    put_both(w, w.vector(kP), w.vector(kY), i, p);
  }
};

struct ComplexFirstProduct {
  const double* operand;  ///< y

  WARPLIGHT_PORTABLE Sums at(const Workspace& w, const Scalars&, int i, double product) const {
    w.vector(kV)[i] = product;
    return share_of_product(w.vector(kShadow), i, product);
  }
  WARPLIGHT_PORTABLE void finish(const Workspace&, Scalars& s, Sums sums) const {
    if (s.cycle_length == 0) s.complex.rho = {s.rho, 0};
    s.complex.alpha = quotient(s, s.complex.rho, {sums.first, sums.second});
  }
};

struct ComplexHalfway {
  WARPLIGHT_PORTABLE void at(const Workspace& w, const Scalars& s, int i) const {
    put_both(w, w.r, w.z, i, number_in(w.r, i) - s.complex.alpha * number_in(w.vector(kV), i));
  }
};

struct ComplexSecondProduct : Counting {
  const double* operand;  ///< z

  WARPLIGHT_PORTABLE Sums at(const Workspace& w, const Scalars&, int i, double product) const {
    w.vector(kT)[i] = product;
    return {product * product, 0};
  }
};

/// For each part.
struct ComplexOmega {
  WARPLIGHT_PORTABLE Sums at(const Workspace& w, const Scalars&, int i) const {
    return share_of_product(w.vector(kT), i, w.r[i]);
  }
  WARPLIGHT_PORTABLE void finish(const Workspace&, Scalars& s, Sums sums) const {
    s.complex.omega = s.totals.first == 0
                          ? Complex{}
                          : quotient(s, {sums.first, sums.second}, Complex{s.totals.first, 0});
  }
};

struct ComplexUpdate {
  WARPLIGHT_PORTABLE Sums at(const Workspace& w, const Scalars& s, int i) const {
    const Complex r = number_in(w.r, i) - s.complex.omega * number_in(w.vector(kT), i);
    put_number(w.r, i, r);
    put_number(w.x, i,
               number_in(w.x, i) + s.complex.alpha * number_in(w.vector(kY), i) +
                   s.complex.omega * number_in(w.z, i));
    return {r.real * r.real + r.imag * r.imag, 0};
  }
  WARPLIGHT_PORTABLE void finish(const Workspace& w, Scalars& s, Sums sums) const {
    w.record(s, std::sqrt(sums.first));
  }
};

/// For each part.
struct ComplexBeta {
  WARPLIGHT_PORTABLE Sums at(const Workspace& w, const Scalars&, int i) const {
    return share_of_product(w.vector(kShadow), i, w.r[i]);
  }
  WARPLIGHT_PORTABLE void finish(const Workspace&, Scalars& s, Sums sums) const {
    const Complex rho{sums.first, sums.second};
    s.complex.beta =
        quotient(s, rho, s.complex.rho) * quotient(s, s.complex.alpha, s.complex.omega);
    s.complex.rho = rho;
  }
};

}  // namespace warplight::ops::solver
