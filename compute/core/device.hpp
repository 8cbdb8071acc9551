#pragma once

#include <span>
#include <stop_token>
#include <utility>

#include "compute/core/timing/pending_rows.hpp"
#include "compute/core/value/value.hpp"

namespace warplight {

class VideoDecoder;
enum class VideoCodec : std::uint8_t;
struct CodedPicture;

struct DeviceInfo {
  int ordinal = 0;
  std::string name;
  int compute_capability = 0;  ///< 86 for 8.6.
  int multiprocessors = 0;
  std::size_t memory_bytes = 0;
  std::size_t l2_bytes = 0;
  // Nominal peaks, from the clocks and unit counts that the driver reports, without tensor cores.
  double peak_gigabytes_per_second = 0;
  double peak_f32_gigaflops = 0;
  double peak_f64_gigaflops = 0;
  int shared_bytes = 0;  ///< The most shared memory that one block can be given.
  bool has_tensor_cores = false;
  int partners = 0;  ///< How many other GPUs work with it: see Device::partners.

  /// How near a kernel came to the memory or the arithmetic peak, whichever is nearer: 1 is at it.
  double share_of_peak(const Timing& timing) const;
};

/// Kernels that were recorded once, and that all start with one call: a CUDA graph. It holds the
/// memory that was allocated for them, and reads its inputs where they then lay.
class Graph {
 public:
  virtual ~Graph() = default;
  /// Queues it on the Device that recorded it, as one row of the timings.
  virtual void launch() = 0;
};

/// One stream of work on one GPU, with its own memory pool. One thread uses it at a time.
///
/// Memory that is released goes straight back to the pool of the Device that allocated it. That
/// is safe within one stream. So a value passes to another Device only after finish(), and the
/// receiver holds its storage until its own finish().
class Device {
 public:
  explicit Device(DeviceInfo info) : info_(std::move(info)) {}
  virtual ~Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  const DeviceInfo& info() const { return info_; }
  Location location() const { return Location{info().ordinal}; }

  /// The other GPUs of `--device gpu:0,1`. Values live on this one, and operations that can split
  /// their work send parts of it to those.
  std::span<const std::unique_ptr<Device>> partners() const { return partners_; }
  void add_partner(std::unique_ptr<Device> partner) {
    partners_.push_back(std::move(partner));
    ++info_.partners;
  }

  /// One more on the same GPU, whose copies and kernels overlap with this one's.
  virtual std::unique_ptr<Device> another_stream() const = 0;

  /// Throws OutOfDeviceMemory.
  virtual Memory allocate(std::size_t size) = 0;
  Allocator allocator() {
    return [this](std::size_t size) { return allocate(size); };
  }

  /// Keeps `object` until the GPU has finished the work so far and all that is queued before the
  /// next finish().
  virtual void retain(std::shared_ptr<const void> /*object*/) {}  // NOLINT(performance-*)

  /// While this is on, a block that the GPU has no room for spills: it lies in pinned host memory,
  /// which kernels reach over the bus. A GPU whose watchdog might end such slow kernels ignores it.
  virtual void allow_spilling(bool /*allowed*/) {}
  /// Whether a block has spilled since this was last called.
  virtual bool take_spills() { return false; }

  /// Replaces the source of kernels' working memory, so that `check` can put guard bands around
  /// it. Null restores the pool.
  virtual void set_scratch_allocator(Allocator allocator) = 0;

  // Copies wait for the work before them, and have ended when they return.
  virtual void upload(std::byte* to, const std::byte* from, std::size_t size) = 0;
  virtual void download(std::byte* to, const std::byte* from, std::size_t size) = 0;

  /// A copy of host data on this GPU, or of GPU data on the host. The copy is timed.
  Storage transfer(const ConstStorage& source);

  // The GPU's own codecs. Each gives nothing for what it cannot take, which is then the CPU's.
  virtual std::unique_ptr<VideoDecoder> open_video_decoder(VideoCodec codec,
                                                           const CodedPicture& picture) const;
  /// A baseline JPEG of three components, as upright RGB. It has been made when this returns.
  virtual std::optional<Storage> decode_jpeg(std::string_view /*file*/,
                                             const CodedPicture& /*picture*/) {
    return std::nullopt;
  }
  /// A baseline JPEG with full-resolution colour, from u8 RGB on this GPU.
  virtual std::optional<std::string> encode_jpeg(const ConstView& /*image*/, int /*quality*/) {
    return std::nullopt;
  }

  /// The timings of the transfers since this was last called.
  std::vector<Timing> take_transfers() { return std::exchange(transfers_, {}); }

  /// Ends a lap without waiting for it, and takes back the kernels' working memory. It has a row
  /// for each launch since the last lap, though of many hundreds some may come summed by name.
  virtual Lap end_lap() = 0;

  /// Waits for the work so far, which fills in its laps. Returns the milliseconds from the start of
  /// its first kernel to the end of its last.
  virtual double finish() = 0;

  /// Lets the work so far go on unwatched. Only later work on this stream may use its results.
  virtual void carry_on() { finish(); }

  /// As finish, after a failure. The lap that had not ended is forgotten.
  virtual void abandon() noexcept = 0;

  /// Leaves the kernels that `work` launches out of the timings.
  virtual void untimed(const std::function<void()>& work) = 0;

  /// Keeps what `work` queues, of which nothing runs yet. Null if it needs the host in between,
  /// as for a copy, a count or a library's handle; such a call then throws Error within `work`.
  virtual std::unique_ptr<Graph> record(const std::function<void()>& /*work*/) { return nullptr; }

  /// Evicts earlier data from the L2 cache, so that the next kernel is timed from memory.
  virtual void flush_cache() = 0;

  /// Long work checks this between launches, and throws Cancelled.
  void set_stop_token(std::stop_token stop) { stop_ = std::move(stop); }

 protected:
  /// Prepares for a transfer of `size` bytes, so that its time holds nothing but the copy.
  virtual void prepare_transfer(std::size_t size) = 0;
  const std::stop_token& stop_token() const { return stop_; }

 private:
  DeviceInfo info_;
  std::vector<std::unique_ptr<Device>> partners_;
  std::vector<Timing> transfers_;
  std::stop_token stop_;
};

/// The bytes that Device::transfer has moved so far, in both directions and on all devices.
std::uint64_t transferred_bytes();

}  // namespace warplight
