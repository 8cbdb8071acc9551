#pragma once

#include "compute/core/timing/solver_race.hpp"
#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/common/convergence.hpp"
#include "compute/ops/solver/diagnosis.hpp"
#include "compute/ops/solver/krylov/complex_steps.hpp"
#include "compute/ops/solver/krylov/incomplete.hpp"
#include "compute/ops/solver/system/system.hpp"

namespace warplight::ops::solver {

enum class Method : std::uint8_t { cg, bicgstab, gmres };
enum class Preconditioner : std::uint8_t { none, jacobi, ic0, ilu0 };

inline Preconditioner preconditioner_of(const Request& request) {
  return request.arguments().choice<Preconditioner>("precondition");
}

/// One run of an iterative solver: the order of its steps, and all that the host decides.
///
/// It works in cycles. Each starts from the true residual, and ends when its own estimate of that
/// is small enough, when it breaks down, or when the basis of GMRES is full.
class Driver {
 public:
  Driver(Call& call, const RealSystem& system, Method method)
      : call_(call),
        system_(system),
        dispatcher_(dispatcher_of(call)),
        method_(method),
        preconditioner_(preconditioner_of(call)),
        rows_(system.matrix.rows) {
    w_.matrix = system.matrix;
    w_.tolerance = call.arguments().real("tol");
    w_.max_iterations = call.arguments().integer("max_iterations");
    w_.state = reinterpret_cast<State*>(allocate(1, divide_up(sizeof(State), sizeof(double))));
    w_.x = system.x.width == 1 ? system.x.row<double>(0) : allocate(1, rows_);
    for (double** vector : {&w_.b, &w_.r, &w_.z}) *vector = allocate(1, rows_);
    if (method == Method::gmres) {
      w_.restart = lesser(call.arguments().integer("restart"), rows_);
      w_.small = allocate(LeastSquares::rows_for(w_.restart), w_.restart + 1);
      w_.vectors = allocate(w_.restart, rows_);
    } else {
      w_.vectors = allocate(method == Method::cg ? 2 : int{kBicgstabVectors}, rows_);
    }
    if (preconditioner_ == Preconditioner::jacobi) w_.inverse_diagonal = allocate(1, rows_);
    if (preconditioner_ >= Preconditioner::ic0) {
      w_.factors = allocate(w_.matrix.entries / 64 + 1, 64);
      if constexpr (kBuiltWithCuda) {
        if (dispatcher_.is_gpu())
          factors_ = incomplete_by_cusparse(w_.matrix, dispatcher_.queue(), w_.factors);
      }
      if (!factors_) factors_ = incomplete_on_cpu(call, w_.matrix, w_.factors);
    }
  }

  void solve() {
    const std::optional<ConstStorage>& given = system_.b;
    const View out = system_.x;
    if (out.width > 1) call_.merge_rows();
    int iterations = 0;
    double worst = 0;
    for (int column = 0; column < out.width; ++column) {
      scalars_ = {};
      dispatcher_.timed({"set-up"}, [&] {
        dispatcher_.fill(w_.state, sizeof(State));
        if (column == 0) inspect_matrix();
        load_b(given ? column_of(given->view(), column) : ConstView{});
        if (column == 0 && preconditioner_ != Preconditioner::none) make_preconditioner();
      });
      double residual = 0;
      dispatcher_.timed({SolveTimes::kIterationsRow}, [&] { residual = iterate(); });
      if (residual > w_.tolerance) give_up(residual);
      iterations += scalars_.iterations;
      worst = greater(worst, residual);
      if (out.width == 1) break;
      const Shape x = Shape::matrix(DType::f64, rows_, 1);
      dispatcher_of(call_).convert(x.view_of(reinterpret_cast<const std::byte*>(w_.x)),
                                   column_of(out, column));
    }
    call_.figure("iterations", iterations);
    call_.figure("residual", worst);
  }

 private:
  template <class Grid>
  static Grid column_of(Grid matrix, int column) {
    matrix.data += std::ptrdiff_t{column} * size_of(matrix.dtype);
    matrix.width = 1;
    return matrix;
  }

  void give_up(double residual) {
    const bool is_spent = scalars_.iterations >= w_.max_iterations;
    report_unconverged(call_,
                       fmt::format("the residual is {:.2g} after {} iterations{}", residual,
                                   scalars_.iterations, is_spent ? "" : " and no longer falls"),
                       is_spent ? "more max_iterations, another precondition, or solve"
                                : "a larger tol, another precondition, or solve");
  }

  double* allocate(std::int64_t count, std::int64_t length) {
    kept_.push_back(call_.temporary(Shape::matrix(DType::f64, count, length)));
    return reinterpret_cast<double*>(kept_.back().view().data);
  }

  template <class Step>
  void run(const Step& step, int count) {
    // As many threads share a row as leave each a handful of entries.
    const int row_length = Multiplies<Step> ? w_.matrix.entries / rows_ : 0;
    int lanes = 1;
    while (lanes < 32 && row_length >= 8 * lanes) lanes *= 2;
    dispatcher_.accumulate({"step"}, count, StepBody<Step>{w_, step, lanes}, 1 + row_length);
  }
  template <class Step>
  void run(const Step& step) {
    run(step, rows_);
  }

  /// Waits for the steps so far, and plots the iterations that are new.
  void look() {
    const State state = dispatcher_.read(w_.state);
    for (int i = scalars_.iterations; i < state.scalars.iterations; ++i) {
      const double residual = state.residuals[i % kBatch];
      call_.plot("residual", residual);
      done_ = std::max(
          {done_, (i + 1.0) / w_.max_iterations, std::log(residual) / std::log(w_.tolerance)});
    }
    scalars_ = state.scalars;
    call_.progress(lesser(done_, 1.0));
  }

  template <class Step>
  Sums totals_of(const Step& step, int count) {
    run(step, count);
    look();
    return scalars_.totals;
  }

  void inspect_matrix() {
    const bool needs_symmetry = method_ == Method::cg || preconditioner_ == Preconditioner::ic0;
    const Sums found = totals_of(InspectEntries{{}, needs_symmetry}, w_.matrix.entries);
    if (found.first > 0) refuse_non_finite();
    if (found.second > 0) {
      throw Error("the matrix is not {}; use {}", system_.is_complex ? "Hermitian" : "symmetric",
                  method_ == Method::cg ? "bicgstab or gmres" : "precondition=ilu0");
    }
  }

  /// A power of two brings b near to 1 without rounding, so that its squares stay in range.
  void load_b(const ConstView& given) {
    run(Scale{w_.z, nullptr, 1});
    const double size = totals_of(LoadB{{}, w_.z, given}, rows_).first;
    if (!std::isfinite(size)) refuse_non_finite("b");
    if (size == 0 && given.data == nullptr) {
      throw Error(
          "the matrix is singular: its rows add up to zero, so the usual b is zero; give another "
          "as with=");
    }
    b_scale_ = size > 0 ? std::ldexp(1.0, clamp_to(std::ilogb(size), -1000, 1000)) : 1;
    run(Scale{w_.b, w_.b, 1 / b_scale_});
    run(Scale{w_.x, nullptr, 0});
  }

  void make_preconditioner() {
    const auto [zeros, negatives] = totals_of(InspectDiagonal{}, rows_);
    if (!factors_) return;
    const bool is_cholesky = preconditioner_ == Preconditioner::ic0;
    if (is_cholesky && zeros + negatives > 0) {
      throw Error(
          "the matrix is not positive definite: {} of its diagonal elements are not "
          "positive; choose another precondition",
          zeros + negatives);
    }
    if (zeros > 0) {
      throw Error(
          "ilu0 divides by the diagonal, which is zero in {} of {} rows; choose another "
          "precondition, or use solve",
          zeros, rows_);
    }
    // Dropping entries can ruin a pivot even of a positive definite matrix. The cure is
    // Manteuffel's: to factorise a matrix whose diagonal is a little larger.
    const bool keeps_signs = is_cholesky || method_ == Method::cg;
    double shift = 0;
    for (;; shift = greater(4 * shift, 1e-3)) {
      if (shift > 1e4) {
        throw Error("the incomplete factorisation breaks down; choose precondition=jacobi");
      }
      run(Scale{w_.factors, w_.values(), 1}, w_.matrix.entries);
      if (shift > 0) run(RaiseDiagonal{1 + shift});
      factors_->factorise();
      const auto [useless, turned] = totals_of(InspectPivots{}, rows_);
      if (useless == 0 && (turned == 0 || !keeps_signs)) break;
    }
    if (shift > 0) {
      call_.note(fmt::format(
          "the incomplete factorisation broke down, and was made with a diagonal {:g}% larger",
          100 * shift));
    }
    factors_->prepare(w_.r, w_.z);
  }

  /// Returns the true relative residual.
  double iterate() {
    double before = HUGE_VAL;
    for (;;) {
      run(FindResidual{w_.x});
      look();
      const double residual = scalars_.b_norm > 0 ? scalars_.r_norm / scalars_.b_norm : 0;
      if (!std::isfinite(residual)) {
        throw Error("it diverged; the matrix may be singular, or try another precondition");
      }
      if (residual <= w_.tolerance || residual >= before ||
          scalars_.iterations >= w_.max_iterations) {
        run(Scale{w_.x, w_.x, b_scale_});
        return residual;
      }
      before = residual;
      run_cycle();
    }
  }

  void run_cycle() {
    // A pause does not stop the triangular solves, and they take far longer than a look.
    const int unseen = dispatcher_.is_gpu() && !factors_ ? kBatch : 1;
    const int most = method_ == Method::gmres ? w_.restart : w_.max_iterations;
    for (int turn = 0; turn < most && scalars_.status == Status::running;) {
      for (const int end = lesser(turn + unseen, most); turn < end; ++turn) {
        if (method_ == Method::cg) queue_cg(turn);
        if (method_ == Method::bicgstab)
          system_.is_complex ? queue_complex_bicgstab() : queue_bicgstab();
        if (method_ == Method::gmres) queue_gmres(turn);
      }
      look();
    }
    if (scalars_.status == Status::indefinite) {
      throw Error("the matrix is indefinite or singular; use gmres, bicgstab or solve");
    }
    dispatcher_.fill(&w_.state->scalars.status, sizeof(Status));
    if (method_ != Method::gmres) return;
    run(GmresSubstitute{}, 1);
    run(GmresCombine{});
    apply_factors(w_.r, w_.z);
    run(GmresUpdate{});
  }

  void apply_factors(const double* from, double* to) {
    if (factors_) factors_->apply(from, to);
  }

  void queue_cg(int turn) {
    apply_factors(w_.r, w_.z);
    if (factors_ || turn == 0) run(CgAlign{});
    run(CgDirection{});
    run(CgProduct{w_.vector(0)});
    run(CgUpdate{});
  }

  void queue_bicgstab() {
    run(BicgstabDirection{});
    apply_factors(w_.vector(kP), w_.vector(kY));
    run(BicgstabFirstProduct{w_.vector(kY)});
    run(BicgstabHalfway{});
    apply_factors(w_.r, w_.z);
    run(BicgstabSecondProduct{w_.z});
    run(BicgstabUpdate{});
  }

  void queue_complex_bicgstab() {
    run(ComplexDirection{}, rows_ / 2);
    apply_factors(w_.vector(kP), w_.vector(kY));
    run(ComplexFirstProduct{w_.vector(kY)});
    run(ComplexHalfway{}, rows_ / 2);
    apply_factors(w_.r, w_.z);
    run(ComplexSecondProduct{{}, w_.z});
    run(ComplexOmega{});
    run(ComplexUpdate{}, rows_ / 2);
    run(ComplexBeta{});
  }

  void queue_gmres(int turn) {
    run(GmresNormalise{});
    apply_factors(w_.vector(turn), w_.z);
    run(GmresProduct{w_.z});
    for (int k = 0; k <= turn; ++k) run(GmresProject{k});
  }

  Call& call_;
  const RealSystem& system_;
  Dispatcher dispatcher_;
  Method method_;
  Preconditioner preconditioner_;
  int rows_;
  std::vector<Storage> kept_;
  Workspace w_;
  std::unique_ptr<IncompleteFactors> factors_;
  Scalars scalars_{};  // As they were at the last look.
  double b_scale_ = 1;
  double done_ = 0;
};

}  // namespace warplight::ops::solver
