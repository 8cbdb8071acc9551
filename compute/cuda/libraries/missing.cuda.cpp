#include <cublas_api.h>
#include <cuda_runtime_api.h>
#include <cufft.h>
#include <cusolver_common.h>
#include <cusparse.h>
#include <fmt/core.h>

#include "compute/cuda/libraries/library.hpp"
#include "compute/cuda/machine/diagnosis.hpp"

namespace warplight::cuda {

std::vector<Diagnosis> missing_libraries() {
  struct Wanted {
    const char* title;
    const char* stem;
    int major;
    const char* loss;
  };
  constexpr int kToolkit = CUDART_VERSION / 1000;
  constexpr Wanted kWanted[] = {
      {"cuBLAS", "cublas", CUBLAS_VER_MAJOR, "complex products and dense solvers run on the CPU"},
      {"cuSOLVER", "cusolver", CUSOLVER_VER_MAJOR, "dense solvers run on the CPU"},
      {"cuSPARSE", "cusparse", CUSPARSE_VER_MAJOR, "some sparse steps and solvers run on the CPU"},
      {"cuFFT", "cufft", CUFFT_VER_MAJOR, "Fourier transforms run on the CPU"},
      {"NVRTC", "nvrtc", kToolkit, "your own code cannot run on the GPU"},
      {"nvJitLink", "nvJitLink", kToolkit, "your own kernels cannot be checked and run"},
  };
  std::vector<Diagnosis> missing;
  for (const auto& [title, stem, major, loss] : kWanted) {
    if (Library::is_on_disk(stem, major)) continue;
    missing.push_back(
        {"library",
         fmt::format("{} ({}) is missing, so {}", title, file_name_of(stem, major), loss),
         fmt::format("install the CUDA {} toolkit, or add its lib64 to LD_LIBRARY_PATH",
                     kToolkit)});
  }
  return missing;
}

}  // namespace warplight::cuda
