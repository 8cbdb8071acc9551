#include <bit>

#include <cuda.h>

#include "compute/core/error.hpp"
#include "compute/core/posix.hpp"
#include "compute/cuda/kernel/volume_texture.hpp"
#include "compute/cuda/libraries/library.hpp"
#include "compute/cuda/libraries/nvrtc.hpp"
#include "compute/cuda/stream/gpu.hpp"
#include "compute/user/address_checks.hpp"
#include "compute/user/child/backend.hpp"
#include "compute/user/child/recent.hpp"

namespace warplight::user {
namespace {

/// The runtime cannot load a module before CUDA 12.8, so the driver does.
struct Driver {
  cuda::Library library{"the NVIDIA driver", "cuda", 1};
  WARPLIGHT_IMPORT(load, cuModuleLoadDataEx);
  WARPLIGHT_IMPORT(unload, cuModuleUnload);
  WARPLIGHT_IMPORT(find_function, cuModuleGetFunction);
  WARPLIGHT_IMPORT(find_variable, cuModuleGetGlobal);
  WARPLIGHT_IMPORT(attribute, cuFuncGetAttribute);
  WARPLIGHT_IMPORT(set_attribute, cuFuncSetAttribute);
  WARPLIGHT_IMPORT(blocks_at_once, cuOccupancyMaxActiveBlocksPerMultiprocessor);
  WARPLIGHT_IMPORT(write, cuMemcpyHtoDAsync);
  WARPLIGHT_IMPORT(launch, cuLaunchKernel);
};

// The driver and the runtime number their errors alike.
void check(CUresult status, std::string_view doing) {
  cuda::check(static_cast<cudaError_t>(status), doing);
}

struct Kernel {
  std::shared_ptr<CUmod_st> module;
  CUfunction function = nullptr;
};

struct Module {
  Kernel plain;
  Kernel checked;
  cuda::Compilation compilation;
};

class GpuBackend final : public Backend {
 public:
  explicit GpuBackend(int ordinal)
      : device_(cuda::open_gpu(ordinal)), queue_(cuda::queue_of(*device_)) {
    cuda::check(
        cudaDeviceGetAttribute(&threads_at_once_, cudaDevAttrMaxThreadsPerMultiProcessor, ordinal),
        "asking about the GPU");
    int major = 0;
    cuda::check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, ordinal),
                "asking about the GPU");
    // Under WARPLIGHT_GPU_LIKE, the card is not what it says.
    target_.is_the_card = target_.is_the_card && major == target_.capability / 10;
  }

  Message<Answer> compile(const Message<Order>& order) override {
    if (!modules_.recall(order)) {
      Module module{.compilation = cuda::compile(order.texts.at(Order::kSource),
                                                 order.texts.at(Order::kKernel), target_,
                                                 order.head.fast_math)};
      if (module.compilation.machine_code.empty())
        return {{.status = Answer::Status::has_errors}, {module.compilation.log}};
      cuda::Compilation& compiled = module.compilation;
      module.plain = load(compiled.machine_code, compiled.symbol);
      if (order.head.checks_addresses) {
        const std::string checked = with_address_checks(compiled.ptx);
        module.checked =
            load(target_.is_the_card ? cuda::assemble(checked, target_.capability) : checked,
                 compiled.symbol, true);
      }
      compiled.ptx = without_line_information(compiled.ptx);
      modules_.keep(order, std::move(module));
    }
    if (!reach_buffer(order.head)) return {{.status = Answer::Status::lacks_ipc}};
    const Module& module = modules_.newest();
    return {resources_of(module.plain.function, order.head),
            {module.compilation.log, module.compilation.ptx,
             target_.is_the_card ? module.compilation.machine_code : ""}};
  }

  Answer run(const Message<Order>& order) override {
    const Order& head = order.head;
    const std::size_t result = head.slots[2].offset;
    std::byte* shared = head.by_ipc ? nullptr : shared_.map(kSharedMemory, head.buffer_size);
    Answer answer;
    if (!head.by_ipc) {
      const Stopwatch watch;
      device_->upload(buffer_.get(), shared, head.slots[2].end());
      answer.upload_ms = watch.elapsed_ms();
    }
    const bool is_check = head.stage == Order::Stage::check;
    const Kernel& kernel = is_check ? modules_.newest().checked : modules_.newest().plain;
    set_variables(kernel, order);
    if (is_check) set_extents(kernel, head);
    launch(kernel, head, answer);
    if (read<int>(kernel, "warplight_has_failed") != 0) throw Error("an assert failed");
    if (is_check) {
      const auto violation = read<Violation>(kernel, kViolationVariable);
      if (violation.code != 0) throw Error("{}", to_text(violation));
      queue_.zero(buffer_.get() + result, head.slots[2].end() - result);
      return answer;
    }
    if (!head.by_ipc) {
      const Stopwatch watch;
      device_->download(shared + result, buffer_.get() + result, head.slots[2].end() - result);
      answer.download_ms = watch.elapsed_ms();
    }
    return answer;
  }

 private:
  /// PTX that is `for_any_block` gets few enough registers for the largest.
  Kernel load(const std::string& machine_code, const std::string& symbol,
              bool for_any_block = false) const {
    constexpr const char* kDoing = "loading the kernel";
    CUmodule loaded = nullptr;
    CUjit_option limit = CU_JIT_MAX_REGISTERS;
    auto* registers = std::bit_cast<void*>(std::uintptr_t{64});
    check(driver_.load(&loaded, machine_code.data(), for_any_block ? 1 : 0, &limit, &registers),
          kDoing);
    Kernel kernel{{loaded, driver_.unload}};
    check(driver_.find_function(&kernel.function, loaded, symbol.c_str()), kDoing);
    check(
        driver_.set_attribute(kernel.function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                              queue_.shared_bytes_limit() -
                                  attribute(kernel.function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)),
        kDoing);
    return kernel;
  }

  int attribute(CUfunction function, CUfunction_attribute which) const {
    int value = 0;
    check(driver_.attribute(&value, which, function), "asking about the kernel");
    return value;
  }

  bool reach_buffer(const Order& order) {
    const auto wanted = std::tuple(order.by_ipc, order.ipc_handle, order.buffer_size);
    if (buffer_ && reached_ == wanted) return true;
    buffer_.reset();
    void* data = nullptr;
    if (!order.by_ipc) {
      const Memory memory = device_->allocate(order.buffer_size);
      buffer_ = {memory, memory->data};
    } else if (cudaIpcOpenMemHandle(&data, std::bit_cast<cudaIpcMemHandle_t>(order.ipc_handle),
                                    cudaIpcMemLazyEnablePeerAccess) == cudaSuccess) {
      buffer_.reset(static_cast<std::byte*>(data), cudaIpcCloseMemHandle);
    }
    static_cast<void>(cudaGetLastError());
    reached_ = wanted;
    return buffer_ != nullptr;
  }

  Answer resources_of(CUfunction function, const Order& order) const {
    const auto threads = static_cast<int>(order.block[0] * order.block[1]);
    const int most = attribute(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    if (threads > most)
      throw UsageError("a block of {} threads is too large: this kernel can have {} at most",
                       threads, most);
    const int shared_bytes =
        attribute(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + order.dynamic_shared_bytes;
    if (shared_bytes > queue_.shared_bytes_limit())
      throw UsageError(
          "it asks for {} bytes of shared memory, and this GPU gives a block {} at most",
          shared_bytes, queue_.shared_bytes_limit());
    int blocks = 0;
    check(driver_.blocks_at_once(&blocks, function, threads, order.dynamic_shared_bytes),
          "asking about the kernel");
    // Each of four schedulers has 16,384 registers, and gives a warp 256 at a time.
    const int registers = attribute(function, CU_FUNC_ATTRIBUTE_NUM_REGS);
    const int warps = 16'384 / round_up(32 * registers, 256) * 4;
    return {.registers = registers,
            .shared_bytes = shared_bytes,
            .local_bytes = attribute(function, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
            .occupancy = 1.0 * blocks * round_up(threads, 32) / threads_at_once_,
            .occupancy_by_registers = std::min(32.0 * warps / threads_at_once_, 1.0)};
  }

  /// 0 if the compiler has dropped the variable, as it may when nothing uses it.
  CUdeviceptr address_of(const Kernel& kernel, const std::string& symbol) const {
    CUdeviceptr address = 0;
    const CUresult status =
        driver_.find_variable(&address, nullptr, kernel.module.get(), symbol.c_str());
    return status == CUDA_SUCCESS ? address : 0;
  }

  template <class T>
  void write(const Kernel& kernel, const std::string& symbol, const T& value) const {
    if (const CUdeviceptr address = address_of(kernel, symbol))
      check(driver_.write(address, &value, sizeof value, queue_.stream()), "setting a variable");
  }

  template <class T>
  T read(const Kernel& kernel, const std::string& symbol) const {
    const CUdeviceptr address = address_of(kernel, symbol);
    return address != 0 ? queue_.read(std::bit_cast<const T*>(address)) : T{};
  }

  void set_variables(const Kernel& kernel, const Message<Order>& order) const {
    for (std::size_t i = 0; i + Order::kFirstVariable < order.texts.size(); ++i) {
      const std::string& name = order.texts[i + Order::kFirstVariable];
      const double value = order.head.values.at(i);
      write(kernel, fmt::format("_ZN4user{}{}E", name.size(), name),
            order.head.is_integer.at(i) ? static_cast<int>(value)
                                        : std::bit_cast<int>(static_cast<float>(value)));
    }
  }

  void set_extents(const Kernel& kernel, const Order& order) const {
    std::array<Extent, 3> extents;
    std::ranges::transform(order.slots, extents.begin(), [&](const Placement& slot) {
      return Extent{std::bit_cast<std::uint64_t>(buffer_.get() + slot.offset),
                    slot.end() - slot.offset};
    });
    write(kernel, kExtentsVariable, extents);
  }

  void launch(const Kernel& kernel, const Order& order, Answer& answer) {
    std::array<Plane, 3> planes;
    std::vector<std::shared_ptr<const cuda::VolumeTexture>> volumes;
    for (int slot = 0; slot < 3; ++slot) {
      Plane& plane = planes.at(slot) = order.plane(slot, buffer_.get());
      if (!order.uses_textures || slot == 2 || plane.width == 0) continue;
      if (plane.depth > 0) {
        const cuda::VolumeTexture& volume = *volumes.emplace_back(cuda::volume_texture_of(
            queue_, Volume{order.slots.at(slot).view_in(buffer_.get()), plane.depth},
            cuda::TextureFilter::linear, order.border));
        plane.handle = volume.handle;
        std::ranges::copy(volume.scales, plane.texture_scales.begin());
        continue;
      }
      const cuda::Texture texture = queue_.texture(order.slots.at(slot).view_in(buffer_.get()),
                                                   cuda::TextureFilter::linear, order.border);
      plane.handle = texture.handle;
      plane.texture_scales = {texture.scale_x, texture.scale_y, 1};
    }
    if (!volumes.empty()) answer.texture_ms = device_->finish();
    std::array<void*, kMostArguments> arguments{};
    for (int i = 0; i < order.argument_count; ++i)
      arguments.at(i) = &planes.at(order.arguments.at(i));
    constexpr const char* kName = "the kernel stopped";
    queue_.timed({kName}, [&] {
      check(driver_.launch(kernel.function, order.grid[0], order.grid[1], 1, order.block[0],
                           order.block[1], 1, order.dynamic_shared_bytes, queue_.stream(),
                           arguments.data(), nullptr),
            "launching the kernel");
    });
    answer.ms = device_->finish();
  }

  Driver driver_;
  std::unique_ptr<Device> device_;
  cuda::Queue& queue_;
  cuda::Target target_ = cuda::target_for(queue_.compute_capability());
  int threads_at_once_ = 0;
  RecentModules<Module> modules_;
  std::shared_ptr<std::byte> buffer_;
  std::tuple<bool, IpcHandle, std::size_t> reached_;
  Mapping shared_;
};

}  // namespace

std::unique_ptr<Backend> gpu_backend(int ordinal) { return std::make_unique<GpuBackend>(ordinal); }

}  // namespace warplight::user
