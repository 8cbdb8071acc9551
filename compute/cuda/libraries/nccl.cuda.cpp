#include "compute/cuda/libraries/nccl.hpp"

#include "compute/core/error.hpp"
#include "compute/cuda/libraries/library.hpp"
#include "compute/cuda/stream/gpu.hpp"

namespace warplight::cuda {
namespace {

// NCCL is no part of the toolkit, so its header may be missing. This much of its interface has been
// the same in every release of version 2.
constexpr int kMajor = 2;
using Communicator = void*;
using Status = int;
constexpr int kBytes = 0;
constexpr int kInt64 = 4;
constexpr int kSum = 0;

class Nccl final : public Collectives {
 public:
  explicit Nccl(std::span<Device* const> gpus) : communicators_(gpus.size()) {
    std::vector<int> ordinals;
    for (Device* gpu : gpus) {
      ordinals.push_back(gpu->info().ordinal);
      streams_.push_back(queue_of(*gpu).stream());
    }
    call("ncclCommInitAll", communicators_.data(), static_cast<int>(gpus.size()), ordinals.data());
  }

  ~Nccl() override {
    for (Communicator communicator : communicators_) destroy_(communicator);
  }
  Nccl(const Nccl&) = delete;
  Nccl& operator=(const Nccl&) = delete;

  void broadcast(std::span<std::byte* const> buffers, std::size_t bytes) override {
    together([&](std::size_t rank) {
      call("ncclBroadcast", buffers[rank], buffers[rank], bytes, kBytes, 0, communicators_[rank],
           streams_[rank]);
    });
  }

  void all_reduce(std::span<std::byte* const> buffers, std::size_t count) override {
    together([&](std::size_t rank) {
      call("ncclAllReduce", buffers[rank], buffers[rank], count, kInt64, kSum, communicators_[rank],
           streams_[rank]);
    });
  }

  void all_gather(std::span<std::byte* const> buffers, std::size_t bytes) override {
    together([&](std::size_t rank) {
      call("ncclAllGather", buffers[rank] + rank * bytes, buffers[rank], bytes, kBytes,
           communicators_[rank], streams_[rank]);
    });
  }

 private:
  template <class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    const Status status = library_.find<Status(Arguments...)>(name)(arguments...);
    if (status == 0) return;
    throw Error("{} failed: {}; NCCL_DEBUG=WARN shows more, and --device gpu:N uses one GPU", name,
                library_.find<const char*(Status)>("ncclGetErrorString")(status));
  }

  /// One thread speaks for every rank. Outside a group, the first call would wait for the others.
  template <class Speak>
  void together(const Speak& speak) const {
    call("ncclGroupStart");
    try {
      for (std::size_t rank = 0; rank < communicators_.size(); ++rank) speak(rank);
    } catch (const Error&) {
      library_.find<Status()>("ncclGroupEnd")();
      throw;
    }
    call("ncclGroupEnd");
  }

  Library library_{"NCCL", "nccl", kMajor};
  Status (*destroy_)(Communicator) = library_.find<Status(Communicator)>("ncclCommDestroy");
  std::vector<Communicator> communicators_;
  std::vector<CUstream_st*> streams_;
};

struct Teams {
  explicit Teams(Gpu& /*first*/) {}
  std::map<std::vector<Device*>, std::unique_ptr<Nccl>> by_members;
};

}  // namespace

bool has_nccl() {
  static const bool exists = Library::exists("nccl", kMajor);
  return exists;
}

Collectives& nccl_over(std::span<Device* const> gpus) {
  std::unique_ptr<Nccl>& team =
      Gpu::of(queue_of(*gpus.front())).attachment<Teams>().by_members[{gpus.begin(), gpus.end()}];
  if (!team) team = std::make_unique<Nccl>(gpus);
  return *team;
}

}  // namespace warplight::cuda
