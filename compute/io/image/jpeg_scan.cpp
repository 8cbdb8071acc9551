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
  // After no code, the count of coefficients is too high for a block, and too low for its end.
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
    for (int ahead = 0; !is_first && ahead < std::ssize(several_); ++ahead)
      several_.at(ahead) = longest_stride(ahead);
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

/// The data from one marker to the next.
class Interval {
 public:
  /// Takes it off the front of `data`, less the zero that follows each 0xFF. Returns the marker.
  int take(std::string_view& data) {
    bytes_.clear();
    int marker = 0;
    while (marker == 0) {
      const std::size_t end = data.find('\xff');
      if (end == std::string_view::npos || end + 1 == data.size()) return -1;
      marker = static_cast<std::uint8_t>(data[end + 1]);
      bytes_.append(data.substr(0, marker == 0 ? end + 1 : end));
      data.remove_prefix(end + 2);
    }
    size_ = bytes_.size();
    // The end is checked only after each block, and no block is longer than this.
    bytes_.append(4 * kCoefficients + 16, '\0');
    position_ = 0;
    return marker;
  }

  bool skips_block(const Codes& first, const Codes& others) {
    const char* const bytes = bytes_.data();
    std::size_t position = position_;
    std::uint64_t ahead = 0;
    const auto look_ahead = [&] {
      std::memcpy(&ahead, bytes + position / 8, sizeof ahead);
      ahead = __builtin_bswap64(ahead) << position % 8;
    };
    int done = 0;
    const auto advance = [&](Stride stride) {
      position += stride.bits;
      ahead <<= stride.bits;
      done += stride.advance;
    };
    // Several codes at once must not finish the block, or the last could be the next block's.
    const auto step = [&] {
      const Stride several = others.several(ahead);
      advance(done + several.advance % Stride::kEndOfBlock < kCoefficients ? several
                                                                           : others.one(ahead));
      return done < kCoefficients;
    };
    look_ahead();
    const Stride start = first.one(ahead);
    if (start.bits == 0) return false;
    advance(start);
    // Of the 57 bits that are loaded, a step takes at most 27.
    while (step()) {
      look_ahead();
      if (!step()) break;
    }
    position_ = position;
    return position <= 8 * size_ && (done == kCoefficients || done >= Stride::kEndOfBlock);
  }

  bool is_used_up() const { return divide_up<std::size_t>(position_, 8) == size_; }

 private:
  std::string bytes_;
  std::size_t size_ = 0;
  std::size_t position_ = 0;  // In bits.
};

}  // namespace

bool is_flawless(const JpegScan& scan) {
  std::deque<Codes> known;
  const auto codes_of = [&](const HuffmanTable& table, bool is_first) {
    const auto found =
        std::ranges::find_if(known, [&](const Codes& own) { return own.is_of(table); });
    return found != known.end() ? &*found : &known.emplace_back(table, is_first);
  };
  std::vector<std::pair<const Codes*, const Codes*>> unit;
  for (const JpegScan::Component& component : scan.components) {
    unit.insert(unit.end(), component.blocks,
                {codes_of(component.first_coefficient, true),
                 codes_of(component.other_coefficients, false)});
  }
  if (!std::ranges::all_of(known, &Codes::is_valid)) return false;

  constexpr int kFirstRestart = 0xD0;
  constexpr int kEndOfImage = 0xD9;
  std::string_view data = scan.data;
  Interval interval;
  for (std::int64_t left = scan.units, count = 0; left > 0; ++count) {
    const std::int64_t units =
        scan.restart_interval > 0 ? std::min<std::int64_t>(scan.restart_interval, left) : left;
    left -= units;
    if (interval.take(data) != (left > 0 ? kFirstRestart + count % 8 : kEndOfImage)) return false;
    for (std::int64_t i = 0; i < units; ++i) {
      for (const auto& [first, others] : unit) {
        if (!interval.skips_block(*first, *others)) return false;
      }
    }
    if (!interval.is_used_up()) return false;
  }
  return true;
}

}  // namespace warplight::io
