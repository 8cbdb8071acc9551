#pragma once

#include "compute/cuda/stream/foreign.hpp"
#include "compute/engine/execute/replay.hpp"

namespace warplight::api {

/// The host, or the caller's stream on a GPU, for the length of one call. Calls on one stream take
/// turns to queue their work, and share a pool of memory, which the stream's order makes safe.
class Workplace {
 public:
  Workplace(Location location, CUstream_st* stream);
  ~Workplace();
  Workplace(const Workplace&) = delete;
  Workplace& operator=(const Workplace&) = delete;

  /// Null on the host.
  Device* gpu() const;

  /// A value's data at `location`, which is the host or this GPU.
  ConstStorage fetch(const Value& value, Location location) const {
    return value.fetch(location, gpu());
  }
  void finish() const;
  /// On a GPU only.
  engine::Replays& replays() const;

  /// Gives back the GPU memory that is kept for later calls.
  static void release_memory();

 private:
  struct Stream;
  struct Streams;

  static Streams& streams();
  static std::shared_ptr<Stream> stream_for(int ordinal, CUstream_st* stream);

  std::optional<cuda::Visit> visit_;
  std::shared_ptr<Stream> stream_;
  std::unique_lock<std::mutex> turn_;
};

/// Reads "cpu", "gpu", "gpu:N" or "auto". Throws Error.
Location location_named(std::string_view device);
std::string name_of(Location location);

}  // namespace warplight::api
