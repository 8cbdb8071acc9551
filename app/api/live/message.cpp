#include "app/api/live/message.hpp"

#include <cstring>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "compute/core/error.hpp"
#include "compute/core/posix.hpp"
#include "compute/core/text/text.hpp"
#include "compute/core/text/unicode.hpp"

namespace warplight::api {
namespace {

namespace fs = std::filesystem;

std::string setting(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? text : "";
}

/// Calls `bind` or `connect` with a new socket, and gives that if the call succeeds.
Descriptor socket_by(int (*call)(int, const sockaddr*, socklen_t), const fs::path& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.native().size() >= sizeof address.sun_path)
    throw Error("{} is too long for a socket's name; set XDG_RUNTIME_DIR to a shorter folder",
                path.string());
  path.native().copy(address.sun_path, sizeof address.sun_path);
  Descriptor made = opened(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  return call(made.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0
             ? std::move(made)
             : Descriptor();
}

/// While it is held, no other window binds or removes a socket beside this one.
Descriptor lock_beside(const fs::path& socket) {
  Descriptor folder =
      opened(open(socket.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  flock(folder.get(), LOCK_EX);
  return folder;
}

void remove_unless_in_use(const fs::path& socket) {
  if (!socket_by(connect, socket) && errno == ECONNREFUSED) unlink(socket.c_str());
}

template <class Enum>
Enum checked(std::int64_t number, Enum last) {
  if (number < 0 || number > static_cast<std::int64_t>(last)) throw Error("it has an unknown type");
  return static_cast<Enum>(number);
}

}  // namespace

void require_live_name(std::string_view name) {
  if (name.empty() || name.size() > Message::kMostNameBytes || valid_utf8(name) != name ||
      printable(name) != name)
    throw UsageError("a name must be printable text of 1 to {} bytes", Message::kMostNameBytes);
}

Message message_for(std::string_view name, const Layout& layout) {
  const Shape& shape = layout.shape;
  const Facts& facts = layout.facts;
  Message message{.sizes = {shape.times, shape.planes, shape.rows, shape.cols, shape.channels},
                  .kind = static_cast<int>(shape.kind),
                  .dtype = static_cast<int>(shape.dtype),
                  .role = static_cast<int>(facts.role),
                  .alpha = static_cast<int>(facts.alpha)};
  name.copy(message.name.data(), Message::kMostNameBytes);
  if (const std::optional<PixelSpacing>& spacing = facts.placement.spacing) {
    message.spacing = {spacing->x, spacing->y, spacing->z};
    spacing->unit.copy(message.unit.data(), message.unit.size() - 1);
  }
  return message;
}

Layout layout_of(const Message& message) {
  if (message.magic != Message::kMagic) throw Error("it is not from this version of Warplight");
  if (message.name.back() != 0 || message.unit.back() != 0) throw Error("its text has no end");
  require_live_name(message.name.data());
  const auto [times, planes, rows, cols, channels] = message.sizes;
  const DType dtype = checked(message.dtype, DType::c128);
  const bool is_image = checked(message.kind, Kind::matrix) == Kind::image;
  Facts facts{.role = checked(message.role, Role::labels),
              .alpha = checked(message.alpha, Alpha::premultiplied)};
  const bool is_pixels = dtype <= DType::u16 || dtype == DType::f32;
  if (std::ranges::min(message.sizes) < 1 || (is_image ? !is_pixels : channels > 1) ||
      (is_categorical(facts.role) && (channels > 1 || is_complex(dtype))) ||
      (facts.alpha != Alpha::none && channels < 2))
    throw Error("its shape, type and role do not go together");
  const Shape shape =
      (is_image ? Shape::image(dtype, cols, rows, channels) : Shape::matrix(dtype, rows, cols))
          .stacked(times, planes);
  if (message.first_point >= 0 && (shape != Shape::matrix(DType::f64, rows, 1) ||
                                   rows > Message::kMostPoints || message.is_on_gpu != 0))
    throw Error("its points are no short list of numbers");
  if (std::ranges::all_of(message.spacing, is_length)) {
    const auto [x, y, z] = message.spacing;
    facts.placement.spacing = {x, y, z, printable(valid_utf8(message.unit.data()))};
  }
  return {shape, facts};
}

fs::path socket_path() {
  const std::string runtime = setting("XDG_RUNTIME_DIR");
  const fs::path folder = runtime.starts_with('/') && access(runtime.c_str(), W_OK) == 0
                              ? fs::path(runtime) / "warplight"
                              : fs::path(fmt::format("/tmp/warplight-{}", geteuid()));
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
      status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0)
    throw Error("{} must be a folder that only you can open; remove it, or set XDG_RUNTIME_DIR",
                folder.string());
  return folder / fmt::format("live-{:016x}", std::hash<std::string>()(setting("DISPLAY") +
                                                                       setting("WAYLAND_DISPLAY")));
}

std::optional<ucred> peer_of(const Descriptor& connection) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return std::nullopt;
  return peer;
}

bool is_same_user(const Descriptor& connection) {
  const std::optional<ucred> peer = peer_of(connection);
  return peer && peer->uid == geteuid();
}

Descriptor connect_to(const fs::path& socket) {
  Descriptor connection = socket_by(connect, socket);
  return connection && is_same_user(connection) ? std::move(connection) : Descriptor();
}

Descriptor listen_at(const fs::path& socket) {
  const Descriptor lock = lock_beside(socket);
  remove_unless_in_use(socket);
  Descriptor listener = socket_by(bind, socket);
  if (!listener && errno == EADDRINUSE) return listener;
  if (!listener || listen(listener.get(), SOMAXCONN) != 0)
    throw Error("{}: {}", socket.string(), system_reason(errno));
  return listener;
}

void remove_if_stale(const fs::path& socket) {
  const Descriptor lock = lock_beside(socket);
  remove_unless_in_use(socket);
}

bool send_message(const Descriptor& connection, const Message& message, int file) {
  iovec part{const_cast<Message*>(&message), sizeof message};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof file)> control{};
  msghdr header{.msg_iov = &part, .msg_iovlen = 1};
  if (file >= 0) {
    header.msg_control = control.data();
    header.msg_controllen = control.size();
    cmsghdr& rights = *CMSG_FIRSTHDR(&header);
    rights.cmsg_len = CMSG_LEN(sizeof file);
    rights.cmsg_level = SOL_SOCKET;
    rights.cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(&rights), &file, sizeof file);
  }
  return sendmsg(connection.get(), &header, MSG_NOSIGNAL) == sizeof message;
}

std::optional<Received> receive_message(const Descriptor& connection) {
  Message message;
  iovec part{&message, sizeof message};
  // Room for one descriptor exactly: the system closes any more.
  alignas(cmsghdr) std::array<char, CMSG_LEN(sizeof(int))> control{};
  msghdr header{.msg_iov = &part,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
  const ssize_t size = recvmsg(connection.get(), &header, MSG_CMSG_CLOEXEC);
  if (size < 0) return std::nullopt;
  Received received;
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&header); rights != nullptr &&
                                                      rights->cmsg_type == SCM_RIGHTS &&
                                                      rights->cmsg_len == CMSG_LEN(sizeof(int))) {
    int file = -1;
    std::memcpy(&file, CMSG_DATA(rights), sizeof file);
    received.file = Descriptor(file);
  }
  if (size == 0) return std::nullopt;
  if (size == sizeof message && (header.msg_flags & MSG_TRUNC) == 0) received.message = message;
  return received;
}

}  // namespace warplight::api
