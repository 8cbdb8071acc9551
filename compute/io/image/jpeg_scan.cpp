#include "compute/io/image/jpeg_scan.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <string>

#include "compute/core/parallel/portable.hpp"

namespace warplight::io {
namespace {

constexpr int kCoefficients = 64;

/// What one code or several come to.
struct Stride {
  static constexpr int kEndOfBlock = 128;
  static constexpr int kNoCode = kCoefficients;

  std::uint8_t bits = 0;           ///< With those of the numbers that follow the codes.
  std::uint8_t advance = kNoCode;  ///< In coefficients, plus kEndOfBlock if they end the block.
};

class Codes {
 public:
  Codes(const HuffmanTable& table, bool is_first) : table_(table), is_first_(is_first) {
    int code = 0;
    int index = 0;
    for (int length = 1; length <= 16; ++length, code *= 2) {
      offsets_.at(length) = index - code;
      for (const int end = index + table.counts[length - 1]; index < end; ++index, ++code) {
        if (code >= (1 << length) - 1 || index >= std::ssize(table.symbols)) return;
        if (is_first && stride_of(length, table.symbols[index]).bits == 0) return;
        if (length > kLookahead) continue;
        std::fill_n(
            one_.begin() + (code << (kLookahead - length)), 1 << (kLookahead - length),
            Short{stride_of(length, table.symbols[index]), static_cast<std::uint8_t>(length)});
      }
      ends_.at(length) = code;
    }
    is_valid_ = true;
    for (int ahead = 0; ahead < std::ssize(several_); ++ahead)
      several_.at(ahead) = is_first ? one_.at(ahead).stride : longest_stride(ahead);
  }

  bool is_valid() const { return is_valid_; }
  bool is_of(const HuffmanTable& table) const {
    return table.counts.data() == table_.counts.data();
  }

  /// `ahead` has the next bits at its top.
  Stride several(std::uint64_t ahead) const { return several_[ahead >> (64 - kLookahead)]; }

  Stride one(std::uint64_t ahead) const {
    if (const Short& found = one_[ahead >> (64 - kLookahead)]; found.length > 0)
      return found.stride;
    for (int length = kLookahead + 1; length <= 16; ++length) {
      const auto code = static_cast<int>(ahead >> (64 - length));
      if (code < ends_[length]) return stride_of(length, table_.symbols[offsets_[length] + code]);
    }
    return {};
  }

 private:
  static constexpr int kLookahead = 12;

  struct Short {
    Stride stride;
    std::uint8_t length = 0;
  };

  Stride stride_of(int length, int symbol) const {
    const int zeros = symbol >> 4;
    const int size = symbol & 15;
    const bool is_known = is_first_ ? symbol <= 11 : size <= 10 && (size > 0 || zeros % 15 == 0);
    if (!is_known) return {};
    return {static_cast<std::uint8_t>(length + size),
            static_cast<std::uint8_t>(!is_first_ && symbol == 0 ? Stride::kEndOfBlock : zeros + 1)};
  }

  /// As many codes as lie within these bits.
  Stride longest_stride(int ahead) const {
    Stride all{0, 0};
    while (all.bits < kLookahead && all.advance < kCoefficients / 2) {
      const Short& next = one_.at(ahead << all.bits & ((1 << kLookahead) - 1));
      if (next.length == 0 || all.bits + next.length > kLookahead || next.stride.bits == 0) break;
      all.bits += next.stride.bits;
      all.advance += next.stride.advance;
    }
    return all.bits > 0 ? all : Stride{};
  }

  HuffmanTable table_;
  bool is_first_;
  bool is_valid_ = false;
  std::array<int, 17> ends_{};  // For each length, the code after its last.
  std::array<int, 17> offsets_{};
  std::array<Short, 1 << kLookahead> one_{};
  std::array<Stride, 1 << kLookahead> several_{};
};

/// A unit is a ring of these: for each block, its first coefficient and then the others.
struct Stage {
  const Codes* codes;
  std::array<const Stage*, 2> next;  ///< After a stride within the block, and after its last.
};

/// Takes the data up to the next marker off the front of `data`, less the zero that follows each
/// 0xFF. Returns that marker, or -1.
int take_interval(std::string_view& data, std::string& bytes) {
  bytes.clear();
  int marker = 0;
  while (marker == 0) {
    const std::size_t end = data.find('\xff');
    if (end == std::string_view::npos || end + 1 == data.size()) return -1;
    marker = static_cast<std::uint8_t>(data[end + 1]);
    bytes.append(data.substr(0, marker == 0 ? end + 1 : end));
    data.remove_prefix(end + 2);
  }
  return marker;
}

/// A place between two codes.
struct Walker {
  std::size_t bit = 0;
  const Stage* stage = nullptr;
  unsigned done = 0;  ///< Coefficients of the block.
  std::int64_t blocks = 0;
  bool is_lost = false;

  /// It takes at most 27 bits, and usually no branch.
  void step(const char* bytes) {
    std::uint64_t ahead = 0;
    std::memcpy(&ahead, bytes + bit / 8, sizeof ahead);
    ahead = __builtin_bswap64(ahead) << bit % 8;
    Stride stride = stage->codes->several(ahead);
    done += stride.advance;
    // Several codes at once must not finish the block, or the last could be the next block's.
    if ((done & kCoefficients) != 0) [[unlikely]] {
      done -= stride.advance;
      stride = stage->codes->one(ahead);
      done += stride.advance;
      is_lost |= stride.bits == 0 || (done > kCoefficients && done < Stride::kEndOfBlock);
      stride.bits = std::max<std::uint8_t>(stride.bits, 1);
      if (done >= kCoefficients) done = Stride::kEndOfBlock;
    }
    const unsigned ends = done / Stride::kEndOfBlock;
    bit += stride.bits;
    stage = stage->next[ends];
    blocks += ends;
    done &= ends - 1;
  }

  /// To the first start of a block from `end` on.
  void walk_to(std::size_t end, const char* bytes) {
    while (bit < end || done > 0) step(bytes);
  }
};

/// Each step waits for the one before it, so a core does several walks at once nearly as fast as
/// one. Huffman codes fall into step by themselves: a walk that starts anywhere soon reads what one
/// from the start would. That the one before it arrives at the same place proves it.
Walker walk_most_of(const char* bytes, std::size_t size, const Stage* first) {
  constexpr std::size_t kRunUp = 4 << 10;
  constexpr std::size_t kTail = 512;
  constexpr int kWalks = 3;
  Walker whole{.stage = first};
  if (size < 8 * kWalks * kRunUp) return whole;
  const std::size_t share = 8 * (size - kTail) / kWalks;
  std::array<Walker, kWalks> starts = {whole};
  for (int i = 1; i < kWalks; ++i) {
    Walker guess{i * share - 8 * kRunUp, first};
    guess.walk_to(i * share, bytes);
    starts.at(i) = {guess.bit, guess.stage};
  }
  auto [one, two, three] = starts;
  while (one.bit < share && two.bit < 2 * share && three.bit < 3 * share) {
    one.step(bytes);
    two.step(bytes);
    three.step(bytes);
  }
  whole = one;
  for (int i = 1; const Walker& later : {two, three}) {
    whole.walk_to(i * share, bytes);
    const Walker& start = starts.at(i++);
    if (whole.bit == start.bit && whole.stage == start.stage)
      whole = {later.bit, later.stage, later.done, whole.blocks + later.blocks,
               whole.is_lost || later.is_lost};
  }
  return whole;
}

WARPLIGHT_VECTORISED bool holds_exactly(std::string& bytes, const Stage* first,
                                        std::int64_t blocks) {
  const std::size_t size = bytes.size();
  bytes.append(16, '\0');
  Walker walker = walk_most_of(bytes.data(), size, first);
  while (walker.blocks < blocks && walker.bit < 8 * size) walker.step(bytes.data());
  return !walker.is_lost && walker.blocks == blocks && walker.done == 0 &&
         divide_up<std::size_t>(walker.bit, 8) == size;
}

}  // namespace

bool is_flawless(const JpegScan& scan) {
  std::deque<Codes> known;
  const auto codes_of = [&](const HuffmanTable& table, bool is_first) {
    const auto found =
        std::ranges::find_if(known, [&](const Codes& own) { return own.is_of(table); });
    return found != known.end() ? &*found : &known.emplace_back(table, is_first);
  };
  std::vector<Stage> unit;
  for (const JpegScan::Component& component : scan.components) {
    for (int block = 0; block < component.blocks; ++block) {
      unit.push_back({codes_of(component.first_coefficient, true)});
      unit.push_back({codes_of(component.other_coefficients, false)});
    }
  }
  for (std::size_t i = 0; i < unit.size(); ++i)
    unit[i].next = {&unit[i | 1], &unit[((i | 1) + 1) % unit.size()]};
  if (!std::ranges::all_of(known, &Codes::is_valid)) return false;

  constexpr int kFirstRestart = 0xD0;
  constexpr int kEndOfImage = 0xD9;
  std::string_view data = scan.data;
  std::string bytes;
  bytes.reserve(data.size() + 16);
  for (std::int64_t left = scan.units, count = 0; left > 0; ++count) {
    const std::int64_t units =
        scan.restart_interval > 0 ? std::min<std::int64_t>(scan.restart_interval, left) : left;
    left -= units;
    if (take_interval(data, bytes) != (left > 0 ? kFirstRestart + count % 8 : kEndOfImage) ||
        !holds_exactly(bytes, unit.data(), units * std::ssize(unit) / 2))
      return false;
  }
  return true;
}

}  // namespace warplight::io
