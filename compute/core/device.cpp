#include "compute/core/device.hpp"

#include <algorithm>
#include <atomic>

#include "compute/core/codecs.hpp"

namespace warplight {
namespace {

std::atomic<std::uint64_t> total_transferred = 0;

}  // namespace

double DeviceInfo::share_of_peak(const Timing& timing) const {
  const double flops_peak =
      timing.cost.arithmetic == DType::f64 ? peak_f64_gigaflops : peak_f32_gigaflops;
  if (timing.activity != Activity::kernel || peak_gigabytes_per_second <= 0 || flops_peak <= 0) {
    return 0;
  }
  return std::max(timing.gigabytes_per_second() / peak_gigabytes_per_second,
                  timing.gigaflops() / flops_peak);
}

std::unique_ptr<VideoDecoder> Device::open_video_decoder(VideoCodec /*codec*/,
                                                         const CodedPicture& /*picture*/) const {
  return nullptr;
}

Storage Device::transfer(const ConstStorage& source) {
  const bool up = source.location() == Location::host;
  Storage copy = Storage::allocate(source.shape(), up ? allocator() : allocate_host);
  std::size_t bytes = 0;
  for (const Memory& array : copy.arrays) bytes += array->size;
  prepare_transfer(bytes);

  const Stopwatch watch;
  for (std::size_t i = 0; i < copy.arrays.size(); ++i) {
    const Block& to = *copy.arrays[i];
    if (up) {
      upload(to.data, source.arrays()[i]->data, to.size);
    } else {
      download(to.data, source.arrays()[i]->data, to.size);
    }
  }
  transfers_.push_back({up ? "upload" : "download",
                        Activity::transfer,
                        watch.elapsed_ms(),
                        {.bytes = static_cast<double>(bytes)}});
  total_transferred += bytes;
  return copy;
}

std::uint64_t transferred_bytes() { return total_transferred; }

}  // namespace warplight
