#pragma once

// What a program sends to the window, and where the two meet. A message is of one size, and names
// no file and no step: its data comes beside it, as shared memory of the host or of a GPU.

#include <filesystem>

#include <sys/socket.h>

#include "compute/core/handles.hpp"
#include "compute/core/operation/call.hpp"
#include "compute/cuda/stream/foreign.hpp"

namespace warplight::api {

/// Any bytes are a Message, so its members are plain numbers until layout_of has checked them.
struct Message {
  static constexpr std::uint64_t kMagic = 0x3130'6576'696C'6C77;  // "wllive01"
  static constexpr std::size_t kMostNameBytes = 127;
  static constexpr int kMostNames = 256;
  static constexpr int kMostPoints = 1 << 16;

  std::uint64_t magic = kMagic;
  std::array<char, kMostNameBytes + 1> name{};
  std::array<std::int64_t, 5> sizes{};  ///< By Dimension.
  std::int64_t kind = 0;
  std::int64_t dtype = 0;
  std::int64_t role = 0;
  std::int64_t alpha = 0;
  std::array<double, 3> spacing{};  ///< Along X, Y and Z, or zeros.
  std::array<char, 8> unit{};
  /// Negative for an image or a matrix. Otherwise the rows go on a curve, from this point on.
  std::int64_t first_point = -1;
  std::int64_t is_on_gpu = 0;  ///< If not, a file in memory comes with the message.
  cuda::IpcHandle handle{};
};

/// The window's answer to each message, once it has done with the data.
enum class Reply : char { taken = 't', wants_host_memory = 'h', refused = 'r' };

/// Throws Error unless it is short, printable text.
void require_live_name(std::string_view name);

Message message_for(std::string_view name, const Layout& layout);

/// Throws Error if the message is malformed.
Layout layout_of(const Message& message);

/// One for each display, in a folder that only this user can enter. Throws Error if that is not so.
std::filesystem::path socket_path();

/// Nothing if no window of this user listens.
Descriptor connect_to(const std::filesystem::path& socket);

/// Nothing if a window listens there already.
Descriptor listen_at(const std::filesystem::path& socket);

/// Removes the socket's file, unless a window listens there.
void remove_if_stale(const std::filesystem::path& socket);

bool is_same_user(const Descriptor& connection);
/// The process at the other end.
std::optional<ucred> peer_of(const Descriptor& connection);

/// `file` may be negative. False if the other side has gone.
bool send_message(const Descriptor& connection, const Message& message, int file);

struct Received {
  std::optional<Message> message;  ///< Unset if it had another size.
  Descriptor file;
};

/// Nothing if the other side has gone.
std::optional<Received> receive_message(const Descriptor& connection);

}  // namespace warplight::api
