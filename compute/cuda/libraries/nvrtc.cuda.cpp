#include "compute/cuda/libraries/nvrtc.hpp"

#include <filesystem>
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
  WARPLIGHT_IMPORT(architecture_count, nvrtcGetNumSupportedArchs);
  WARPLIGHT_IMPORT(architectures, nvrtcGetSupportedArchs);
  WARPLIGHT_IMPORT(text_of, nvrtcGetErrorString);

  void check(nvrtcResult status) const {
    if (status != NVRTC_SUCCESS) throw Error("NVRTC failed: {}", text_of(status));
  }
};

const Nvrtc& the_nvrtc() {
  static const Nvrtc loaded;
  return loaded;
}

/// Of the toolkit that is running, which need not be the one that built this. They lie elsewhere
/// beside NVIDIA's own installation, a distribution's, conda's and pip's.
std::string header_folder() {
  const std::string library = the_nvrtc().library.folder();
  for (const char* place : {"/../include", "/../../include", "/../targets/x86_64-linux/include",
                            "/../../cuda_runtime/include"}) {
    if (std::filesystem::exists(library + place + "/cuda_fp16.h")) return library + place;
  }
  return library + "/../include";
}

}  // namespace

Target target_for(int compute_capability) {
  const Nvrtc& nvrtc = the_nvrtc();
  int count = 0;
  nvrtc.check(nvrtc.architecture_count(&count));
  std::vector<int> known(count);
  nvrtc.check(nvrtc.architectures(known.data()));
  std::erase_if(known, [=](int one) { return one > compute_capability; });
  if (known.empty())
    throw Error("this NVRTC is too new for compute capability {:.1f}", compute_capability / 10.0);
  return {known.back(), known.back() == compute_capability};
}

bool has_nvrtc() {
  static const bool exists = Library::exists("nvrtc", kNvrtcMajor);
  return exists;
}

Compilation compile(const std::string& source, const std::string& kernel, Target target,
                    bool fast_math) {
  const Nvrtc& nvrtc = the_nvrtc();
  nvrtcProgram program = nullptr;
  nvrtc.check(nvrtc.create(&program, source.c_str(), "warplight", 0, nullptr, nullptr));
  const std::shared_ptr<void> owner(nullptr, [&](void*) { nvrtc.destroy(&program); });
  nvrtc.check(nvrtc.ask_for_name(program, kernel.c_str()));

  const std::string architecture =
      fmt::format("-arch={}_{}", target.is_the_card ? "sm" : "compute", target.capability);
  const std::string headers = "-I" + header_folder();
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
  compilation.machine_code =
      target.is_the_card ? fetch(nvrtc.cubin_size, nvrtc.cubin) : compilation.ptx;
  return compilation;
}

}  // namespace warplight::cuda
