#pragma once

#include "compute/io/input.hpp"

namespace warplight::io {

/// One file in a ZIP archive.
struct ZipMember {
  std::string name;
  std::uint64_t header_offset = 0;
  std::uint64_t packed_bytes = 0;
  std::uint64_t bytes = 0;
  std::uint32_t crc = 0;
  int method = 0;
};

std::vector<ZipMember> zip_members(const Input& input);

/// The member's content, checked against its CRC.
std::string unzip(const ZipMember& member, Input& input);

/// The first few kilobytes of the member's content.
std::string unzip_head(const ZipMember& member, Input& input);

}  // namespace warplight::io
