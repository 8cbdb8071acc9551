#pragma once

#include <span>
#include <string>
#include <vector>

namespace warplight::user {

/// The file name under which the compilers see the user's own lines.
inline constexpr const char* kUserFile = "your_code";

/// A message about a place in the user's source. Both count from 1, and the column in bytes.
struct Diagnostic {
  int line = 1;
  int column = 1;
  std::string message;
  bool is_warning = false;

  bool operator==(const Diagnostic&) const = default;
};

/// What NVRTC, GCC or Clang said about `source`. A message about the code around it goes to the
/// user's line that led there, or else to the end.
std::vector<Diagnostic> read_compiler_log(std::string_view log, std::string_view source);

/// What all functions together spill, by ptxas's lines in NVRTC's log.
int spilled_bytes_in(std::string_view log);

/// A line for each, such as "line 3, column 5: expected a ;".
std::string to_text(std::span<const Diagnostic> diagnostics);

/// The reverse, for every such line within a message.
std::vector<Diagnostic> diagnostics_in(std::string_view message);

}  // namespace warplight::user
