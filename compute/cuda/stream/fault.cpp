#include "compute/cuda/stream/fault.hpp"

#include <mutex>

namespace warplight::cuda {
namespace {

struct FirstFault {
  std::mutex mutex;
  std::string message;
};

FirstFault& first_fault() {
  static auto* const kept = new FirstFault;  // Streams still end while the program exits.
  return *kept;
}

}  // namespace

void note_fault(const std::string& message) {
  const std::scoped_lock lock(first_fault().mutex);
  if (first_fault().message.empty()) first_fault().message = message;
}

std::string fault() {
  const std::scoped_lock lock(first_fault().mutex);
  return first_fault().message;
}

}  // namespace warplight::cuda
