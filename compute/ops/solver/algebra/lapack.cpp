// LAPACK's own interface, as OpenBLAS provides it: the matrices are already stored by columns.

#include <algorithm>
#include <mutex>

#include <cblas.h>
#include <lapack.h>

#include "compute/core/error.hpp"
#include "compute/core/parallel/parallel.hpp"
#include "compute/ops/solver/algebra/algebra.hpp"

/// Calls the f32 or the f64 form of a routine, with T as that type in the arguments.
#define WARPLIGHT_REAL_ROUTINE(type, prefix, name, ...) \
  with_real_type(type, [&]<class T>(T) {                \
    if constexpr (std::is_same_v<T, float>) {           \
      prefix##_s##name(__VA_ARGS__);                    \
    } else {                                            \
      prefix##_d##name(__VA_ARGS__);                    \
    }                                                   \
  })

namespace warplight::ops::solver {
namespace {

struct Square {
  int top;
  int bottom;
  int left;
  int right;

  template <class Work>
  void visit(bool down, const Work& work) const {
    if (down) {
      for (int column = left; column < right; ++column) {
        for (int row = top; row < bottom; ++row) work(row, column);
      }
    } else {
      for (int row = top; row < bottom; ++row) {
        for (int column = left; column < right; ++column) work(row, column);
      }
    }
  }
};

/// Calls `work(squares)` on all cores, for bands of squares that together cover the matrix.
void for_bands_of_squares(const Matrix& matrix,
                          const std::function<void(std::span<const Square>)>& work) {
  const int down = divide_up(matrix.rows, kSquare);
  const int across = divide_up(matrix.cols, kSquare);
  for_each_band(down * across, kSquare * kSquare, [&](int first, int end) {
    std::vector<Square> squares;
    for (int index = first; index < end; ++index) {
      const int top = (matrix.runs_down() ? index % down : index / across) * kSquare;
      const int left = (matrix.runs_down() ? index / down : index % across) * kSquare;
      squares.push_back(
          {top, lesser(top + kSquare, matrix.rows), left, lesser(left + kSquare, matrix.cols)});
    }
    work(squares);
  });
}

template <class T>
MatrixScan scan_of_squares(const Matrix& matrix, std::span<const Square> squares, bool mirrored) {
  MatrixScan found;
  for (const Square& square : squares) {
    if (!mirrored) {
      square.visit(true, [&](int row, int column) { found.include(matrix.at<T>(row, column)); });
    } else if (square.top >= square.left) {
      square.visit(true, [&](int row, int column) {
        if (row < column) return;
        found.include_pair(matrix.at<T>(row, column), matrix.at<T>(column, row), row == column);
      });
    }
  }
  return found;
}

class Lapack final : public Algebra {
 public:
  using Algebra::Algebra;

  std::unique_ptr<Algebra> another() const override { return lapack_algebra(call()); }

  void copy(const Copy& copy) override {
    copy.with_type([&]<class T>(T*) {
      for_bands_of_squares(copy.to, [&](std::span<const Square> squares) {
        const Copy own = copy;  // What it writes cannot change a local, so that stays in registers.
        for (const Square& square : squares) {
          square.visit(own.to.runs_down(), [&](int row, int column) {
            own.to.set<T>(row, column, own.scaled(own.element<T>(row, column), column));
          });
        }
      });
    });
  }

  void fill(const Fill& fill) override {
    for_bands_of_squares(fill.to, [&](std::span<const Square> squares) {
      for (const Square& square : squares) {
        square.visit(fill.to.runs_down(), [&](int row, int column) { fill.set(row, column); });
      }
    });
  }

  int cholesky(const Matrix& a) override {
    WARPLIGHT_REAL_ROUTINE(a.dtype, LAPACK, potrf, "L", &a.rows, a.as<T>(), &a.rows, &info_);
    return info_;
  }

  LuFactors lu(const Matrix& a) override {
    const Matrix swaps = allocate(DType::i32, a.shorter_side(), 1);
    WARPLIGHT_REAL_ROUTINE(a.dtype, LAPACK, getrf, &a.rows, &a.cols, a.as<T>(), &a.rows,
                           swaps.as<int>(), &info_);
    return {a, swaps.data, info_ > 0};
  }

  std::vector<std::int64_t> swaps_of(const LuFactors& factors) override {
    const auto* swaps = reinterpret_cast<const int*>(factors.swaps);
    return {swaps, swaps + factors.packed.shorter_side()};
  }

  void solve(const LuFactors& factors, const Matrix& b) override {
    WARPLIGHT_REAL_ROUTINE(b.dtype, LAPACK, getrs, "N", &b.rows, &b.cols, factors.packed.as<T>(),
                           &b.rows, reinterpret_cast<int*>(factors.swaps), b.as<T>(), &b.rows,
                           &info_);
  }

  QrFactors qr(const Matrix& a) override {
    const Matrix weights = allocate(a.dtype, a.shorter_side(), 1);
    with_work(a.dtype, [&](const Matrix& work) {
      WARPLIGHT_REAL_ROUTINE(a.dtype, LAPACK, geqrf, &a.rows, &a.cols, a.as<T>(), &a.rows,
                             weights.as<T>(), work.as<T>(), &work.rows, &info_);
    });
    return {a, weights};
  }

  void expand_q(const QrFactors& factors) override {
    const Matrix& a = factors.packed;
    const int count = a.shorter_side();
    with_work(a.dtype, [&](const Matrix& work) {
      WARPLIGHT_REAL_ROUTINE(a.dtype, LAPACK, orgqr, &a.rows, &count, &count, a.as<T>(), &a.rows,
                             factors.weights.as<T>(), work.as<T>(), &work.rows, &info_);
    });
  }

  void solve(const QrFactors& factors, const Matrix& b) override {
    const Matrix& a = factors.packed;
    with_work(a.dtype, [&](const Matrix& work) {
      WARPLIGHT_REAL_ROUTINE(a.dtype, LAPACK, ormqr, "L", "T", &b.rows, &b.cols, &a.cols, a.as<T>(),
                             &a.rows, factors.weights.as<T>(), b.as<T>(), &b.rows, work.as<T>(),
                             &work.rows, &info_);
    });
    WARPLIGHT_REAL_ROUTINE(a.dtype, cblas, trsm, CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans,
                           CblasNonUnit, a.cols, b.cols, 1, a.as<T>(), a.rows, b.as<T>(), b.rows);
  }

  Matrix eigh(const Matrix& a) override {
    const Matrix values = allocate(a.dtype, a.rows, 1);
    const Matrix integers = allocate(DType::i32, 5 * a.rows + 3, 1);
    require_countable(2.0 * a.rows * (a.rows + 4.0));
    with_work(a.dtype, [&](const Matrix& work) {
      WARPLIGHT_REAL_ROUTINE(a.dtype, LAPACK, syevd, "V", "L", &a.rows, a.as<T>(), &a.rows,
                             values.as<T>(), work.as<T>(), &work.rows, integers.as<int>(),
                             &integers.rows, &info_);
    });
    require_convergence(info_);
    return values;
  }

 private:
  MatrixScan scan_down(const Matrix& matrix, bool mirrored) override {
    MatrixScan total;
    std::mutex mutex;
    for_bands_of_squares(matrix, [&](std::span<const Square> squares) {
      const MatrixScan found = matrix.dtype == DType::f32
                                   ? scan_of_squares<float>(matrix, squares, mirrored)
                                   : scan_of_squares<double>(matrix, squares, mirrored);
      const std::scoped_lock lock(mutex);
      total.merge(found);
    });
    return total;
  }

  void gemm(const Gemm& product) override {
    const Matrix& c = product.c;
    WARPLIGHT_REAL_ROUTINE(
        c.dtype, cblas, gemm, CblasColMajor, product.transposes_a ? CblasTrans : CblasNoTrans,
        product.transposes_b ? CblasTrans : CblasNoTrans, c.rows, c.cols, product.depth,
        static_cast<T>(product.alpha), product.a.as<T>(), product.a.leading(), product.b.as<T>(),
        product.b.leading(), static_cast<T>(product.beta), c.as<T>(), c.leading());
  }

  SvdFactors svd_of_tall(const Matrix& a) override {
    require_countable(4.0 * a.cols * (a.cols + 2.0));
    const Matrix spent = clone(a);
    const Matrix s = allocate(a.dtype, a.cols, 1);
    const Matrix u = allocate(a.dtype, a.rows, a.cols);
    const Matrix vt = allocate(a.dtype, a.cols, a.cols);
    const Matrix integers = allocate(DType::i32, a.cols, 8);
    with_work(a.dtype, [&](const Matrix& work) {
      WARPLIGHT_REAL_ROUTINE(a.dtype, LAPACK, gesdd, "S", &a.rows, &a.cols, spent.as<T>(), &a.rows,
                             s.as<T>(), u.as<T>(), &a.rows, vt.as<T>(), &a.cols, work.as<T>(),
                             &work.rows, integers.as<int>(), &info_);
    });
    require_convergence(info_);
    return {s, u, vt.transposed()};
  }

  static void require_countable(double elements) {
    if (elements < 0x1p31) return;
    throw Error("the matrix is too large for LAPACK, which counts its working memory in 32 bits");
  }

  /// Calls a routine twice: with -1 rows of working memory it only says how many it wants.
  void with_work(DType dtype, const std::function<void(const Matrix&)>& routine) {
    Matrix answer = allocate(dtype, 1, 1);
    answer.rows = -1;
    routine(answer);
    // The count comes as an element, and an f32 may have rounded it down.
    const double wanted = answer.at(0, 0) * (1 + 2 * epsilon_of(dtype)) + 1;
    require_countable(wanted);
    Matrix work = answer;
    work.rows = static_cast<int>(wanted);
    work.data = room(std::size_t{1} * work.rows * size_of(dtype));
    routine(work);
  }

  int info_ = 0;
};

}  // namespace

std::unique_ptr<Algebra> lapack_algebra(Call& call) { return std::make_unique<Lapack>(call); }

}  // namespace warplight::ops::solver
