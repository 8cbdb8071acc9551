#pragma once

#include <array>

#include "compute/cuda/stream/status.hpp"

namespace warplight::cuda {

/// Copies between ordinary host memory and the GPU through a ring of pinned buffers. The GPU can
/// only reach pinned memory, and the driver's own staging uses one core. Here all cores fill one
/// buffer while another crosses the bus. Memory that is copied again and again is pinned instead.
class Staging {
 public:
  explicit Staging(cudaStream_t stream) : stream_(stream) {}

  /// Pins the buffers, which takes milliseconds, if a copy of `size` bytes will use them.
  void prepare(std::size_t size);

  // These return when the copy has ended.
  void upload(std::byte* to, const std::byte* from, std::size_t size);
  void download(std::byte* to, const std::byte* from, std::size_t size);

 private:
  struct Buffer {
    Owned<void*, cudaFreeHost> memory;
    Event copied;
  };

  cudaStream_t stream_;
  std::array<Buffer, 3> buffers_;
};

}  // namespace warplight::cuda
