#include "app/session/flag_values.hpp"

#include <charconv>
#include <cmath>

#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::session {

std::vector<int> parse_gpu_list(std::string_view text) {
  constexpr std::size_t kMostGpus = 64;
  std::vector<int> ordinals;
  for (const std::string& part : split(text.starts_with("gpu:") ? text.substr(4) : "?", ',')) {
    int& ordinal = ordinals.emplace_back(-1);
    const char* const last = part.data() + part.size();
    if (std::from_chars(part.data(), last, ordinal).ptr != last || ordinal < 0 ||
        ordinals.size() > kMostGpus)
      throw UsageError("--device must be auto, cpu, gpu, gpu:N, gpu:N,M or gpu:all, not \"{}\"",
                       text);
  }
  return ordinals;
}

Shard parse_shard(std::string_view text) {
  const std::vector<std::string> parts = split(text, '/');
  const double index = parse_number(parts.front()).value_or(-1);
  const double count = parts.size() == 2 ? parse_number(parts.back()).value_or(0) : 0;
  if (!(count >= 1 && count <= 1e6 && index >= 0 && index <= count) || index != std::floor(index) ||
      count != std::floor(count)) {
    throw UsageError("--shard must be I/N, with I from 1 to N, not \"{}\"", text);
  }
  const int shards = static_cast<int>(count);
  return {(static_cast<int>(index) + shards - 1) % shards, shards};
}

std::array<int, 2> parse_size(std::string_view text) {
  const std::vector<std::string> sides = split(text, 'x');
  const auto side = [&](const std::string& part) {
    const double pixels = parse_number(part).value_or(0);
    if (sides.size() != 2 || !(pixels >= 200 && pixels <= 16384)) {
      throw UsageError("--size must be like 1600x900, with sides from 200 to 16384, not \"{}\"",
                       text);
    }
    return static_cast<int>(pixels);
  };
  return {side(sides.front()), side(sides.back())};
}

SweepFlag parse_sweep(std::string_view text) {
  const std::size_t equals = text.find('=');
  const std::vector<std::string> target = split(text.substr(0, equals), '.');
  if (equals == std::string_view::npos || target.back().empty())
    throw UsageError("--sweep takes [STEP.]KEY=A,B,..., not \"{}\"", text);
  return {target.size() > 1 ? std::optional(target.front()) : std::nullopt, target.back(),
          split(text.substr(equals + 1), ',')};
}

}  // namespace warplight::session
