#pragma once

#include "compute/core/timing/cost.hpp"
#include "compute/core/value/border.hpp"

struct CUstream_st;

namespace warplight::cuda {

/// A texture object over an image. Multiply a position in pixels by the scales to address it.
struct Texture {
  unsigned long long handle = 0;  ///< A cudaTextureObject_t.
  float scale_x = 1;
  float scale_y = 1;
  float value_scale = 1;  ///< Turns what is read, which is 0..1 for integers, into stored values.
};

enum class TextureFilter : std::uint8_t { point, linear };

/// The row that a launch gets in the timings. With no cost, it takes the step's if it is the
/// step's only kernel.
struct Label {
  const char* name;
  Cost cost = {};
};

/// What code that launches kernels needs from the GPU: a stream, working memory and a stopwatch.
/// This header is light on purpose, since every .cu file reads it.
///
/// Whatever it hands out lasts until the step ends.
class Queue {
 public:
  virtual ~Queue() = default;

  virtual CUstream_st* stream() const = 0;
  virtual int multiprocessors() const = 0;
  virtual int compute_capability() const = 0;
  /// The most shared memory that one block can be given.
  virtual int shared_bytes_limit() const = 0;

  /// Times all that `work` queues as one row. Launches within it get no rows of their own, so it
  /// suits loops and library calls, and it counts the gaps in which the GPU waits for the host.
  template <class Work>
  void timed(const Label& label, const Work& work) {
    begin(label);
    work();
    end();
  }

  /// For work that reads no input, such as making a table. While a graph is being recorded it runs
  /// at once, and the graph keeps its result.
  template <class Work>
  void once(const Work& work) {
    bypass_graph(true);
    work();
    bypass_graph(false);
  }

  /// Uninitialised working memory.
  template <class T>
  T* scratch(std::size_t count) {
    return reinterpret_cast<T*>(scratch_bytes(count * sizeof(T)));
  }
  virtual View scratch_image(DType dtype, int width, int height, int channels) = 0;

  /// A copy on the GPU of a small host array, such as filter weights. Copying it is timed.
  template <class T>
  const T* table(const T* data, std::size_t count) {
    return static_cast<const T*>(table_bytes(data, count * sizeof(T)));
  }

  /// Waits for the work so far, and fetches one value, such as a count.
  template <class T>
  T read(const T* on_device) {
    T value;
    read_bytes(&value, on_device, sizeof(T));
    return value;
  }
  virtual void read_bytes(void* to, const void* from, std::size_t size) = 0;

  // These are not timed by themselves: put them within timed().
  virtual void fill(void* data, std::size_t size, std::byte value) = 0;
  void zero(void* data, std::size_t size) { fill(data, size, std::byte{0}); }
  /// Also from one GPU to another.
  virtual void copy(void* to, const void* from, std::size_t size) = 0;

  /// A texture that reads an image of 1, 2 or 4 channels in place; see also texture.cuh.
  virtual Texture texture(const ConstView& image, TextureFilter filter, Border border) = 0;

  /// Waits for the work so far, and throws Cancelled if the user has asked to stop. Call it
  /// between the launches of work that can take a second, which a display's watchdog would kill.
  virtual void checkpoint() = 0;

  /// Loads a kernel, which CUDA otherwise does during its first, timed launch, and allows it
  /// `shared_bytes` of dynamic shared memory.
  virtual void load(const void* kernel, int shared_bytes) = 0;

  /// Throws if the last launch was refused.
  virtual void check_launch(const char* name) = 0;

 protected:
  virtual void begin(const Label& label) = 0;
  virtual void end() = 0;
  virtual void bypass_graph(bool bypasses) = 0;
  virtual std::byte* scratch_bytes(std::size_t size) = 0;
  virtual const void* table_bytes(const void* data, std::size_t size) = 0;
};

/// Whether an image is small enough for the texture hardware, once padded to four channels.
constexpr bool fits_texture(int width, int height) { return width <= 131'000 && height <= 65'000; }

}  // namespace warplight::cuda
