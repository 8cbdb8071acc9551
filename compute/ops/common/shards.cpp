#include "compute/ops/common/shards.hpp"

#include <set>

namespace warplight::ops {
namespace {

/// 0 for one on each GPU.
int wanted_shards(const Request& request) { return request.arguments().integer("shards"); }

}  // namespace

Parameter shards_parameter() {
  return choice("shards", {"auto", "1", "2", "3", "4", "5", "6", "7", "8"})
      .help("Into how many parts the rows are split. auto gives one to each GPU of --device.");
}

bool is_sharded(const Request& request, int partners) {
  return wanted_shards(request) > 0 || partners > 0;
}

Shards::Shards(Call& call, int rows) : rows_(rows), dispatchers_{Dispatcher(call)} {
  std::vector<Device*> devices = {call.device()};
  if (call.device() != nullptr) {
    for (const auto& partner : call.device()->partners()) devices.push_back(partner.get());
  }
  if (!is_sharded(call, static_cast<int>(devices.size()) - 1)) return;
  const std::size_t shards = wanted_shards(call) > 0 ? wanted_shards(call) : devices.size();
  devices.resize(lesser(shards, devices.size()));
  partners_.assign(devices.begin() + 1, devices.end());
  for (std::size_t shard = 1; shard < shards; ++shard)
    dispatchers_.emplace_back(call, devices[shard % devices.size()]);
  call.figure("shards", count());

  if constexpr (kBuiltWithCuda) {
    if (call.device() == nullptr) return;
    std::set<int> cards;
    for (const Device* device : devices) cards.insert(device->info().ordinal);
    if (cards.size() < shards) return;  // NCCL refuses two ranks on one card.
    call.untimed([&] {
      if (cuda::has_nccl()) nccl_ = &cuda::nccl_over(devices);
    });
    if (nccl_ == nullptr)
      call.note("NCCL is not installed (libnccl.so.2), so the shards use plain copies");
  }
}

Shards::~Shards() {
  // The partners' kernels ran beside the first GPU's, whose rows include the waits for them.
  for (Device* partner : partners_) partner->abandon();
  if (!partners_.empty()) {
    try {
      dispatchers_.front().queue();  // Makes its GPU the current one again.
    } catch (const Error&) {
      return;  // The next launch meets the same fault, and reports it.
    }
  }
}

void Shards::wait() const {
  if (partners_.empty()) return;
  for (Device* partner : partners_) cuda::queue_of(*partner).checkpoint();
  dispatchers_.front().queue().checkpoint();
}

void Shards::broadcast_bytes(const Buffers& buffers, std::size_t size) const {
  if (nccl_ != nullptr) {
    return dispatchers_.front().queue().timed(moving("ncclBroadcast", static_cast<double>(size)),
                                              [&] { nccl_->broadcast(buffers, size); });
  }
  wait();
  for (int shard = 1; shard < count(); ++shard)
    dispatchers_[shard].copy(buffers[shard], buffers.front(), size);
  wait();
}

void Shards::all_reduce(const Each<std::int64_t>& arrays) const {
  if (nccl_ != nullptr) {
    return dispatchers_.front().queue().timed(moving("ncclAllReduce", arrays.front().bytes()), [&] {
      nccl_->all_reduce(buffers_of(arrays), arrays.front().size());
    });
  }
  if (count() == 1) return;
  std::vector<std::int64_t> total(arrays.front().size());
  for (int shard = 0; shard < count(); ++shard)
    std::ranges::transform(total, dispatchers_[shard].download(arrays[shard]), total.begin(),
                           std::plus{});
  for (int shard = 0; shard < count(); ++shard)
    dispatchers_[shard].write(arrays[shard].data(), total);
}

void Shards::gather_bytes(const Buffers& buffers, std::size_t size) const {
  if (nccl_ != nullptr) {
    return dispatchers_.front().queue().timed(
        moving("ncclAllGather", static_cast<double>(size * count())),
        [&] { nccl_->all_gather(buffers, size); });
  }
  wait();
  for (int to = 0; to < count(); ++to) {
    for (int from = 0; from < count(); ++from) {
      if (from != to)
        dispatchers_[to].copy(buffers[to] + from * size, buffers[from] + from * size, size);
    }
  }
  wait();
}

}  // namespace warplight::ops
