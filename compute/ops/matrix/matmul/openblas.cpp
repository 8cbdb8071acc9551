#include <algorithm>
#include <cstdlib>
#include <mutex>

#include <cblas.h>

#include "compute/core/parallel/parallel.hpp"
#include "compute/ops/matrix/matmul/kernels.hpp"

// OpenBLAS's own start-up steps. They are weak because not every build of it has them.
extern "C" {
[[gnu::weak]] void gotoblas_dynamic_init();
[[gnu::weak]] void gotoblas_dynamic_quit();
[[gnu::weak]] void openblas_read_env();
[[gnu::weak]] int blas_thread_shutdown_();  // NOLINT(readability-identifier-naming)
}

namespace warplight::ops {
namespace {

/// The OpenBLAS kernels that this processor's instructions allow, or null to leave the choice.
const char* fitting_core() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw")) return "SkylakeX";
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return "Haswell";
#endif
  return nullptr;
}

// OpenBLAS goes by the processor's model number, and gives one that is newer than itself the
// kernels of a far older one, at a fraction of the speed. That would be no honest rival.
void choose_core() {
  const char* fitting = fitting_core();
  constexpr const char* kVariable = "OPENBLAS_CORETYPE";
  if (fitting == nullptr || gotoblas_dynamic_init == nullptr || gotoblas_dynamic_quit == nullptr ||
      std::getenv(kVariable) != nullptr) {
    return;
  }
  const std::string chosen = openblas_core();
  const bool has_avx512 =
      chosen == "SkylakeX" || chosen == "Cooperlake" || chosen == "SapphireRapids";
  if (has_avx512 || chosen == fitting || (chosen == "Zen" && *fitting == 'H')) return;
  setenv(kVariable, fitting, 0);
  gotoblas_dynamic_quit();
  gotoblas_dynamic_init();
  unsetenv(kVariable);
}

// As it loads, and after each call, OpenBLAS has a thread spin on every core for a tenth of a
// second. Stopped here, they start again when it is first used, and then spin for a millisecond.
void rest_threads() {
  if (blas_thread_shutdown_ == nullptr || openblas_read_env == nullptr) return;
  blas_thread_shutdown_();
  constexpr const char* kLogOfCycles = "OPENBLAS_THREAD_TIMEOUT";
  if (std::getenv(kLogOfCycles) != nullptr) return;
  setenv(kLogOfCycles, "22", 0);
  openblas_read_env();
  unsetenv(kLogOfCycles);
}

// OpenCV loads OpenBLAS with the program, too early to be told anything. This runs just after
// that, while there is no other thread to read the environment.
[[gnu::constructor]] void settle_openblas() {
  rest_threads();
  choose_core();
}

void multiply_by_vector(const ConstView& matrix, CBLAS_TRANSPOSE turn, const ConstView& x,
                        const View& y) {
  if (y.dtype == DType::f32) {
    cblas_sgemv(CblasRowMajor, turn, matrix.height, matrix.width, 1, matrix.row<float>(0),
                matrix.width, x.row<float>(0), 1, 0, y.row<float>(0), 1);
  } else {
    cblas_dgemv(CblasRowMajor, turn, matrix.height, matrix.width, 1, matrix.row<double>(0),
                matrix.width, x.row<double>(0), 1, 0, y.row<double>(0), 1);
  }
}

/// B and C may be narrower than their rows.
void multiply_on_its_threads(const Product& product) {
  const int pitch = static_cast<int>(product.c.stride / size_of(product.c.dtype));
  const auto gemm = [&]<class T>(auto* function, T, auto one, auto zero) {
    function(CblasRowMajor, CblasNoTrans, CblasNoTrans, product.rows(), product.columns(),
             product.depth(), one, product.a.row<T>(0), product.depth(), product.b.row<T>(0), pitch,
             zero, product.c.row<T>(0), pitch);
  };
  constexpr float kSingles[] = {1, 0, 0};
  constexpr double kDoubles[] = {1, 0, 0};
  switch (product.c.dtype) {
    case DType::f32: return gemm(cblas_sgemm, float{}, 1.0F, 0.0F);
    case DType::f64: return gemm(cblas_dgemm, double{}, 1.0, 0.0);
    case DType::c64: return gemm(cblas_cgemm, float{}, &kSingles[0], &kSingles[1]);
    default: return gemm(cblas_zgemm, double{}, &kDoubles[0], &kDoubles[1]);
  }
}

/// OpenBLAS has one count of threads for the whole process. While a caller that is held to one core
/// is at work, that count is 1, and other callers share out tiles among their own threads.
class OneBlasThread {
 public:
  OneBlasThread() {
    const std::scoped_lock lock(shared().mutex);
    if (shared().users++ == 0) shared().usual_count = openblas_get_num_threads();
    openblas_set_num_threads(1);
  }
  ~OneBlasThread() {
    const std::scoped_lock lock(shared().mutex);
    if (--shared().users == 0) openblas_set_num_threads(shared().usual_count);
  }
  OneBlasThread(const OneBlasThread&) = delete;
  OneBlasThread& operator=(const OneBlasThread&) = delete;

 private:
  struct Shared {
    std::mutex mutex;
    int users = 0;
    int usual_count = 1;
  };

  static Shared& shared() {
    static Shared one;
    return one;
  }
};

}  // namespace

std::string openblas_core() { return openblas_get_corename(); }

void multiply_with_openblas(const Product& product) {
  const auto& [a, b, c] = product;
  if (!is_complex(c.dtype) && (c.width == 1 || c.height == 1)) {
    // Some of its kernels multiply the old result by beta even when that is 0, which keeps a NaN.
    std::fill_n(c.data, c.stride * c.height, std::byte{});
    if (c.width == 1) return multiply_by_vector(a, CblasNoTrans, b, c);
    return multiply_by_vector(b, CblasTrans, a, c);
  }
  if (thread_count() > 1 && openblas_get_num_threads() > 1) return multiply_on_its_threads(product);
  const OneBlasThread one_thread;
  // Square tiles repeat the least of the packing that OpenBLAS does for each call.
  const int across = static_cast<int>(std::sqrt(thread_count()));
  const int down = divide_up(thread_count(), across);
  const int tile_rows = divide_up(c.height, down);
  const int tile_columns = divide_up(c.width, across);
  for_each_band(across * down, 0.1 * tile_rows * tile_columns * a.width, [&](int first, int end) {
    for (int tile = first; tile < end; ++tile) {
      const int top = tile / across * tile_rows;
      const int left = tile % across * tile_columns;
      if (top >= product.rows() || left >= product.columns()) continue;
      Product part = product.band(top, lesser(tile_rows, product.rows() - top));
      part.b.data += std::ptrdiff_t{left} * size_of(part.b.dtype);
      part.c.data += std::ptrdiff_t{left} * size_of(part.c.dtype);
      part.c.width = lesser(tile_columns, product.columns() - left);
      multiply_on_its_threads(part);
    }
  });
}

}  // namespace warplight::ops
