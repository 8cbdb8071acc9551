#pragma once

#include "compute/core/operation/call.hpp"
#include "compute/ops/solver/algebra/matrix.hpp"

namespace warplight::ops::solver {

/// L below the diagonal and U on and above it, with the swaps of rows in the library's own type.
struct LuFactors {
  Matrix packed;
  std::byte* swaps = nullptr;
  bool has_zero_pivot = false;
};

/// R on and above the diagonal, and below it the reflections whose product is Q.
struct QrFactors {
  Matrix packed;
  Matrix weights;
};

/// A = U·diag(s)·Vᵀ, with as many singular values as the shorter side is long.
struct SvdFactors {
  Matrix s;
  Matrix u;
  Matrix v;
};

/// Dense linear algebra where a call runs: LAPACK on the CPU, or cuSOLVER on the GPU. The solvers
/// are written once, in these terms. The matrices that it makes are stored by columns and last as
/// long as it does. A routine that changes a matrix in place needs one of those.
class Algebra {
 public:
  explicit Algebra(Call& call) : call_(call) {}
  virtual ~Algebra() = default;

  /// Another of its kind, for working memory that should go sooner.
  virtual std::unique_ptr<Algebra> another() const = 0;

  Matrix allocate(DType dtype, int rows, int cols);
  Matrix clone(const Matrix& from, Part part = Part::all, const Matrix& scales = {});
  /// An f64 matrix of these numbers, given column by column.
  Matrix place(std::span<const double> numbers, int cols = 1);
  /// The first column, on the host.
  std::vector<double> numbers_of(const Matrix& column);

  MatrixScan scan(const Matrix& matrix, bool mirrored = false) {
    return scan_down(matrix.running_down(), mirrored);
  }
  /// ‖A − B·C‖ / ‖A‖ in the Frobenius norm, or the numerator alone if A is zero.
  double misfit(const Matrix& a, const Matrix& b, const Matrix& c);
  Matrix product(const Matrix& a, const Matrix& b);
  /// C = `sign`·A·B, plus the old C if `adds`. Each may be stored in either order.
  void multiply(const Matrix& a, const Matrix& b, const Matrix& c, double sign = 1,
                bool adds = false);

  virtual void copy(const Copy& copy) = 0;
  virtual void fill(const Fill& fill) = 0;

  /// Replaces the lower triangle by its factor. Returns 0, or the size of the smallest leading
  /// block that is not positive definite.
  virtual int cholesky(const Matrix& a) = 0;
  virtual LuFactors lu(const Matrix& a) = 0;
  /// The row, from 1, with which each row was swapped in its turn.
  virtual std::vector<std::int64_t> swaps_of(const LuFactors& factors) = 0;
  /// Replaces B by A⁻¹·B.
  virtual void solve(const LuFactors& factors, const Matrix& b) = 0;
  virtual QrFactors qr(const Matrix& a) = 0;
  /// Replaces the first columns of the packed factors by those of Q.
  virtual void expand_q(const QrFactors& factors) = 0;
  /// Replaces the top of B by R⁻¹·Qᵀ·B, for an A that is no wider than it is high.
  virtual void solve(const QrFactors& factors, const Matrix& b) = 0;
  /// Replaces a symmetric matrix, of which it reads the lower triangle, by its eigenvectors, and
  /// returns the eigenvalues in ascending order.
  virtual Matrix eigh(const Matrix& a) = 0;
  /// Leaves `a` as it is.
  SvdFactors svd(const Matrix& a);

 protected:
  /// What gemm takes: three matrices stored by columns, of which two may be read transposed.
  struct Gemm {
    Matrix a;
    bool transposes_a;
    Matrix b;
    bool transposes_b;
    Matrix c;
    int depth;
    double alpha;
    double beta;
  };

  Call& call() const { return call_; }
  std::byte* room(std::size_t bytes);
  /// Throws unless an iterative routine's `info` is 0.
  static void require_convergence(int info);

  virtual MatrixScan scan_down(const Matrix& matrix, bool mirrored) = 0;
  virtual void gemm(const Gemm& product) = 0;
  virtual SvdFactors svd_of_tall(const Matrix& a) = 0;

 private:
  double norm(const Matrix& matrix);

  Call& call_;
  std::vector<Storage> kept_;
};

std::unique_ptr<Algebra> lapack_algebra(Call& call);
std::unique_ptr<Algebra> cusolver_algebra(Call& call, cuda::Queue& queue);

/// The distance from 1 to the next number.
constexpr double epsilon_of(DType dtype) { return dtype == DType::f32 ? 0x1p-23 : 0x1p-52; }

}  // namespace warplight::ops::solver
