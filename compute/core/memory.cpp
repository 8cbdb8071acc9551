#include "compute/core/memory.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include <sys/mman.h>
#include <unistd.h>

#include "compute/core/error.hpp"
#include "compute/core/pinning.hpp"
#include "compute/core/portable.hpp"
#include "compute/core/text.hpp"

namespace warplight {
namespace {

constexpr std::size_t kMostIdleBlocks = 128;
constexpr std::size_t kHugePage = std::size_t{2} << 20;

std::size_t physical_memory() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

std::byte* acquire_host(std::size_t size) {
  // Linux grants more than it has and kills the process on first use, so ask only for what exists.
  if (size > physical_memory()) return nullptr;
  const bool huge = size >= 2 * kHugePage;
  void* data = nullptr;
  if (posix_memalign(&data, huge ? kHugePage : 64, size) != 0) return nullptr;
  // Faulting in 4 KiB pages takes longer than most filters do.
  if (huge) madvise(data, size, MADV_HUGEPAGE);
  if (huge) offer_for_pinning(static_cast<std::byte*>(data), size, physical_memory() / 8);
  return static_cast<std::byte*>(data);
}

}  // namespace

Memory BlockPool::allocate(std::size_t size) {
  std::size_t capacity = std::max<std::size_t>(size, 1);
  std::byte* data = nullptr;
  {
    const std::scoped_lock lock(mutex_);
    const auto fit = idle_.lower_bound(capacity);
    if (fit != idle_.end() && fit->first <= capacity + capacity / 4) {
      capacity = fit->first;
      data = fit->second.data;
      idle_bytes_ -= capacity;
      idle_.erase(fit);
    }
  }
  if (data == nullptr) data = source_.acquire(capacity);
  if (data == nullptr) {
    release_idle();
    data = source_.acquire(capacity);
  }
  if (data == nullptr) return nullptr;
  return {new Block{data, size, source_.location},
          [pool = shared_from_this(), capacity](const Block* block) {
            pool->take_back(block->data, capacity);
            delete block;
          }};
}

void BlockPool::take_back(std::byte* data, std::size_t capacity) {
  {
    const std::scoped_lock lock(mutex_);
    idle_.emplace(capacity, Idle{data, ++clock_});
    idle_bytes_ += capacity;
  }
  trim_to(source_.most_idle_bytes);
}

void BlockPool::trim_to(std::size_t bytes) {
  std::vector<std::pair<std::byte*, std::size_t>> evicted;
  {
    const std::scoped_lock lock(mutex_);
    while (idle_bytes_ > bytes || idle_.size() > kMostIdleBlocks) {
      const auto oldest = std::min_element(
          idle_.begin(), idle_.end(),
          [](const auto& a, const auto& b) { return a.second.age < b.second.age; });
      evicted.emplace_back(oldest->second.data, oldest->first);
      idle_bytes_ -= oldest->first;
      idle_.erase(oldest);
    }
  }
  for (const auto& [data, capacity] : evicted) source_.release(data, capacity);
}

Memory allocate_host(std::size_t size) {
#ifdef __SANITIZE_ADDRESS__
  constexpr bool kKeepIdle = false;  // A reused block would hide overruns and stale pointers.
#else
  constexpr bool kKeepIdle = true;
#endif
  static const auto pool = std::make_shared<BlockPool>(BlockPool::Source{
      .location = Location::host,
      .acquire = acquire_host,
      .release =
          [](std::byte* data, std::size_t) {
            withdraw_from_pinning(data);
            std::free(data);
          },
      .most_idle_bytes = kKeepIdle ? std::min(physical_memory() / 8, std::size_t{4} << 30) : 0});
  Memory memory = pool->allocate(size);
  if (!memory) {
    throw Error("out of memory: {} more is needed, and this machine has {} in all",
                bytes_text(static_cast<double>(size)),
                bytes_text(static_cast<double>(physical_memory())));
  }
  return memory;
}

}  // namespace warplight
