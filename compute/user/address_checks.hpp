#pragma once

// A bad address on a GPU is a hardware fault. It ruins the CUDA context, and on some machines it
// hangs OpenGL for every process. So a user's kernel first runs as a copy that compares each
// address with the memory that the kernel may use, and ends the thread instead of making a bad
// access.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace warplight::user {

/// The checked copy's constant array of these: the two inputs, and then the output.
inline constexpr const char* kExtentsVariable = "warplight_extents";
struct Extent {
  std::uint64_t start = 0;
  std::uint64_t size = 0;
};

/// The checked copy's variable of this type. All is zero unless a thread was stopped.
inline constexpr const char* kViolationVariable = "warplight_violation";
struct Violation {
  std::uint32_t code = 0;  ///< The user's line, and the kind of access.
  std::array<std::uint32_t, 2> block = {};
  std::array<std::uint16_t, 2> thread = {};
};

/// `ptx` with a check before each access. It must have been compiled with line information.
std::string with_address_checks(std::string_view ptx);

/// `ptx` without that information, which only gets in a reader's way.
std::string without_line_information(std::string_view ptx);

/// For instance "line 3, column 1: an illegal memory access: thread (0, 4) of block (2, 0) reads
/// …".
std::string to_text(const Violation& violation);

}  // namespace warplight::user
