#pragma once

#include "compute/cuda/libraries/nccl.hpp"
#include "compute/ops/common/anywhere.hpp"

namespace warplight::ops {

Parameter shards_parameter();

/// Whether a request's rows are to be split, given how many partners its GPU has.
bool is_sharded(const Request& request, int partners);

/// Splits a call's rows among shards, and passes data between them. Shards on different GPUs talk
/// through NCCL. Those that share a GPU, or are on the CPU, do the same with plain copies.
/// The first shard is where the call runs. Work that is not sharded has that one alone.
class Shards {
 public:
  template <class T>
  using Each = std::vector<Array<T>>;

  Shards(Call& call, int rows);
  ~Shards();
  Shards(const Shards&) = delete;
  Shards& operator=(const Shards&) = delete;

  int count() const { return static_cast<int>(dispatchers_.size()); }
  const Dispatcher& operator[](int shard) const { return dispatchers_[shard]; }

  /// All have this many rows, except that the last ones may have fewer or none.
  int most_rows() const { return divide_up(rows_, count()); }
  int rows_in(int shard) const { return clamp_to(rows_ - shard * most_rows(), 0, most_rows()); }

  /// Room in each shard.
  template <class T>
  Each<T> arrays(std::int64_t size) const {
    Each<T> made;
    for (const Dispatcher& dispatcher : dispatchers_) made.push_back(dispatcher.array<T>(size));
    return made;
  }

  /// Gives each shard its own rows of `whole`, which have `width` elements each.
  template <class T>
  Each<T> scatter(const Array<T>& whole, std::int64_t width) const {
    Each<T> parts = {whole.first(rows_in(0) * width)};
    wait();
    for (int shard = 1; shard < count(); ++shard) {
      const Array<T>& part =
          parts.emplace_back(dispatchers_[shard].array<T>(rows_in(shard) * width));
      if (part.size() > 0)
        dispatchers_[shard].copy(part.data(), whole.data() + shard * most_rows() * width,
                                 part.size() * sizeof(T));
    }
    return parts;
  }

  /// Copies the first shard's array to the others.
  template <class T>
  void broadcast(const Each<T>& arrays) const {
    broadcast_bytes(buffers_of(arrays), arrays.front().size() * sizeof(T));
  }

  /// Leaves the sum of the shards' arrays in each of them. Integers add up to the same in any
  /// order, so a result does not depend on the number of shards.
  void all_reduce(const Each<std::int64_t>& arrays) const;

  /// Each array has a slot of most_rows() for every shard, and holds its own. Fills in the others.
  template <class T>
  void all_gather(const Each<T>& arrays) const {
    gather_bytes(buffers_of(arrays), arrays.front().size() / count() * sizeof(T));
  }

 private:
  using Buffers = std::vector<std::byte*>;

  template <class T>
  static Buffers buffers_of(const Each<T>& arrays) {
    Buffers buffers;
    for (const Array<T>& array : arrays) buffers.push_back(array.memory()->data);
    return buffers;
  }

  void broadcast_bytes(const Buffers& buffers, std::size_t size) const;
  void gather_bytes(const Buffers& buffers, std::size_t size) const;
  /// A copy between two streams must not overtake the work of either.
  void wait() const;

  int rows_;
  std::vector<Dispatcher> dispatchers_;
  std::vector<Device*> partners_;
  cuda::Collectives* nccl_ = nullptr;
};

}  // namespace warplight::ops
