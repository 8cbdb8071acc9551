#pragma once

// What passes between Warplight and the child process that runs a user's code. Both are the same
// executable, so plain structs cross as they are.

#include <array>
#include <string>
#include <vector>

#include "compute/core/value/border.hpp"

namespace warplight::user {

inline constexpr int kMostValues = 32;
inline constexpr int kMostArguments = 5;

/// The child's first argument, and the descriptors that it starts with. Its output is the console.
inline constexpr const char* kChildFlag = "--run-user-code";
inline constexpr int kSocket = 3;
inline constexpr int kSharedMemory = 4;

/// One array within the exchange buffer.
struct Placement {
  std::size_t offset = 0;
  std::ptrdiff_t pitch = 0;
  DType dtype = DType::f32;
  int width = 0;
  int height = 0;
  int channels = 1;
  int step = 1;  ///< Four for three channels that a texture reads.
  float scale = 1;
  int depth = 0;  ///< Set if it is read as a volume. The height is that of all its planes together.

  std::size_t end() const { return offset + pitch * height; }
  View view_in(std::byte* buffer) const {
    return {buffer + offset, dtype, width, height, step, pitch};
  }
};

/// The same as the user's code sees it: WarplightPlane in templates/support/prelude.cuh.
struct Plane {
  std::byte* bytes = nullptr;
  std::int64_t pitch = 0;
  unsigned long long handle = 0;
  int width = 0;
  int height = 0;
  int channels = 0;
  int step = 0;
  int border = 0;
  float scale = 1;
  int depth = 0;
  std::array<float, 3> texture_scales = {1, 1, 1};
};

using IpcHandle = std::array<char, 64>;

/// A run takes an order for each stage, so that the time limit holds nothing but the user's code.
struct Order {
  enum class Stage : std::uint8_t { compile, check, run };

  Stage stage = Stage::compile;
  bool fast_math = false;
  bool checks_addresses = false;  ///< On a GPU, whether there is a `check` stage.
  bool uses_textures = false;
  Border border = Border::clamp;
  std::array<Placement, 3> slots;
  std::size_t buffer_size = 0;
  bool by_ipc = false;  ///< The buffer is on the GPU, and not in the shared memory.
  IpcHandle ipc_handle = {};

  std::array<unsigned, 2> grid = {};
  std::array<unsigned, 2> block = {};
  int dynamic_shared_bytes = 0;
  std::array<int, kMostArguments> arguments = {};  ///< The kernel's, as slots.
  int argument_count = 0;
  std::array<double, kMostValues> values = {};
  std::array<bool, kMostValues> is_integer = {};

  enum Text : std::uint8_t { kSource, kKernel, kFirstVariable };

  Plane plane(int slot, std::byte* buffer) const {
    const Placement& at = slots.at(slot);
    return {buffer + at.offset,
            at.pitch,
            0,
            at.width,
            at.height / greater(at.depth, 1),
            at.channels,
            at.step,
            static_cast<int>(border),
            at.scale,
            at.depth};
  }
};

struct Answer {
  enum class Status : std::uint8_t {
    done,
    has_errors,  ///< The message is the compiler's log.
    refused,     ///< The child is as good as before.
    lacks_ipc,
    faulted,  ///< The child must be replaced.
  };
  enum Text : std::uint8_t { kMessage, kPtx, kMachineCode, kTextCount };

  Status status = Status::done;
  int registers = 0;
  int shared_bytes = 0;
  int local_bytes = 0;
  double occupancy = 0;
  double occupancy_by_registers = 0;  ///< The most that they allow, whatever the block.
  double ms = 0;
  double texture_ms = 0;  ///< Of copying volumes into 3-D textures.
  double upload_ms = 0;   ///< Without IPC, the child's own copies.
  double download_ms = 0;
};

template <class Head>
struct Message {
  Head head;
  std::vector<std::string> texts;
};

/// These return false if the other side has gone.
bool send_bytes(int socket, const void* head, std::size_t size,
                const std::vector<std::string>& texts);
bool receive_bytes(int socket, void* head, std::size_t size, std::vector<std::string>& texts);

template <class Head>
bool send(int socket, const Message<Head>& message) {
  return send_bytes(socket, &message.head, sizeof(Head), message.texts);
}

template <class Head>
bool receive(int socket, Message<Head>& message) {
  return receive_bytes(socket, &message.head, sizeof(Head), message.texts);
}

}  // namespace warplight::user
