#include "compute/ops/common/anywhere.hpp"

#include <cstring>

#include "compute/cuda/convert.hpp"

namespace warplight::ops {

std::vector<Variant> cpu_and_gpu(void (*run)(Call&), std::string cpu_idea, std::string gpu_name,
                                 std::string gpu_idea) {
  return {cpu(run, std::move(cpu_idea)),
          {.name = std::move(gpu_name), .idea = std::move(gpu_idea), .on_gpu = true, .run = run}};
}

cuda::Queue* queue_of(const Call& call) {
  return call.device() != nullptr ? &cuda::queue_of(*call.device()) : nullptr;
}

void as_one_row(Call& call, const cuda::Label& label, const std::function<void()>& work) {
  if (cuda::Queue* queue = queue_of(call)) return queue->timed(label, work);
  call.phase(label.name);
  work();
}

void copy_numbers(Call& call, const ConstView& from, const View& to) {
  if constexpr (kBuiltWithCuda) {
    if (cuda::Queue* queue = queue_of(call)) return cuda::convert(*queue, from, to);
  }
  call.phase(name_of(Conversion::plain));
  convert(from, to);
}

void read_back(const Call& call, void* to, const void* from, std::size_t size) {
  if (cuda::Queue* queue = queue_of(call)) return queue->read_bytes(to, from, size);
  std::memcpy(to, from, size);
}

}  // namespace warplight::ops
