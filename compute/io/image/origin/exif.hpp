#pragma once

#include "compute/io/image/origin/tags.hpp"

namespace warplight::io {

namespace exif_tag {
inline constexpr std::uint16_t kDescription = 270;
inline constexpr std::uint16_t kMake = 271;
inline constexpr std::uint16_t kModel = 272;
inline constexpr std::uint16_t kArtist = 315;
inline constexpr std::uint16_t kCopyright = 33432;
inline constexpr std::uint16_t kExposure = 33434;
inline constexpr std::uint16_t kFNumber = 33437;
inline constexpr std::uint16_t kIso = 34855;
inline constexpr std::uint16_t kDateTaken = 36867;
inline constexpr std::uint16_t kFocalLength = 37386;
}  // namespace exif_tag

/// What EXIF says of how to read the pixels. It is applied, and so is not carried.
struct ExifAdvice {
  int orientation = 1;
  bool is_adobe_rgb = false;  ///< Cameras say this in place of a profile.
};

/// Adds to `origin` the EXIF, XMP and resolution of the directory at `offset`. What is there wins.
ExifAdvice read_exif(TagReader& reader, std::uint64_t offset, Origin& origin);

/// The same for an EXIF block, with or without JPEG's prefix. It may be empty, or damaged.
ExifAdvice read_exif(std::string_view block, Origin& origin, Input& input);

/// Makes the tags true of an upright image of this value.
void correct_exif(Exif& exif, const Value& value);

/// The tags for a TIFF's first directory. The directories that they point to are appended to
/// `bytes`, whose first is at `offset` in the file.
Tags exif_tags(const Origin& origin, std::uint64_t offset, bool is_big, std::string& bytes);

/// An EXIF block with no prefix, or nothing if there is neither a tag nor a resolution.
std::string exif_block(const Origin& origin);

inline constexpr double kInchesInMetre = 1 / 0.0254;

/// From a density that a file states, in dots for a unit of so many `inches`.
std::optional<DotsPerInch> dots_per_inch(double across, double down, double inches);

}  // namespace warplight::io
