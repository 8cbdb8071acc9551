#include "compute/io/video/containers.hpp"

#include "compute/io/bytes.hpp"

namespace warplight::io {
namespace {

bool is_quicktime(std::string_view head) {
  if (head.size() < 8) return false;
  const std::string_view box = head.substr(4, 4);
  // The size before the name keeps a text with such a word from passing.
  return box == "ftyp" || box == "mdat" ||
         (head[0] == 0 && (box == "moov" || box == "wide" || box == "free" || box == "skip"));
}

bool is_matroska(std::string_view head) { return head.starts_with("\x1a\x45\xdf\xa3"); }

bool is_avi(std::string_view head) {
  return head.size() >= 12 && head.starts_with("RIFF") && head.substr(8, 4) == "AVI ";
}

bool is_gif(std::string_view head) {
  return head.starts_with("GIF87a") || head.starts_with("GIF89a");
}

/// Phones append data of their own, so only a box that holds the video counts.
bool quicktime_is_cut_off(const Input& input) {
  for (std::uint64_t at = 0; at + 8 <= input.size();) {
    const std::string header = input.read(at, std::min<std::uint64_t>(16, input.size() - at));
    std::uint64_t size = big_endian<std::uint32_t>(header, 0);
    if (size == 1) size = big_endian<std::uint64_t>(header, 8);
    if (size < 8) return false;
    const std::string box = header.substr(4, 4);
    if (size > input.size() - at) return box == "mdat" || box == "moov" || box == "moof";
    at += size;
  }
  return false;
}

/// A writer that streams states no size, and ffmpeg tells where such a file breaks off.
bool matroska_is_cut_off(const Input& input) {
  const std::string head = input.head();
  const std::size_t segment = head.find("\x18\x53\x80\x67");
  if (segment == std::string::npos) return true;
  const auto first = big_endian<std::uint8_t>(head, segment + 4);
  const int bytes = std::min(std::countl_zero(first) + 1, 8);
  std::uint64_t size = first & 0xFF >> bytes;
  for (int i = 1; i < bytes; ++i)
    size = size << 8 | big_endian<std::uint8_t>(head, segment + 4 + i);
  return size != (std::uint64_t{1} << 7 * bytes) - 1 && segment + 4 + bytes + size > input.size();
}

bool avi_is_cut_off(const Input& input) {
  for (std::uint64_t at = 0; at + 8 <= input.size();) {
    const std::string header = input.read(at, 8);
    const auto size = little_endian<std::uint32_t>(header, 4);
    if (!header.starts_with("RIFF") || size == UINT32_MAX) return false;
    if (at + 8 + size > input.size()) return true;
    at += std::uint64_t{8} + size + size % 2;
  }
  return false;
}

bool gif_is_cut_off(const Input& input) {
  constexpr std::uint64_t kWindowBytes = 1 << 16;
  std::string window;
  std::uint64_t window_start = 0;
  // Past the end it gives what no part of a GIF ends on.
  const auto byte_at = [&](std::uint64_t at) -> int {
    if (at >= input.size()) return -1;
    if (at - window_start >= window.size())
      window = input.read(window_start = at, std::min(kWindowBytes, input.size() - at));
    return static_cast<std::uint8_t>(window[at - window_start]);
  };
  const auto palette_bytes = [](int flags) { return (flags & 128) != 0 ? 6 << (flags & 7) : 0; };
  for (std::uint64_t at = 13 + palette_bytes(byte_at(10));; ++at) {
    const int kind = byte_at(at);
    if (kind != '!' && kind != ',') return kind < 0;
    at += kind == '!' ? 2 : 11 + palette_bytes(byte_at(at + 9));
    while (byte_at(at) > 0) at += 1 + byte_at(at);
  }
}

}  // namespace

const std::vector<ContainerKind>& container_kinds() {
  // clang-format off
  static const std::vector<ContainerKind> kinds = {
      {"MP4", {".mp4", ".m4v"}, "mov", "mp4", is_quicktime, quicktime_is_cut_off,
       "libx264", "aac", {"aac", "mp3", "ac3", "eac3", "alac"}},
      {"MOV", {".mov"}, "mov", "mov", is_quicktime, quicktime_is_cut_off,
       "libx264", "aac", {"aac", "mp3", "ac3", "eac3", "alac", "pcm_s16le", "pcm_s24le"}},
      {"MKV", {".mkv"}, "matroska", "matroska", is_matroska, matroska_is_cut_off,
       "libx264", "flac",
       {"aac", "mp3", "ac3", "eac3", "alac", "opus", "vorbis", "flac", "dts", "pcm_s16le"}},
      {"WebM", {".webm"}, "matroska", "webm", is_matroska, matroska_is_cut_off,
       "libvpx-vp9", "libopus", {"opus", "vorbis"}},
      {"AVI", {".avi"}, "avi", "avi", is_avi, avi_is_cut_off, "mjpeg", "pcm_s16le", {}},
      {"GIF", {".gif"}, "gif", "gif", is_gif, gif_is_cut_off, "gif", nullptr, {}}};
  // clang-format on
  return kinds;
}

}  // namespace warplight::io
