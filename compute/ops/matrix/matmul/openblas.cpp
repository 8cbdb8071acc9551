#include "compute/ops/matrix/matmul/openblas.hpp"

#include <algorithm>
#include <cstdlib>

#include <cblas.h>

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
  const auto gemm = [&product]<class T>(auto* function, T, auto one, auto zero) {
    function(CblasRowMajor, CblasNoTrans, CblasNoTrans, product.rows(), product.columns(),
             product.depth(), one, product.a.row<T>(0), product.depth(), product.b.row<T>(0),
             product.columns(), zero, product.c.row<T>(0), product.columns());
  };
  constexpr float kSingles[] = {1, 0, 0};
  constexpr double kDoubles[] = {1, 0, 0};
  switch (c.dtype) {
    case DType::f32: return gemm(cblas_sgemm, float{}, 1.0F, 0.0F);
    case DType::f64: return gemm(cblas_dgemm, double{}, 1.0, 0.0);
    case DType::c64: return gemm(cblas_cgemm, float{}, &kSingles[0], &kSingles[1]);
    default: return gemm(cblas_zgemm, double{}, &kDoubles[0], &kDoubles[1]);
  }
}

}  // namespace warplight::ops
