#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

namespace warplight {

/// Where bytes are: the host, or a GPU by its ordinal.
enum class Location : int { host = -1 };

/// One allocation. Whoever made it frees it when the last Memory that points to it goes.
struct Block {
  std::byte* data = nullptr;
  std::size_t size = 0;
  Location location = Location::host;
};

using Memory = std::shared_ptr<const Block>;
using Allocator = std::function<Memory(std::size_t)>;

/// Keeps freed blocks for the next request of about their size, so that rerunning a pipeline
/// asks the system for nothing. Blocks may be released on any thread, and may outlive the pool's
/// owner.
class BlockPool : public std::enable_shared_from_this<BlockPool> {
 public:
  struct Source {
    Location location = Location::host;
    std::function<std::byte*(std::size_t)> acquire;  ///< Null when there is no room.
    std::function<void(std::byte*, std::size_t)> release;
    std::size_t most_idle_bytes = 0;
  };

  explicit BlockPool(Source source) : source_(std::move(source)) {}
  ~BlockPool() { release_idle(); }
  BlockPool(const BlockPool&) = delete;
  BlockPool& operator=(const BlockPool&) = delete;

  /// Null when there is no room, even after the idle blocks have been given back.
  Memory allocate(std::size_t size);
  void release_idle() { trim_to(0); }

 private:
  struct Idle {
    std::byte* data;
    std::size_t age;
  };

  void take_back(std::byte* data, std::size_t capacity);
  void trim_to(std::size_t bytes);

  Source source_;
  std::mutex mutex_;
  std::multimap<std::size_t, Idle> idle_;  // by capacity
  std::size_t idle_bytes_ = 0;
  std::size_t clock_ = 0;
};

/// Uninitialised host memory, aligned for any vector instruction. Throws Error if there is none.
Memory allocate_host(std::size_t size);

}  // namespace warplight
