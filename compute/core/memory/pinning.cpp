#include "compute/core/memory/pinning.hpp"

#include <map>
#include <mutex>
#include <utility>

namespace warplight {
namespace {

struct Candidate {
  std::byte* data = nullptr;
  std::size_t size = 0;
  bool was_copied = false;
  void (*unpin)(std::byte*) = nullptr;  ///< Set while it is pinned.
};

struct Registry {
  std::mutex mutex;
  std::map<const std::byte*, Candidate> blocks;
  std::size_t pinned_bytes = 0;
  std::size_t budget = 0;
};

/// Never destroyed, since blocks are still withdrawn while the program exits.
Registry& registry() {
  static auto* const kept = new Registry;
  return *kept;
}

}  // namespace

bool is_pinned_for_copy(const std::byte* data, const Pinner& pinner) {
  Registry& all = registry();
  const std::scoped_lock lock(all.mutex);
  const auto found = all.blocks.find(data);
  if (found == all.blocks.end()) return false;
  Candidate& block = found->second;
  if (block.unpin != nullptr) return true;
  if (!std::exchange(block.was_copied, true) || all.pinned_bytes + block.size > all.budget)
    return false;
  if (!pinner.pin(block.data, block.size)) {
    all.blocks.erase(found);
    return false;
  }
  block.unpin = pinner.unpin;
  all.pinned_bytes += block.size;
  return true;
}

void offer_for_pinning(std::byte* data, std::size_t size, std::size_t budget) {
  Registry& all = registry();
  const std::scoped_lock lock(all.mutex);
  all.budget = budget;
  all.blocks[data] = {data, size};
}

void withdraw_from_pinning(std::byte* data) {
  Registry& all = registry();
  const std::scoped_lock lock(all.mutex);
  const auto node = all.blocks.extract(data);
  if (node.empty() || node.mapped().unpin == nullptr) return;
  node.mapped().unpin(data);
  all.pinned_bytes -= node.mapped().size;
}

}  // namespace warplight
