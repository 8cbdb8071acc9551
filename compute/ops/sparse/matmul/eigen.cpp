// Eigen threads only one of its sparse products, and that one badly for uneven rows. So each core
// gives it a band of rows instead.

#define EIGEN_DONT_PARALLELIZE
#include <algorithm>
#include <atomic>
#include <complex>
#include <vector>

#include <Eigen/SparseCore>

#include "compute/core/error.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/parallel/parallel.hpp"
#include "compute/ops/sparse/matmul/kernels.hpp"

namespace warplight::ops {
namespace {

template <class T>
using EigenSparse = Eigen::SparseMatrix<T, Eigen::RowMajor>;
template <class T>
using EigenDense = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
template <class T>
using EigenColumn = Eigen::Matrix<T, Eigen::Dynamic, 1>;

template <class Work>
void with_eigen_type(DType dtype, const Work& work) {
  if (dtype == DType::c64) return work(std::complex<float>{});
  if (dtype == DType::c128) return work(std::complex<double>{});
  with_real_type(dtype, work);
}

template <class T>
Eigen::Map<const EigenSparse<T>> eigen_rows(const ConstCsrView& matrix, int first, int end) {
  return {end - first,
          matrix.cols,
          matrix.offsets[end] - matrix.offsets[first],
          matrix.offsets + first,
          matrix.columns,
          reinterpret_cast<const T*>(matrix.values)};
}

/// The first row of each of `bands` bands of about equal work, and then the number of rows.
std::vector<int> even_bands(const ConstCsrView& matrix, int bands) {
  std::vector<int> starts;
  for (int band = 0; band <= bands; ++band) {
    starts.push_back(
        path_point(matrix, (std::int64_t{matrix.rows} + matrix.entries) * band / bands).row);
  }
  starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
  return starts;
}

/// Calls `work(band)` for each band between `starts`. All together take `cost` simple operations.
void for_each_of(const std::vector<int>& starts, double cost,
                 const std::function<void(int)>& work) {
  const int bands = static_cast<int>(starts.size()) - 1;
  for_each_band(bands, cost / bands, [&](int first, int end) {
    for (int band = first; band < end; ++band) work(band);
  });
}

/// At most how many entries A·B has. Eigen would count them in an int without a check.
std::int64_t most_entries(const ConstCsrView& a, const ConstCsrView& b) {
  std::atomic<std::int64_t> total = 0;
  for_each_band(a.rows, 1.0 + 1.0 * a.entries / a.rows, [&](int first, int end) {
    std::int64_t sum = 0;
    for (int row = first; row < end; ++row) {
      std::int64_t terms = 0;
      for (int i = a.offsets[row]; i < a.offsets[row + 1]; ++i) {
        terms += b.offsets[a.columns[i] + 1] - b.offsets[a.columns[i]];
      }
      sum += lesser<std::int64_t>(terms, b.cols);
    }
    total += sum;
  });
  return total;
}

template <class T>
void multiply_bands(const ConstCsrView& a, const ConstCsrView& b, double cost,
                    const SparseMaker& maker) {
  const std::vector<int> starts = even_bands(a, thread_count());
  std::vector<EigenSparse<T>> parts(starts.size() - 1);
  for_each_of(starts, cost, [&](int band) {
    parts[band] = eigen_rows<T>(a, starts[band], starts[band + 1]) * eigen_rows<T>(b, 0, b.rows);
    parts[band].makeCompressed();
  });
  std::vector<int> before = {0};
  for (const auto& part : parts)
    before.push_back(before.back() + static_cast<int>(part.nonZeros()));

  const CsrView out = maker(before.back());
  out.offsets[out.rows] = out.entries;
  for_each_of(starts, out.entries, [&](int band) {
    const EigenSparse<T>& part = parts[band];
    std::transform(part.outerIndexPtr(), part.outerIndexPtr() + part.rows(),
                   out.offsets + starts[band], [&](int offset) { return offset + before[band]; });
    std::copy_n(part.innerIndexPtr(), part.nonZeros(), out.columns + before[band]);
    std::copy_n(part.valuePtr(), part.nonZeros(), reinterpret_cast<T*>(out.values) + before[band]);
  });
}

}  // namespace

void sparse_times_dense_with_eigen(const MixedProduct& product) {
  const ConstView& dense = product.dense;
  const std::vector<int> starts = even_bands(product.sparse, 4 * thread_count());
  with_eigen_type(dense.dtype, [&]<class T>(T) {
    for_each_of(starts, 2.0 * product.sparse.entries * dense.width, [&](int band) {
      const auto rows = eigen_rows<T>(product.sparse, starts[band], starts[band + 1]);
      T* out = product.out.row<T>(starts[band]);
      if (dense.width == 1) {
        EigenColumn<T>::Map(out, rows.rows()).noalias() =
            rows * EigenColumn<T>::Map(dense.row<T>(0), dense.height);
      } else {
        EigenDense<T>::Map(out, rows.rows(), dense.width).noalias() =
            rows * EigenDense<T>::Map(dense.row<T>(0), dense.height, dense.width);
      }
    });
  });
}

// Each row of the result is Bᵀ times a row of A.
void dense_times_sparse_with_eigen(const MixedProduct& product) {
  const ConstCsrView& sparse = product.sparse;
  with_eigen_type(sparse.dtype, [&]<class T>(T) {
    for_each_band(product.out.height, 2.0 * sparse.entries, [&](int first, int end) {
      for (int row = first; row < end; ++row) {
        EigenColumn<T>::Map(product.out.row<T>(row), sparse.cols).noalias() =
            eigen_rows<T>(sparse, 0, sparse.rows).transpose() *
            EigenColumn<T>::Map(product.dense.row<T>(row), sparse.rows);
      }
    });
  });
}

void sparse_product_with_eigen(const ConstCsrView& a, const ConstCsrView& b,
                               const SparseMaker& maker) {
  const std::int64_t most = most_entries(a, b);
  if (most > limits::kMaxSparseEntries) {
    throw Error("the product may have {} entries, and the limit is {}; make one factor dense", most,
                limits::kMaxSparseEntries);
  }
  with_eigen_type(
      a.dtype, [&]<class T>(T) { multiply_bands<T>(a, b, 20 * static_cast<double>(most), maker); });
}

}  // namespace warplight::ops
