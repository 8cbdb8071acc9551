#pragma once

// An iterative solver is a list of steps. Each step goes once through some vectors, adds up two
// numbers on the way, and then works out the scalars for the next. Those stay beside the vectors,
// so a GPU runs many iterations without waiting for the host.
//
// A step has `at(workspace, scalars, i)`, and `finish(workspace, scalars, sums)` if it adds
// anything up. One with an `operand` is also given element i of A·operand.

#include "compute/core/value/complex.hpp"
#include "compute/cuda/dispatch/body.hpp"

namespace warplight::ops::solver {

using Sums = SumPair;
using Complex = ComplexNumber<double>;

/// Steps do nothing unless the solver is running, so the host may queue more than are needed.
enum class Status : std::uint8_t { running, paused, indefinite };

struct Scalars {
  Status status;
  int iterations;
  int cycle_length;  ///< The iterations since the residual was last found afresh.
  Sums totals;       ///< From the last step that only counts.
  double b_norm;
  double r_norm;
  double rho;
  double alpha;
  double beta;
  double omega;
  double curvature;
  struct {
    Complex rho, alpha, beta, omega;
  } complex;  ///< For BiCGStab on a complex system.
};

/// The most iterations that are queued before the host looks.
inline constexpr int kBatch = 32;

/// It starts as zeros.
struct State {
  Scalars scalars;
  double residuals[kBatch];  ///< A ring of the latest relative residuals.
};

struct Workspace {
  ConstCsrView matrix;
  double tolerance = 0;
  int max_iterations = 0;
  int restart = 0;
  State* state = nullptr;

  double* inverse_diagonal = nullptr;  ///< Only with Jacobi's preconditioner.
  double* factors = nullptr;           ///< Only with an incomplete one: a value for each entry.

  double* b = nullptr;
  double* x = nullptr;
  double* r = nullptr;
  double* z = nullptr;        ///< A preconditioned vector.
  double* vectors = nullptr;  ///< Those of the method, one after another.
  double* small = nullptr;    ///< The least-squares problem of GMRES.

  WARPLIGHT_PORTABLE double* vector(int index) const {
    return vectors + std::ptrdiff_t{index} * matrix.rows;
  }
  WARPLIGHT_PORTABLE const double* values() const {
    return reinterpret_cast<const double*>(matrix.values);
  }

  /// Element i of a vector after the preconditioner, unless that has factors.
  WARPLIGHT_PORTABLE double scaled(int i, double value) const {
    return inverse_diagonal != nullptr ? inverse_diagonal[i] * value : value;
  }

  /// A diagonal preconditioner costs no pass of its own. Factors are applied after the step.
  WARPLIGHT_PORTABLE void precondition(double* to, int i, double value) const {
    if (factors == nullptr) to[i] = scaled(i, value);
  }

  /// Ends an iteration. One that has blown up pauses the solver before anything overflows.
  WARPLIGHT_PORTABLE void record(Scalars& scalars, double r_norm) const {
    const double residual = r_norm / scalars.b_norm;
    const bool is_sane = residual < 1e30;
    if (is_sane) {
      state->residuals[scalars.iterations++ % kBatch] = residual;
      ++scalars.cycle_length;
    }
    if (!is_sane || residual <= tolerance || scalars.iterations >= max_iterations) {
      scalars.status = Status::paused;
    }
  }
};

template <class Step>
concept Multiplies = requires(Step step) {
  step.operand;
};

template <class Step>
concept AddsUp = requires {
  &Step::finish;
};

#ifdef __CUDACC__
/// One element of A·operand for each group of `lanes` threads. The whole warp calls it.
__device__ __forceinline__ double row_product(const Workspace& w, const double* operand, int row,
                                              int lanes);
#endif

/// A step as a body for Dispatcher::accumulate. kernels.cu lists the steps.
template <class Step>
struct StepBody {
  static constexpr bool kAddsUp = AddsUp<Step>;
  static constexpr bool kSharesItems = Multiplies<Step>;

  Workspace w;
  Step step;
  int lanes;
  Scalars scalars = {};

  WARPLIGHT_PORTABLE bool begin() {
    scalars = w.state->scalars;
    return scalars.status == Status::running;
  }

  WARPLIGHT_PORTABLE double share(int row) const {
#ifdef __CUDA_ARCH__
    return row_product(w, step.operand, row, lanes);
#else
    double product = 0;
    for (int entry = w.matrix.offsets[row]; entry < w.matrix.offsets[row + 1]; ++entry)
      product += w.values()[entry] * step.operand[w.matrix.columns[entry]];
    return product;
#endif
  }

  WARPLIGHT_PORTABLE Sums operator()(int row, double product) const {
    return step.at(w, scalars, row, product);
  }

  WARPLIGHT_PORTABLE Sums operator()(int i) const {
    if constexpr (AddsUp<Step>) {
      return step.at(w, scalars, i);
    } else {
      step.at(w, scalars, i);
      return {};
    }
  }

  WARPLIGHT_PORTABLE void finish(const Sums& sums) const { step.finish(w, w.state->scalars, sums); }
};

}  // namespace warplight::ops::solver
