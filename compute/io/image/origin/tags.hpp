#pragma once

// Directories of tags, which TIFF, EXIF and most camera RAW formats share. libtiff neither hands
// over nor writes a tag as it stands, and libexif sees only the first 64 kB of a file.

#include <span>

#include "compute/core/facts/origin.hpp"
#include "compute/io/input.hpp"

namespace warplight::io {

namespace tag_type {
inline constexpr std::uint16_t kByte = 1;
inline constexpr std::uint16_t kText = 2;
inline constexpr std::uint16_t kShort = 3;
inline constexpr std::uint16_t kLong = 4;
inline constexpr std::uint16_t kRational = 5;
inline constexpr std::uint16_t kOpaque = 7;
inline constexpr std::uint16_t kDouble = 12;
inline constexpr std::uint16_t kLong8 = 16;
}  // namespace tag_type

/// Empty if the tag is absent, or not of numbers.
std::vector<double> numbers_of(const Tags& tags, std::uint16_t id);
double number_of(const Tags& tags, std::uint16_t id, double absent = 0);
/// The first number as a position or a code: 0 if it is absent or cannot be one.
std::uint64_t count_of(const Tags& tags, std::uint16_t id);
/// Empty if the tag is absent.
std::string_view bytes_of(const Tags& tags, std::uint16_t id);
/// Up to the first NUL.
std::string_view text_of(const Tags& tags, std::uint16_t id);

Tag text_tag(std::string_view text);
/// `type` is kShort, kLong, kLong8, kRational or kDouble.
Tag number_tag(std::uint16_t type, const std::vector<double>& numbers);

/// Reads the directories of content that begins with a TIFF header.
class TagReader {
 public:
  /// Throws if there is no such header. The caller keeps `input` alive.
  explicit TagReader(const Input& input);

  std::uint64_t first_offset() const { return first_offset_; }
  /// Entries that lie outside the content are left out, and so is such a directory.
  Tags read(std::uint64_t offset, const std::function<bool(std::uint16_t)>& is_wanted);
  /// The directory that follows the last one read, or 0.
  std::uint64_t next_offset() const { return next_offset_; }
  bool is_big_endian() const { return is_big_endian_; }
  /// Whether anything wanted has been left out.
  bool met_damage() const { return met_damage_; }

 private:
  std::uint64_t word(std::string_view bytes, std::size_t offset, int size) const;
  std::optional<std::string> fetch(std::uint64_t offset, std::uint64_t count);

  const Input& input_;
  bool is_big_endian_ = false;
  int offset_bytes_ = 4;
  std::uint64_t first_offset_ = 0;
  std::uint64_t next_offset_ = 0;
  bool met_damage_ = false;
};

/// The header of a little-endian TIFF or BigTIFF.
std::string tiff_header(std::uint64_t first_offset, bool is_big = false);

/// A directory and its data, to be stored at `offset` and followed by the one at `next`. The
/// offset and the length are even.
std::string directory_bytes(const Tags& tags, std::uint64_t offset, bool is_big = false,
                            std::uint64_t next = 0);

}  // namespace warplight::io
