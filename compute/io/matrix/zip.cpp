#include "compute/io/matrix/zip.hpp"

#include "compute/io/bytes.hpp"
#include "compute/io/inflate.hpp"

namespace warplight::io {
namespace {

constexpr int kStored = 0;
constexpr int kDeflated = 8;

std::string read_directory(const Input& input) {
  constexpr std::uint64_t kLongestTail = 65535 + 42;  // a comment and the two closing records
  constexpr std::size_t kLocatorBytes = 20;
  const std::uint64_t tail_bytes = std::min(input.size(), kLongestTail);
  const std::string tail = input.read(input.size() - tail_bytes, tail_bytes);
  const std::size_t end = tail.rfind("PK\5\6");
  if (end == std::string::npos) throw truncated_error();
  if (end >= kLocatorBytes && slice(tail, end - kLocatorBytes, 4) == "PK\6\7") {
    const std::string zip64 =
        input.read(little_endian<std::uint64_t>(tail, end - kLocatorBytes + 8), 56);
    return input.read(little_endian<std::uint64_t>(zip64, 48),
                      little_endian<std::uint64_t>(zip64, 40));
  }
  return input.read(little_endian<std::uint32_t>(tail, end + 16),
                    little_endian<std::uint32_t>(tail, end + 12));
}

// Each size that does not fit in 32 bits is in an extra field, in this order.
void apply_zip64(std::string_view extras, ZipMember& member) {
  while (extras.size() >= 4) {
    const std::string_view field = slice(extras, 4, little_endian<std::uint16_t>(extras, 2));
    if (little_endian<std::uint16_t>(extras, 0) == 1) {
      std::size_t offset = 0;
      for (std::uint64_t* size : {&member.bytes, &member.packed_bytes, &member.header_offset}) {
        if (*size != UINT32_MAX) continue;
        *size = little_endian<std::uint64_t>(field, offset);
        offset += 8;
      }
    }
    extras.remove_prefix(4 + field.size());
  }
}

std::string read_packed(const ZipMember& member, std::uint64_t count, const Input& input) {
  if (member.method != kStored && member.method != kDeflated) {
    throw Error("ZIP method {} is not supported; save it with numpy.savez_compressed",
                member.method);
  }
  const std::string header = input.read(member.header_offset, 30);
  return input.read(member.header_offset + header.size() +
                        little_endian<std::uint16_t>(header, 26) +
                        little_endian<std::uint16_t>(header, 28),
                    std::min(count, member.packed_bytes));
}

}  // namespace

std::vector<ZipMember> zip_members(const Input& input) {
  constexpr std::size_t kFixedBytes = 46;
  const std::string directory = read_directory(input);
  std::vector<ZipMember> members;
  for (std::string_view rest = directory; !rest.empty();) {
    if (!rest.starts_with("PK\1\2")) throw damaged_error("ZIP", "its directory is unreadable");
    const std::string_view name = slice(rest, kFixedBytes, little_endian<std::uint16_t>(rest, 28));
    const std::string_view extras =
        slice(rest, kFixedBytes + name.size(), little_endian<std::uint16_t>(rest, 30));
    const std::string_view comment = slice(rest, kFixedBytes + name.size() + extras.size(),
                                           little_endian<std::uint16_t>(rest, 32));
    members.push_back({.name = std::string(name),
                       .header_offset = little_endian<std::uint32_t>(rest, 42),
                       .packed_bytes = little_endian<std::uint32_t>(rest, 20),
                       .bytes = little_endian<std::uint32_t>(rest, 24),
                       .crc = little_endian<std::uint32_t>(rest, 16),
                       .method = little_endian<std::uint16_t>(rest, 10)});
    apply_zip64(extras, members.back());
    rest.remove_prefix(kFixedBytes + name.size() + extras.size() + comment.size());
  }
  return members;
}

std::string unzip(const ZipMember& member, Input& input) {
  std::string bytes = read_packed(member, member.packed_bytes, input);
  if (member.method == kDeflated) bytes = inflated(bytes, Wrapping::none, input, member.bytes);
  if (crc_of(bytes) != member.crc) throw damaged_error("ZIP", "a member fails its CRC check");
  return bytes;
}

std::string unzip_head(const ZipMember& member, Input& input) {
  std::string packed = read_packed(member, 1 << 17, input);
  if (member.method == kStored) return packed;
  std::string head;
  inflate_pieces(packed, Wrapping::none, input, [&](std::string_view piece) {
    head = piece;
    return false;
  });
  return head;
}

}  // namespace warplight::io
