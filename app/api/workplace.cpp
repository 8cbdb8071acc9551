#include "app/api/workplace.hpp"

#include <omp.h>
#include <pthread.h>

#include "app/session/device_choice.hpp"
#include "compute/core/error.hpp"

namespace warplight::api {

struct Workplace::Stream {
  Stream(int gpu, std::uint64_t id, CUstream_st* stream)
      : ordinal(gpu), identity(id), device(cuda::borrow_stream(gpu, stream)) {}

  int ordinal;
  std::uint64_t identity;
  std::unique_ptr<Device> device;
  engine::Replays replays;
  std::mutex turn;
};

struct Workplace::Streams {
  std::mutex mutex;
  std::deque<std::shared_ptr<Stream>> known;  ///< The latest first.
};

Workplace::Streams& Workplace::streams() {
  static auto* const all = new Streams;  // Never destroyed, since the driver may be gone by then.
  return *all;
}

std::shared_ptr<Workplace::Stream> Workplace::stream_for(int ordinal, CUstream_st* stream) {
  constexpr std::size_t kMostStreams = 40;  // PyTorch hands out 32 in turn.
  std::deque<std::shared_ptr<Stream>>& known = streams().known;
  const std::uint64_t identity = cuda::identity_of(stream);
  std::shared_ptr<Stream> oldest;  // It waits for the GPU as it goes, and so outlasts the lock.
  const std::scoped_lock lock(streams().mutex);
  const auto found = std::ranges::find_if(
      known, [&](const auto& one) { return one->ordinal == ordinal && one->identity == identity; });
  if (found != known.end()) {
    std::rotate(known.begin(), found, found + 1);
    return known.front();
  }
  known.push_front(std::make_shared<Stream>(ordinal, identity, stream));
  if (known.size() > kMostStreams) {
    oldest = known.back();
    known.pop_back();
  }
  return known.front();
}

Workplace::Workplace(Location location, CUstream_st* stream) {
  // A child of fork has none of OpenMP's threads, and would wait for them for ever.
  [[maybe_unused]] static const int registered =
      pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
  if (location == Location::host) return;
  visit_.emplace(static_cast<int>(location));
  stream_ = stream_for(static_cast<int>(location), stream);
  turn_ = std::unique_lock(stream_->turn);
}

Workplace::~Workplace() {
  if (!stream_) return;
  stream_->device->set_stop_token({});
  stream_->device->take_transfers();
}

Device* Workplace::gpu() const { return stream_ ? stream_->device.get() : nullptr; }

void Workplace::finish() const {
  if (stream_) stream_->device->finish();
}

engine::Replays& Workplace::replays() const { return stream_->replays; }

void Workplace::release_memory() {
  std::unique_lock lock(streams().mutex);
  const std::deque<std::shared_ptr<Stream>> known = streams().known;
  lock.unlock();
  for (const auto& stream : known) {
    const std::scoped_lock turn(stream->turn);
    stream->replays.clear();
  }
  cuda::release_idle_memory();
}

Location location_named(std::string_view device) {
  using Mode = session::DeviceChoice::Mode;
  const session::DeviceChoice choice = session::parse_device(device);
  if (choice.mode == Mode::cpu) return Location::host;
  if (choice.ordinals.size() > 1) throw UsageError("a call runs on one GPU, not on {}", device);
  if (!choice.ordinals.empty()) return Location{choice.ordinals.front()};
  const cuda::Inventory& found = cuda::inventory();
  if (!found.gpus.empty()) return Location{found.gpus.front().ordinal};
  if (choice.mode == Mode::gpu) throw Error("no GPU: {}", found.problem);
  return Location::host;
}

std::string name_of(Location location) {
  return location == Location::host ? "cpu" : fmt::format("gpu:{}", static_cast<int>(location));
}

}  // namespace warplight::api
