#pragma once

#include <array>

#include "compute/ops/primitive/arrays.hpp"

namespace warplight::ops {

/// One stable pass of a radix sort on all cores: calls `move(from, to)` for each index, so that
/// they end up in the order of `byte_of(index)`. With `may_skip`, it does nothing and returns false
/// if all the bytes are equal.
template <class ByteOf, class Move>
bool radix_pass(std::int64_t length, const ByteOf& byte_of, const Move& move, bool may_skip) {
  const ArrayParts parts(length);
  std::vector<std::array<std::int64_t, 256>> next(parts.count());
  parts.for_each([&](int part, std::int64_t first, std::int64_t end) {
    std::array<std::int64_t, 256> counts{};
    for (std::int64_t i = first; i < end; ++i) ++counts[byte_of(i)];
    next[part] = counts;
  });
  std::int64_t total = 0;
  for (int byte = 0; byte < 256; ++byte) {
    const std::int64_t before = total;
    for (auto& counts : next) {
      const std::int64_t count = std::exchange(counts[byte], total);
      total += count;
    }
    if (may_skip && total - before == length) return false;
  }
  parts.for_each([&](int part, std::int64_t first, std::int64_t end) {
    std::array<std::int64_t, 256> places = next[part];
    for (std::int64_t i = first; i < end; ++i) move(i, places[byte_of(i)]++);
  });
  return true;
}

}  // namespace warplight::ops
