#include "compute/cuda/machine/devices.hpp"

#include "compute/core/error.hpp"
#include "compute/cuda/machine/diagnosis.hpp"

namespace warplight::cuda {

MachineFacts gather_facts() { return {.machine = read_machine()}; }

std::vector<Diagnosis> missing_libraries() { return {}; }

const Inventory& inventory() {
  static const Inventory none{.problem = reason_for_no_gpu(gather_facts())};
  return none;
}

std::unique_ptr<Device> open_gpu(int /*ordinal*/, Priority /*priority*/) {
  throw Error("no GPU: {}", inventory().problem);
}

Queue& queue_of(Device& /*device*/) { throw Error("no GPU: {}", inventory().problem); }

MemoryUse memory_use(int /*ordinal*/) { return {}; }

}  // namespace warplight::cuda
