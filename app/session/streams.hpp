#pragma once

// Sources that are no files: what a running program has sent, a camera, and the standard input.

#include "app/session/samples.hpp"

namespace warplight::session {

inline constexpr std::string_view kLivePrefix = "live:";
inline constexpr std::string_view kCameraPrefix = "camera:";
inline constexpr std::string_view kPipe = "-";

inline bool is_live(std::string_view path) { return path.starts_with(kLivePrefix); }
/// Whether it is `camera:N`. Any other name that starts so is a file's.
inline bool is_camera(std::string_view path) {
  const std::string_view number = path.substr(std::min(kCameraPrefix.size(), path.size()));
  return path.starts_with(kCameraPrefix) && !number.empty() && number.size() <= 3 &&
         number.find_first_not_of("0123456789") == std::string_view::npos;
}
inline bool is_no_file(std::string_view path) {
  return is_sample(path) || is_live(path) || is_camera(path) || path == kPipe;
}

/// Makes `value` what `path` reads as from now on, or forgets it if it is empty. Any thread may
/// call these.
void set_live(const std::string& path, const Value& value);
/// Throws Error if nothing has been sent under that name.
io::Loaded read_live(const std::string& path);

/// All of the standard input, which is read once. Throws Error.
std::span<const std::byte> piped_bytes();

}  // namespace warplight::session
