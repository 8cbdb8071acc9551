#include "compute/cuda/devices.hpp"

#include "compute/core/error.hpp"

namespace warplight::cuda {

const Survey& survey() {
  static const Survey none{
      .problem = "this build has no CUDA support; install the CUDA toolkit and build again"};
  return none;
}

std::unique_ptr<Device> open_gpu(int /*ordinal*/, Priority /*priority*/) {
  throw Error("no GPU: {}", survey().problem);
}

Queue& queue_of(Device& /*device*/) { throw Error("no GPU: {}", survey().problem); }

MemoryUse memory_use(int /*ordinal*/) { return {}; }

}  // namespace warplight::cuda
