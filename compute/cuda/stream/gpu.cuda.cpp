#include "compute/cuda/stream/gpu.hpp"

#include <algorithm>

#include "compute/core/error.hpp"
#include "compute/cuda/stream/fault.hpp"
#include "compute/cuda/stream/foreign.hpp"

namespace warplight::cuda {
namespace {

Stream make_stream(int ordinal, Priority priority) {
  constexpr std::string_view kDoing = "starting the GPU";
  check(cudaSetDevice(ordinal), kDoing);
  int lowest = 0;
  int highest = 0;
  check(cudaDeviceGetStreamPriorityRange(&lowest, &highest), kDoing);
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking,
                                     priority == Priority::high ? highest : lowest),
        kDoing);
  return Stream(stream);
}

/// Empty before CUDA 12.3, which cannot tell.
std::string symbol_of([[maybe_unused]] const void* kernel) {
#if CUDART_VERSION >= 12030
  const char* symbol = nullptr;
  if (cudaFuncGetName(&symbol, kernel) == cudaSuccess) return symbol;
  static_cast<void>(cudaGetLastError());
#endif
  return {};
}

const DeviceInfo& usable_gpu(int ordinal) {
  if (!fault().empty())
    throw Error("the GPU has stopped, and works again once Warplight restarts: {}", fault());
  const Inventory& found = inventory();
  if (found.gpus.empty()) throw Error("no GPU: {}", found.problem);
  const auto gpu = std::ranges::find(found.gpus, ordinal, &DeviceInfo::ordinal);
  if (gpu == found.gpus.end()) {
    throw Error("there is no GPU {}; \"warplight devices\" lists the {} here", ordinal,
                found.gpus.size());
  }
  static_cast<void>(memory_budget());  // A bad setting is reported now, not in the middle of work.
  return *gpu;
}

}  // namespace

std::unique_ptr<Device> open_gpu(int ordinal, Priority priority) {
  return std::make_unique<Gpu>(usable_gpu(ordinal), priority);
}

std::unique_ptr<Device> borrow_stream(int ordinal, CUstream_st* stream) {
  return std::make_unique<Gpu>(usable_gpu(ordinal), stream);
}

Queue& queue_of(Device& device) {
  auto& gpu = dynamic_cast<Gpu&>(device);
  gpu.make_current();
  return gpu;
}

Gpu::Gpu(const DeviceInfo& info, Priority priority)
    : Gpu(info, make_stream(info.ordinal, priority), nullptr) {}

Gpu::Gpu(const DeviceInfo& info, cudaStream_t borrowed) : Gpu(info, nullptr, borrowed) {}

Gpu::Gpu(const DeviceInfo& info, Stream own, cudaStream_t borrowed)
    : Device(info),
      own_stream_(std::move(own)),
      stream_(own_stream_ ? own_stream_.get() : borrowed),
      // Idle memory is enough to rerun a large pipeline without asking the driver, yet leaves room
      // for other programs. The owner of a borrowed stream has a pool of its own to fill.
      pool_(info.ordinal,
            std::min(info.memory_bytes / (own_stream_ ? 3 : 16), std::size_t{8} << 30)),
      staging_(stream_),
      clock_(stream_, own_stream_ != nullptr) {}

Gpu::~Gpu() {
  if (own_stream_) {
    abandon();
  } else if (cudaSetDevice(info().ordinal) == cudaSuccess) {
    static_cast<void>(cudaDeviceSynchronize());  // The stream's owner may have destroyed it.
  }
}

std::unique_ptr<Device> Gpu::another_stream() const { return open_gpu(info().ordinal); }

Memory Gpu::allocate(std::size_t size) {
  return recording_ ? recording_->memory.emplace_back(pool_.allocate(size)) : pool_.allocate(size);
}

void Gpu::allow_spilling(bool allowed) {
  int has_watchdog = 1;
  static_cast<void>(
      cudaDeviceGetAttribute(&has_watchdog, cudaDevAttrKernelExecTimeout, info().ordinal));
  pool_.allow_spilling(allowed && has_watchdog == 0);
}

void Gpu::make_current() const { check(cudaSetDevice(info().ordinal), "selecting the GPU"); }

void Gpu::prepare_transfer(std::size_t size) {
  require_host();
  make_current();
  staging_.prepare(size);
  check(cudaStreamSynchronize(stream()), "waiting for the GPU");
}

void Gpu::upload(std::byte* to, const std::byte* from, std::size_t size) {
  require_host();
  make_current();
  staging_.upload(to, from, size);
}

void Gpu::download(std::byte* to, const std::byte* from, std::size_t size) {
  require_host();
  make_current();
  staging_.download(to, from, size);
}

Lap Gpu::end_lap() {
  scratch_.clear();  // Only later work on this stream can get it again.
  return clock_.end_lap();
}

double Gpu::finish() {
  require_host();
  make_current();
  const double ms = clock_.finish();
  scratch_.clear();
  retained_.clear();
  return ms;
}

void Gpu::carry_on() {
  if (recording_) return;
  if (own_stream_) return static_cast<void>(finish());  // Its clock has to be read.
  scratch_.clear();
  while (!lingering_.empty() && cudaEventQuery(lingering_.front().first.get()) == cudaSuccess)
    lingering_.pop_front();
  if (retained_.empty()) return;
  const auto& [after, objects] =
      lingering_.emplace_back(make_event(cudaEventDisableTiming), std::exchange(retained_, {}));
  check(cudaEventRecord(after.get(), stream_), "marking the GPU's work");
}

void Gpu::abandon() noexcept {
  if (recording_) {
    recording_->needs_host = true;
    return scratch_.clear();
  }
  // A fault within one of NVIDIA's libraries is reported in that library's terms, and shows here.
  note_if_fatal(cudaStreamSynchronize(stream()), "waiting for the GPU");
  clock_.abandon();
  static_cast<void>(cudaGetLastError());
  scratch_.clear();
  retained_.clear();
}

void Gpu::flush_cache() {
  // Several passes keep the GPU busy while the host queues what is to be timed.
  constexpr int kPasses = 4;
  make_current();
  if (!flush_area_) flush_area_ = allocate(greater(info().l2_bytes * 5 / 2, std::size_t{32} << 20));
  for (int pass = 0; pass < kPasses; ++pass) zero(flush_area_->data, flush_area_->size);
}

std::byte* Gpu::scratch_bytes(std::size_t size) {
  return scratch_.emplace_back(scratch_allocator_ ? scratch_allocator_(size) : allocate(size))
      ->data;
}

View Gpu::scratch_image(DType dtype, int width, int height, int channels) {
  const Shape shape = Shape::image(dtype, width, height, channels);
  return shape.view_of(scratch_bytes(shape.array_sizes().front()));
}

const void* Gpu::table_bytes(const void* data, std::size_t size) {
  std::byte* copy = scratch_bytes(size);
  if (recording_) {
    // It is filled once, in the order of the real stream, and the graph keeps it.
    check(cudaMemcpyAsync(copy, data, size, cudaMemcpyDefault, stream_), "copying a table");
    return copy;
  }
  // The driver has taken pageable data by the time it returns, so the caller may free it.
  timed({"copy table", {.bytes = static_cast<double>(size)}}, [&] {
    check(cudaMemcpyAsync(copy, data, size, cudaMemcpyDefault, stream()), "copying a table");
  });
  return copy;
}

void Gpu::read_bytes(void* to, const void* from, std::size_t size) {
  download(static_cast<std::byte*>(to), static_cast<const std::byte*>(from), size);
}

void Gpu::fill(void* data, std::size_t size, std::byte value) {
  check(cudaMemsetAsync(data, static_cast<int>(value), size, stream()), "clearing GPU memory");
}

void Gpu::copy(void* to, const void* from, std::size_t size) {
  check(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream()), "copying on the GPU");
}

cudaChannelFormatDesc channel_format_of(const ConstView& image) {
  const auto bits_of = [&](int channel) {
    return channel < image.channels ? size_of(image.dtype) * 8 : 0;
  };
  return {bits_of(0), bits_of(1), bits_of(2), bits_of(3),
          is_integer(image.dtype) ? cudaChannelFormatKindUnsigned : cudaChannelFormatKindFloat};
}

cudaTextureDesc sampling_of(DType dtype, TextureFilter filter, Border border) {
  // The hardware wraps and mirrors only normalised coordinates, and otherwise silently clamps.
  constexpr cudaTextureAddressMode kModes[] = {cudaAddressModeClamp, cudaAddressModeMirror,
                                               cudaAddressModeWrap, cudaAddressModeBorder};
  cudaTextureDesc sampling{};
  std::ranges::fill(sampling.addressMode, kModes[static_cast<int>(border)]);
  sampling.filterMode =
      filter == TextureFilter::linear ? cudaFilterModeLinear : cudaFilterModePoint;
  sampling.readMode = is_integer(dtype) ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  sampling.normalizedCoords = border == Border::mirror || border == Border::wrap ? 1 : 0;
  return sampling;
}

Texture Gpu::texture(const ConstView& image, TextureFilter filter, Border border) {
  cudaResourceDesc resource{.resType = cudaResourceTypePitch2D};
  resource.res.pitch2D = {const_cast<std::byte*>(image.data), channel_format_of(image),
                          static_cast<std::size_t>(image.width),
                          static_cast<std::size_t>(image.height),
                          static_cast<std::size_t>(image.stride)};
  const cudaTextureDesc sampling = sampling_of(image.dtype, filter, border);
  const bool normalised = sampling.normalizedCoords != 0;
  cudaTextureObject_t handle = 0;
  check(cudaCreateTextureObject(&handle, &resource, &sampling, nullptr), "creating a texture");
  retain({nullptr, [handle](const void*) { static_cast<void>(cudaDestroyTextureObject(handle)); }});
  return {handle, normalised ? 1 / static_cast<float>(image.width) : 1,
          normalised ? 1 / static_cast<float>(image.height) : 1, full_scale(image.dtype)};
}

void Gpu::checkpoint() {
  require_host();
  check(cudaStreamSynchronize(stream()), "waiting for the GPU");
  if (stop_token().stop_requested()) throw Cancelled();
}

void Gpu::load(const void* kernel, int shared_bytes) {
  constexpr int kAllowedUnasked = 32 << 10;
  const auto [entry, is_new] = loaded_kernels_.try_emplace(kernel, LoadedKernel{kAllowedUnasked});
  LoadedKernel& known = entry->second;
  last_loaded_ = &known;
  if (!is_new && shared_bytes <= known.allowed_shared_bytes) return;
  cudaFuncAttributes attributes{};
  clock_.paused([&] {
    check(cudaFuncGetAttributes(&attributes, kernel), "loading a kernel");
    known.symbol = symbol_of(kernel);
  });
  const int room = shared_bytes_limit() - static_cast<int>(attributes.sharedSizeBytes);
  if (shared_bytes > room) {
    throw Error("a kernel needs {} bytes of shared memory, and {} has {} for it", shared_bytes,
                info().name, room);
  }
  if (shared_bytes <= known.allowed_shared_bytes) return;
  // The allowance belongs to the kernel, not to this stream, so it only ever goes to the limit:
  // another stream could otherwise lower it between here and the launch.
  known.allowed_shared_bytes = room;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             known.allowed_shared_bytes),
        "giving a kernel its shared memory");
}

void Gpu::check_launch(const char* name) {
  check(cudaGetLastError(), name);
  const LoadedKernel* launched = std::exchange(last_loaded_, nullptr);
  if (launched != nullptr) clock_.add_symbol(launched->symbol);
}

}  // namespace warplight::cuda
