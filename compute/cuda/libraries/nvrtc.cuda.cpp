#include "compute/cuda/libraries/nvrtc.hpp"

#include <memory>
#include <vector>

#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include "compute/core/error.hpp"
#include "compute/cuda/libraries/installed.hpp"
#include "compute/cuda/libraries/library.hpp"

namespace warplight::cuda {
namespace {

constexpr int kNvrtcMajor = CUDART_VERSION / 1000;

struct Nvrtc {
  Library library{"NVRTC", "nvrtc", kNvrtcMajor};
  WARPLIGHT_IMPORT(create, nvrtcCreateProgram);
  WARPLIGHT_IMPORT(destroy, nvrtcDestroyProgram);
  WARPLIGHT_IMPORT(ask_for_name, nvrtcAddNameExpression);
  WARPLIGHT_IMPORT(lowered_name, nvrtcGetLoweredName);
  WARPLIGHT_IMPORT(compile, nvrtcCompileProgram);
  WARPLIGHT_IMPORT(log_size, nvrtcGetProgramLogSize);
  WARPLIGHT_IMPORT(log, nvrtcGetProgramLog);
  WARPLIGHT_IMPORT(ptx_size, nvrtcGetPTXSize);
  WARPLIGHT_IMPORT(ptx, nvrtcGetPTX);
  WARPLIGHT_IMPORT(cubin_size, nvrtcGetCUBINSize);
  WARPLIGHT_IMPORT(cubin, nvrtcGetCUBIN);
  WARPLIGHT_IMPORT(text_of, nvrtcGetErrorString);

  void check(nvrtcResult status) const {
    if (status != NVRTC_SUCCESS) throw Error("NVRTC failed: {}", text_of(status));
  }
};

}  // namespace

bool has_nvrtc() {
  static const bool exists = Library::exists("nvrtc", kNvrtcMajor);
  return exists;
}

Compilation compile(const std::string& source, const std::string& kernel, int compute_capability,
                    bool fast_math) {
  static const Nvrtc nvrtc;
  nvrtcProgram program = nullptr;
  nvrtc.check(nvrtc.create(&program, source.c_str(), "warplight", 0, nullptr, nullptr));
  const std::shared_ptr<void> owner(nullptr, [&](void*) { nvrtc.destroy(&program); });
  nvrtc.check(nvrtc.ask_for_name(program, kernel.c_str()));

  const std::string architecture = fmt::format("-arch=sm_{}", compute_capability);
  // The headers are those of the toolkit that is running, which need not be the one that built
  // this.
  const std::string headers = "-I" + nvrtc.library.folder() + "/../include";
  const std::string cccl_headers = headers + "/cccl";
  std::vector options = {architecture.c_str(), "-std=c++17",    "-default-device",   "-lineinfo",
                         "--ptxas-options=-v", headers.c_str(), cccl_headers.c_str()};
#if CUDART_VERSION >= 12090
  options.push_back("-no-cache");  // A cached compilation comes without ptxas's report.
#endif
  if (fast_math) options.push_back("--use_fast_math");
  const nvrtcResult status =
      nvrtc.compile(program, static_cast<int>(options.size()), options.data());

  const auto fetch = [&](auto size_of, auto get) {
    std::size_t size = 0;
    nvrtc.check(size_of(program, &size));
    std::string bytes(size, '\0');
    nvrtc.check(get(program, bytes.data()));
    return bytes;
  };
  const auto up_to_null = [](const std::string& text) { return text.substr(0, text.find('\0')); };
  Compilation compilation{.log = up_to_null(fetch(nvrtc.log_size, nvrtc.log))};
  if (status != NVRTC_SUCCESS) {
    if (compilation.log.empty()) nvrtc.check(status);
    return compilation;
  }
  const char* symbol = nullptr;
  nvrtc.check(nvrtc.lowered_name(program, kernel.c_str(), &symbol));
  compilation.symbol = symbol;
  compilation.ptx = up_to_null(fetch(nvrtc.ptx_size, nvrtc.ptx));
  compilation.machine_code = fetch(nvrtc.cubin_size, nvrtc.cubin);
  return compilation;
}

}  // namespace warplight::cuda
