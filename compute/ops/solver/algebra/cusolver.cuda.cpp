#include "compute/cuda/libraries/cusolver.hpp"

#include "compute/cuda/libraries/cublas.hpp"
#include "compute/cuda/libraries/vendor_types.hpp"
#include "compute/ops/solver/algebra/algebra.hpp"

namespace warplight::ops::solver {
namespace {

using cuda::Cusolver;
using cuda::vendor_type;

/// A row for a routine that reads and writes `a`.
cuda::Label label_for(const char* name, const Matrix& a, double flops = 0) {
  return {name, {.bytes = 2 * a.bytes(), .flops = flops, .arithmetic = a.dtype}};
}

/// The multiplications and additions that eliminate a matrix; reflections take twice as many.
double elimination_flops(const Matrix& a) {
  const double shorter = a.shorter_side();
  return shorter * shorter * (greater(a.rows, a.cols) - shorter / 3);
}

class CusolverAlgebra final : public Algebra {
 public:
  CusolverAlgebra(Call& call, cuda::Gpu& gpu)
      : Algebra(call),
        gpu_(gpu),
        solver_(gpu.attachment<Cusolver>()),
        blas_(gpu.attachment<cuda::Cublas>()),
        info_(gpu.scratch<int>(1)) {}

  std::unique_ptr<Algebra> another() const override { return cusolver_algebra(call(), gpu_); }

  void copy(const Copy& copy) override { launch_copy(gpu_, copy); }
  void fill(const Fill& fill) override { launch_fill(gpu_, fill); }

  int cholesky(const Matrix& a) override {
    const cudaDataType type = vendor_type(a.dtype);
    run(label_for("cusolverDnXpotrf", a, elimination_flops(a) / 2), solver_.potrf_room,
        solver_.potrf, CUBLAS_FILL_MODE_LOWER, a.rows, type, a.data, a.rows, type);
    return gpu_.read(info_);
  }

  LuFactors lu(const Matrix& a) override {
    const cudaDataType type = vendor_type(a.dtype);
    std::byte* swaps = room(sizeof(std::int64_t) * a.shorter_side());
    const Work work = work_for(solver_.getrf_room, a.rows, a.cols, type, a.data, a.rows, type);
    run_in(work, label_for("cusolverDnXgetrf", a, elimination_flops(a)), solver_.getrf, a.rows,
           a.cols, type, a.data, a.rows, reinterpret_cast<std::int64_t*>(swaps), type);
    return {a, swaps, gpu_.read(info_) > 0};
  }

  std::vector<std::int64_t> swaps_of(const LuFactors& factors) override {
    std::vector<std::int64_t> swaps(factors.packed.shorter_side());
    gpu_.read_bytes(swaps.data(), factors.swaps, swaps.size() * sizeof(std::int64_t));
    return swaps;
  }

  void solve(const LuFactors& factors, const Matrix& b) override {
    const cudaDataType type = vendor_type(b.dtype);
    const Cost cost{factors.packed.bytes() + 2 * b.bytes(), 2.0 * b.rows * b.rows * b.cols,
                    b.dtype};
    if (b.cols == 1)
      return gpu_.timed({"swap rows, cublastrsv", cost}, [&] { solve_column(factors, b); });
    gpu_.timed({"cusolverDnXgetrs", cost}, [&] {
      Cusolver::check(solver_.getrs(solver_.handle(), solver_.options(), CUBLAS_OP_N, b.rows,
                                    b.cols, type, factors.packed.data, b.rows,
                                    reinterpret_cast<const std::int64_t*>(factors.swaps), type,
                                    b.data, b.rows, info_));
    });
  }

  QrFactors qr(const Matrix& a) override {
    const cudaDataType type = vendor_type(a.dtype);
    const Matrix weights = allocate(a.dtype, a.shorter_side(), 1);
    run(label_for("cusolverDnXgeqrf", a, 2 * elimination_flops(a)), solver_.geqrf_room,
        solver_.geqrf, a.rows, a.cols, type, a.data, a.rows, type, weights.data, type);
    return {a, weights};
  }

  void expand_q(const QrFactors& factors) override {
    const Matrix q = factors.packed.corner(factors.packed.rows, factors.weights.rows);
    const auto expand = [&]<class T>(T, auto ask, auto routine) {
      run_typed<T>(label_for("cusolverDnorgqr", q, 2 * elimination_flops(q)), ask, routine, q.rows,
                   q.cols, q.cols, q.as<T>(), q.rows, factors.weights.as<T>());
    };
    if (q.dtype == DType::f32) return expand(float{}, solver_.sorgqr_room, solver_.sorgqr);
    expand(double{}, solver_.dorgqr_room, solver_.dorgqr);
  }

  void solve(const QrFactors& factors, const Matrix& b) override {
    const Matrix& a = factors.packed;
    const auto& triangular = gpu_.attachment<cuda::CublasTriangular>();
    const auto substitute = [&]<class T>(T one, auto ask, auto reflect, auto trsm) {
      const Cost cost{a.bytes() + 2 * b.bytes(), 2.0 * a.cols * b.cols * (2.0 * a.rows - a.cols),
                      a.dtype};
      run_typed<T>({"cusolverDnormqr", cost}, ask, reflect, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, b.rows,
                   b.cols, a.cols, a.as<T>(), a.rows, factors.weights.as<T>(), b.as<T>(), b.rows);
      const Matrix x = b.corner(a.cols, b.cols);
      const double triangle = a.corner(a.cols, a.cols).bytes() / 2;
      gpu_.timed(
          {"cublastrsm", {triangle + 2 * x.bytes(), 1.0 * x.rows * x.rows * x.cols, a.dtype}}, [&] {
            blas_.check(trsm(blas_.handle(), CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N,
                             CUBLAS_DIAG_NON_UNIT, x.rows, x.cols, &one, a.as<T>(), a.rows,
                             b.as<T>(), b.rows));
          });
    };
    if (a.dtype == DType::f32) {
      return substitute(1.0F, solver_.sormqr_room, solver_.sormqr, triangular.strsm);
    }
    substitute(1.0, solver_.dormqr_room, solver_.dormqr, triangular.dtrsm);
  }

  Matrix eigh(const Matrix& a) override {
    const cudaDataType type = vendor_type(a.dtype);
    const Matrix values = allocate(a.dtype, a.rows, 1);
    run(label_for("cusolverDnXsyevd", a), solver_.syevd_room, solver_.syevd,
        CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, a.rows, type, a.data, a.rows, type,
        values.data, type);
    require_convergence(gpu_.read(info_));
    return values;
  }

 private:
  /// cuSOLVER would treat it as a matrix, and take twice as long.
  void solve_column(const LuFactors& factors, const Matrix& b) {
    std::vector<double> numbers = numbers_of(b);
    const std::vector<std::int64_t> swaps = swaps_of(factors);
    for (std::size_t row = 0; row < swaps.size(); ++row)
      std::swap(numbers[row], numbers.at(swaps[row] - 1));
    copy({place(numbers), b});

    const auto substitute = [&]<class T>(T /*type*/, auto trsv) {
      for (const bool is_lower : {true, false}) {
        blas_.check(trsv(blas_.handle(), is_lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER,
                         CUBLAS_OP_N, is_lower ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT, b.rows,
                         factors.packed.as<T>(), b.rows, b.as<T>(), 1));
      }
    };
    const auto& triangular = gpu_.attachment<cuda::CublasTriangular>();
    if (b.dtype == DType::f32) return substitute(float{}, triangular.strsv);
    substitute(double{}, triangular.dtrsv);
  }

  struct Work {
    std::size_t device_bytes = 0;
    std::size_t host_bytes = 0;
    std::byte* on_device = nullptr;
    std::byte* on_host = nullptr;
  };

  template <class Ask, class... Arguments>
  Work work_for(Ask ask, const Arguments&... arguments) {
    Work work;
    Cusolver::check(ask(solver_.handle(), solver_.options(), arguments..., &work.device_bytes,
                        &work.host_bytes));
    work.on_device = room(work.device_bytes);
    const Memory on_host = allocate_host(work.host_bytes + 1);
    gpu_.retain(on_host);
    work.on_host = on_host->data;
    return work;
  }

  template <class Routine, class... Arguments>
  void run_in(const Work& work, const cuda::Label& label, Routine routine,
              const Arguments&... arguments) {
    gpu_.timed(label, [&] {
      Cusolver::check(routine(solver_.handle(), solver_.options(), arguments..., work.on_device,
                              work.device_bytes, work.on_host, work.host_bytes, info_));
    });
  }

  /// Asks how much working memory a routine needs for these arguments, and then calls it.
  template <class Ask, class Routine, class... Arguments>
  void run(const cuda::Label& label, Ask ask, Routine routine, const Arguments&... arguments) {
    run_in(work_for(ask, arguments...), label, routine, arguments...);
  }

  /// The same for the older routines, of which there is one for each type.
  template <class T, class Ask, class Routine, class... Arguments>
  void run_typed(const cuda::Label& label, Ask ask, Routine routine,
                 const Arguments&... arguments) {
    int count = 0;
    Cusolver::check(ask(solver_.handle(), arguments..., &count));
    T* work = reinterpret_cast<T*>(room(sizeof(T) * count));
    gpu_.timed(label, [&] {
      Cusolver::check(routine(solver_.handle(), arguments..., work, count, info_));
    });
  }

  MatrixScan scan_down(const Matrix& matrix, bool mirrored) override {
    return launch_scan(gpu_, matrix, mirrored);
  }

  void gemm(const Gemm& product) override {
    const Matrix& c = product.c;
    const cudaDataType type = vendor_type(c.dtype);
    const Cost cost{product.a.bytes() + product.b.bytes() + c.bytes(),
                    2.0 * c.rows * c.cols * product.depth, c.dtype};
    with_real_type(c.dtype, [&]<class T>(T) {
      const auto alpha = static_cast<T>(product.alpha);
      const auto beta = static_cast<T>(product.beta);
      gpu_.timed({"cublasGemmEx", cost}, [&] {
        blas_.check(blas_.gemm(
            blas_.handle(), product.transposes_a ? CUBLAS_OP_T : CUBLAS_OP_N,
            product.transposes_b ? CUBLAS_OP_T : CUBLAS_OP_N, c.rows, c.cols, product.depth, &alpha,
            product.a.data, type, product.a.leading(), product.b.data, type, product.b.leading(),
            &beta, c.data, type, c.leading(),
            c.dtype == DType::f32 ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F, CUBLAS_GEMM_DEFAULT));
      });
    });
  }

  /// The polar method is mostly matrix products, which suit a GPU. It perturbs a matrix that is
  /// close to singular, so this returns whether the factors are as good as rounding allows.
  bool try_polar_svd(const Matrix& spent, const SvdFactors& factors) {
    const double largest = scan(spent).largest;
    if (largest < 1e-10 || largest > 1e10) return false;
    const cudaDataType type = vendor_type(spent.dtype);
    double perturbation = 0;
    run(
        label_for("cusolverDnXgesvdp", spent), solver_.gesvdp_room,
        [&](auto... arguments) { return solver_.gesvdp(arguments..., &perturbation); },
        CUSOLVER_EIG_MODE_VECTOR, 1, spent.rows, spent.cols, type, spent.data, spent.rows, type,
        factors.s.data, type, factors.u.data, spent.rows, type, factors.v.data, spent.cols, type);
    if (gpu_.read(info_) != 0 || perturbation != 0) return false;
    const double lengths = scan(factors.u).squares / spent.cols;
    return std::abs(lengths - 1) < 100 * epsilon_of(spent.dtype);
  }

  SvdFactors svd_of_tall(const Matrix& a) override {
    const Matrix spent = clone(a);
    const SvdFactors factors{allocate(a.dtype, a.cols, 1), allocate(a.dtype, a.rows, a.cols),
                             allocate(a.dtype, a.cols, a.cols)};
    if (try_polar_svd(spent, factors)) return factors;

    gpu_.checkpoint();
    copy({a, spent});
    const cudaDataType type = vendor_type(a.dtype);
    constexpr signed char kThin = 'S';
    run(label_for("cusolverDnXgesvd", a), solver_.gesvd_room, solver_.gesvd, kThin, kThin, a.rows,
        a.cols, type, spent.data, a.rows, type, factors.s.data, type, factors.u.data, a.rows, type,
        factors.v.data, a.cols, type);
    require_convergence(gpu_.read(info_));
    return {factors.s, factors.u, factors.v.transposed()};
  }

  cuda::Gpu& gpu_;
  const Cusolver& solver_;
  const cuda::Cublas& blas_;
  int* info_;
};

}  // namespace

std::unique_ptr<Algebra> cusolver_algebra(Call& call, cuda::Queue& queue) {
  return std::make_unique<CusolverAlgebra>(call, cuda::Gpu::of(queue));
}

}  // namespace warplight::ops::solver
