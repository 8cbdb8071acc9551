#include "compute/io/image/origin/tags.hpp"

#include "compute/io/bytes.hpp"

namespace warplight::io {
namespace {

using namespace tag_type;

constexpr std::uint16_t kSignedRational = 10;

// 0 for a type that is not known.
int size_of_type(std::uint16_t type) {
  constexpr int kSizes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
  return type < std::size(kSizes) ? kSizes[type] : 0;
}

void swap_bytes(Tag& tag) {
  const int size =
      tag.type == kRational || tag.type == kSignedRational ? 4 : size_of_type(tag.type);
  for (auto at = tag.bytes.begin(); at != tag.bytes.end(); at += size) std::reverse(at, at + size);
}

double number_in(const char* at, std::uint16_t type) {
  switch (type) {
    case kShort: return load<std::uint16_t>(at);
    case kLong:
    case 13: return load<std::uint32_t>(at);
    case kRational: return 1.0 * load<std::uint32_t>(at) / load<std::uint32_t>(at + 4);
    case 8: return load<std::int16_t>(at);
    case 9: return load<std::int32_t>(at);
    case kSignedRational: return 1.0 * load<std::int32_t>(at) / load<std::int32_t>(at + 4);
    case 11: return load<float>(at);
    case kDouble: return load<double>(at);
    case kLong8:
    case 17:
    case 18: return static_cast<double>(load<std::uint64_t>(at));
    default: return load<std::uint8_t>(at);
  }
}

void append(std::string& bytes, std::uint64_t number, int size) {
  bytes.append(reinterpret_cast<const char*>(&number), size);
}

// The last convergent of the continued fraction whose terms fit 32 bits.
void append_rational(std::string& bytes, double number) {
  constexpr double kMost = UINT32_MAX;
  std::array<double, 2> before = {0, 1};
  std::array<double, 2> best = {1, 0};
  for (double rest = number > 0 ? std::min(number, kMost) : 0;;) {
    const double whole = std::floor(rest);
    const std::array next = {whole * best[0] + before[0], whole * best[1] + before[1]};
    if (!(next[0] <= kMost && next[1] <= kMost)) break;
    before = std::exchange(best, next);
    if (std::abs(best[0] / best[1] - number) <= 1e-15 * number || rest == whole) break;
    rest = 1 / (rest - whole);
  }
  for (const double term : best) append(bytes, static_cast<std::uint64_t>(term), 4);
}

}  // namespace

std::vector<double> numbers_of(const Tags& tags, std::uint16_t id) {
  std::vector<double> numbers;
  const auto found = tags.find(id);
  if (found == tags.end() || found->second.type == kText) return numbers;
  const Tag& tag = found->second;
  for (std::size_t at = 0; at < tag.bytes.size(); at += size_of_type(tag.type)) {
    numbers.push_back(number_in(&tag.bytes[at], tag.type));
  }
  return numbers;
}

double number_of(const Tags& tags, std::uint16_t id, double absent) {
  const std::vector<double> numbers = numbers_of(tags, id);
  return numbers.empty() || !std::isfinite(numbers[0]) ? absent : numbers[0];
}

std::uint64_t count_of(const Tags& tags, std::uint16_t id) {
  const double number = number_of(tags, id);
  return number > 0 && number < 0x1p53 ? static_cast<std::uint64_t>(number) : 0;
}

std::string_view bytes_of(const Tags& tags, std::uint16_t id) {
  const auto found = tags.find(id);
  return found == tags.end() ? std::string_view() : found->second.bytes;
}

std::string_view text_of(const Tags& tags, std::uint16_t id) {
  const std::string_view bytes = bytes_of(tags, id);
  return bytes.substr(0, bytes.find('\0'));
}

Tag text_tag(std::string_view text) { return {kText, std::string(text) + '\0'}; }

Tag number_tag(std::uint16_t type, const std::vector<double>& numbers) {
  Tag tag{.type = type};
  for (const double number : numbers) {
    if (type == kRational) {
      append_rational(tag.bytes, number);
    } else {
      append(tag.bytes,
             type == kDouble ? std::bit_cast<std::uint64_t>(number)
                             : static_cast<std::uint64_t>(number),
             size_of_type(type));
    }
  }
  return tag;
}

TagReader::TagReader(const Input& input) : input_(input) {
  const std::string head = input.read(0, std::min<std::uint64_t>(input.size(), 16));
  is_big_endian_ = head.starts_with("MM");
  if (!is_big_endian_ && !head.starts_with("II")) throw Error("it has no TIFF header");
  if (word(head, 2, 2) == '+') offset_bytes_ = 8;
  first_offset_ = word(head, offset_bytes_, offset_bytes_);
}

std::uint64_t TagReader::word(std::string_view bytes, std::size_t offset, int size) const {
  const char* at = slice(bytes, offset, size).data();
  if (size == 2) return load<std::uint16_t>(at, is_big_endian_);
  return size == 4 ? load<std::uint32_t>(at, is_big_endian_)
                   : load<std::uint64_t>(at, is_big_endian_);
}

std::optional<std::string> TagReader::fetch(std::uint64_t offset, std::uint64_t count) {
  if (offset <= input_.size() && count <= input_.size() - offset) return input_.read(offset, count);
  met_damage_ = true;
  return std::nullopt;
}

Tags TagReader::read(std::uint64_t offset, const std::function<bool(std::uint16_t)>& is_wanted) {
  Tags tags;
  next_offset_ = 0;
  const int count_bytes = offset_bytes_ == 4 ? 2 : 8;
  const std::size_t entry_bytes = 4 + 2 * offset_bytes_;
  const auto head = offset == 0 ? std::nullopt : fetch(offset, count_bytes);
  if (!head) return tags;
  const std::size_t size =
      std::min<std::uint64_t>(word(*head, 0, count_bytes), 65535) * entry_bytes;
  const auto entries = fetch(offset + count_bytes, size);
  if (!entries) return tags;
  if (const std::uint64_t end = offset + count_bytes + size; end + offset_bytes_ <= input_.size()) {
    next_offset_ = word(input_.read(end, offset_bytes_), 0, offset_bytes_);
  }
  // Thousands of entries may all point at the same megabytes.
  std::uint64_t budget = input_.size();
  for (std::size_t at = 0; at < size; at += entry_bytes) {
    const auto id = static_cast<std::uint16_t>(word(*entries, at, 2));
    Tag tag{.type = static_cast<std::uint16_t>(word(*entries, at + 2, 2))};
    if (size_of_type(tag.type) == 0 || !is_wanted(id)) continue;
    const std::uint64_t count = word(*entries, at + 4, offset_bytes_);
    if (count > budget / size_of_type(tag.type)) {
      met_damage_ = true;
      continue;
    }
    const std::uint64_t bytes = count * size_of_type(tag.type);
    const std::size_t place = at + 4 + offset_bytes_;
    auto data = bytes <= 1U * offset_bytes_ ? entries->substr(place, bytes)
                                            : fetch(word(*entries, place, offset_bytes_), bytes);
    if (!data) continue;
    budget -= bytes;
    tag.bytes = *std::move(data);
    if (is_big_endian_) swap_bytes(tag);
    tags.emplace(id, std::move(tag));
  }
  return tags;
}

std::string tiff_header(std::uint64_t first_offset, bool is_big) {
  std::string header = "II";
  append(header, is_big ? '+' | 8 << 16 : '*', is_big ? 6 : 2);
  append(header, first_offset, is_big ? 8 : 4);
  return header;
}

std::string directory_bytes(const Tags& tags, std::uint64_t offset, bool is_big,
                            std::uint64_t next) {
  const int offset_bytes = is_big ? 8 : 4;
  std::string entries;
  append(entries, tags.size(), is_big ? 8 : 2);
  const std::uint64_t data_offset =
      offset + entries.size() + tags.size() * (4 + 2 * offset_bytes) + offset_bytes;
  std::string data;
  for (const auto& [id, tag] : tags) {
    append(entries, id, 2);
    append(entries, tag.type, 2);
    append(entries, tag.bytes.size() / size_of_type(tag.type), offset_bytes);
    if (std::ssize(tag.bytes) <= offset_bytes) {
      entries.append(tag.bytes).append(offset_bytes - tag.bytes.size(), '\0');
    } else {
      append(entries, data_offset + data.size(), offset_bytes);
      data.append(tag.bytes).append(tag.bytes.size() % 2, '\0');
    }
  }
  append(entries, next, offset_bytes);
  return entries + data;
}

}  // namespace warplight::io
