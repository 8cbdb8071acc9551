#include <array>
#include <memory>

#include <cuda_runtime_api.h>
#include <nvJitLink.h>

#include "compute/core/error.hpp"
#include "compute/cuda/libraries/library.hpp"
#include "compute/cuda/libraries/nvrtc.hpp"

namespace warplight::cuda {
namespace {

struct JitLink {
  static constexpr int kMajor = CUDART_VERSION / 1000;

  /// Every release of a major version exports the names that its first one had.
  template <class Function>
  Function* find(const char* name) const {
    return library.find<Function>(fmt::format("__nvJitLink{}_{}_0", name, kMajor).c_str());
  }

  Library library{"nvJitLink", "nvJitLink", kMajor};
  decltype(&nvJitLinkCreate) create = find<decltype(nvJitLinkCreate)>("Create");
  decltype(&nvJitLinkDestroy) destroy = find<decltype(nvJitLinkDestroy)>("Destroy");
  decltype(&nvJitLinkAddData) add = find<decltype(nvJitLinkAddData)>("AddData");
  decltype(&nvJitLinkComplete) complete = find<decltype(nvJitLinkComplete)>("Complete");
  decltype(&nvJitLinkGetLinkedCubinSize) cubin_size =
      find<decltype(nvJitLinkGetLinkedCubinSize)>("GetLinkedCubinSize");
  decltype(&nvJitLinkGetLinkedCubin) cubin =
      find<decltype(nvJitLinkGetLinkedCubin)>("GetLinkedCubin");
  decltype(&nvJitLinkGetErrorLogSize) log_size =
      find<decltype(nvJitLinkGetErrorLogSize)>("GetErrorLogSize");
  decltype(&nvJitLinkGetErrorLog) log = find<decltype(nvJitLinkGetErrorLog)>("GetErrorLog");
};

}  // namespace

std::string assemble(const std::string& ptx, int compute_capability) {
  static const JitLink link;
  const std::string architecture = fmt::format("-arch=sm_{}", compute_capability);
  std::array options = {architecture.c_str(), "-maxrregcount=64", "-Xptxas=-O1"};
  nvJitLinkHandle handle = nullptr;
  const nvJitLinkResult created = link.create(&handle, options.size(), options.data());
  const std::shared_ptr<void> owner(nullptr, [&](void*) { link.destroy(&handle); });
  const auto fetch = [&](auto size_of, auto get) {
    std::size_t size = 0;
    size_of(handle, &size);
    std::string bytes(size, '\0');
    if (size > 0) get(handle, bytes.data());
    return bytes;
  };
  if (created != NVJITLINK_SUCCESS ||
      link.add(handle, NVJITLINK_INPUT_PTX, ptx.c_str(), ptx.size() + 1, "kernel") !=
          NVJITLINK_SUCCESS ||
      link.complete(handle) != NVJITLINK_SUCCESS) {
    throw Error("nvJitLink failed: {}", fetch(link.log_size, link.log).c_str());
  }
  return fetch(link.cubin_size, link.cubin);
}

}  // namespace warplight::cuda
