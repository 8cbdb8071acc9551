#pragma once

// The small notations of the command line's flags. Each parser throws UsageError.

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warplight::session {

/// The ordinals in `--device gpu:N,M`.
std::vector<int> parse_gpu_list(std::string_view text);

struct Shard {
  int index = 0;  ///< From 0.
  int count = 1;
};

/// `--shard I/N`. I runs from 1 to N, and 0 stands for N, so that job arrays that count from either
/// cover every file once.
Shard parse_shard(std::string_view text);

/// The width and height in `--size WxH`.
std::array<int, 2> parse_size(std::string_view text);

struct SweepFlag {
  std::optional<std::string> step;  ///< A name from `as=`, an operation, or a position from 1.
  std::string key;
  std::vector<std::string> values;
};

/// `--sweep [STEP.]KEY=A,B,...`.
SweepFlag parse_sweep(std::string_view text);

}  // namespace warplight::session
