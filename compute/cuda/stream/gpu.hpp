#pragma once

#include <deque>
#include <map>
#include <typeindex>

#include "compute/cuda/machine/devices.hpp"
#include "compute/cuda/stream/launch_clock.hpp"
#include "compute/cuda/stream/pool.hpp"
#include "compute/cuda/stream/staging.hpp"

namespace warplight::cuda {

/// One stream on one GPU: a Device to the engine, and a Queue to the kernels' launchers.
class Gpu final : public Device, public Queue {
 public:
  using Retained = std::vector<std::shared_ptr<const void>>;

  /// What a graph needs for as long as it may be launched.
  struct Recording {
    cudaStream_t stream = nullptr;
    std::vector<Memory> memory;
    Retained objects;
    bool needs_host = false;
    bool is_bypassed = false;
  };

  Gpu(const DeviceInfo& info, Priority priority);
  /// On a stream that it does not own. It times nothing.
  Gpu(const DeviceInfo& info, cudaStream_t borrowed);
  ~Gpu() override;

  /// The Gpu behind a queue, for code that calls NVIDIA's libraries.
  static Gpu& of(Queue& queue) {
    auto& gpu = static_cast<Gpu&>(queue);
    gpu.require_host();
    return gpu;
  }

  /// This stream's one object of type T, such as a library handle, made as T(*this) on first use.
  /// Ask for it before timed(), as the first time can take a second.
  template <class T>
  T& attachment() {
    std::shared_ptr<void>& slot = attachments_[typeid(T)];
    if (!slot) slot = std::make_shared<T>(*this);
    return *static_cast<T*>(slot.get());
  }

  void retain(std::shared_ptr<const void> object) override {
    (recording_ ? recording_->objects : retained_).push_back(std::move(object));
  }

  void set_scratch_allocator(Allocator allocator) override {
    scratch_allocator_ = std::move(allocator);
  }

  void make_current() const;

  std::unique_ptr<Device> another_stream() const override;
  Memory allocate(std::size_t size) override;
  void allow_spilling(bool allowed) override;
  bool take_spills() override { return pool_.take_spills(); }
  void upload(std::byte* to, const std::byte* from, std::size_t size) override;
  void download(std::byte* to, const std::byte* from, std::size_t size) override;
  std::unique_ptr<VideoDecoder> open_video_decoder(VideoCodec codec,
                                                   const CodedPicture& picture) const override;
  std::optional<Storage> decode_jpeg(std::string_view file, const CodedPicture& picture) override;
  std::optional<std::string> encode_jpeg(const ConstView& image, int quality) override;
  Lap end_lap() override;
  double finish() override;
  void carry_on() override;
  void abandon() noexcept override;
  void untimed(const std::function<void()>& work) override { clock_.untimed(work); }
  std::unique_ptr<Graph> record(const std::function<void()>& work) override;
  void flush_cache() override;

  CUstream_st* stream() const override {
    return recording_ && !recording_->is_bypassed ? recording_->stream : stream_;
  }
  int multiprocessors() const override { return info().multiprocessors; }
  int compute_capability() const override { return info().compute_capability; }
  int shared_bytes_limit() const override { return info().shared_bytes; }
  View scratch_image(DType dtype, int width, int height, int channels) override;
  void read_bytes(void* to, const void* from, std::size_t size) override;
  void fill(void* data, std::size_t size, std::byte value) override;
  void copy(void* to, const void* from, std::size_t size) override;
  Texture texture(const ConstView& image, TextureFilter filter, Border border) override;
  void checkpoint() override;
  void load(const void* kernel, int shared_bytes) override;
  void check_launch(const char* name) override;

 private:
  struct LoadedKernel {
    int allowed_shared_bytes = 0;
    std::string symbol;
  };

  Gpu(const DeviceInfo& info, Stream own, cudaStream_t borrowed);

  /// Spoils a recording, if there is one, and throws.
  void require_host();
  void prepare_transfer(std::size_t size) override;
  void begin(const Label& label) override { clock_.begin(label); }
  void end() override { clock_.end(); }
  void bypass_graph(bool bypasses) override {
    if (recording_) recording_->is_bypassed = bypasses;
  }
  std::byte* scratch_bytes(std::size_t size) override;
  const void* table_bytes(const void* data, std::size_t size) override;

  Stream own_stream_;
  cudaStream_t stream_;
  DevicePool pool_;
  Staging staging_;
  LaunchClock clock_;
  Allocator scratch_allocator_;
  std::map<const void*, LoadedKernel> loaded_kernels_;
  const LoadedKernel* last_loaded_ = nullptr;
  std::map<std::type_index, std::shared_ptr<void>> attachments_;
  Retained retained_;
  /// What was retained for work that nobody waits for, with the event after that work.
  std::deque<std::pair<Event, Retained>> lingering_;
  std::vector<Memory> scratch_;
  Memory flush_area_;
  std::optional<Recording> recording_;
};

cudaChannelFormatDesc channel_format_of(const ConstView& image);
cudaTextureDesc sampling_of(DType dtype, TextureFilter filter, Border border);

}  // namespace warplight::cuda
