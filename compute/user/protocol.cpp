#include "compute/user/protocol.hpp"

#include <cerrno>

#include <sys/socket.h>

namespace warplight::user {
namespace {

template <class Byte, class Move>
bool move_all(Byte* data, std::size_t size, const Move& move) {
  while (size > 0) {
    const ssize_t moved = move(data, size);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    data += moved;
    size -= moved;
  }
  return true;
}

}  // namespace

bool send_bytes(int socket, const void* head, std::size_t size,
                const std::vector<std::string>& texts) {
  const auto put = [&](const void* data, std::size_t count) {
    return move_all(static_cast<const char*>(data), count, [&](const char* from, std::size_t left) {
      return ::send(socket, from, left, MSG_NOSIGNAL);
    });
  };
  const std::size_t count = texts.size();
  if (!put(head, size) || !put(&count, sizeof count)) return false;
  for (const std::string& text : texts) {
    const std::size_t length = text.size();
    if (!put(&length, sizeof length) || !put(text.data(), length)) return false;
  }
  return true;
}

bool receive_bytes(int socket, void* head, std::size_t size, std::vector<std::string>& texts) {
  // A child whose memory the user's code has overwritten can send anything.
  constexpr std::size_t kMostTexts = 2 * kMostValues;
  constexpr std::size_t kLongestText = std::size_t{64} << 20;
  const auto get = [&](void* data, std::size_t count) {
    return move_all(static_cast<char*>(data), count,
                    [&](char* to, std::size_t left) { return recv(socket, to, left, 0); });
  };
  std::size_t count = 0;
  if (!get(head, size) || !get(&count, sizeof count) || count > kMostTexts) return false;
  texts.assign(count, {});
  for (std::string& text : texts) {
    std::size_t length = 0;
    if (!get(&length, sizeof length) || length > kLongestText) return false;
    text.resize(length);
    if (!get(text.data(), length)) return false;
  }
  return true;
}

}  // namespace warplight::user
