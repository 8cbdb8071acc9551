#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace warplight::fuzz {

using Seeds = std::vector<std::string>;

/// One parser, as libFuzzer and the replay test both call it.
struct Target {
  std::string name;
  /// Throws Error to refuse the bytes. Any other exception is a finding.
  std::function<void(std::string_view)> parse;
  /// Inputs that it accepts, from which the fuzzer starts.
  std::function<Seeds()> seeds;

  /// Whether it accepts the bytes.
  bool run(std::string_view bytes) const;
};

std::vector<Target> image_targets();
std::vector<Target> matrix_targets();
std::vector<Target> text_targets();
std::vector<Target> flag_targets();
std::vector<Target> code_targets();
std::vector<Target> drawing_targets();
std::vector<Target> all_targets();

/// Something that must be true of whatever a parser accepts.
inline void ensure(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(std::string("it is not true that ") + promise);
}

}  // namespace warplight::fuzz
