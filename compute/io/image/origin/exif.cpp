#include "compute/io/image/origin/exif.hpp"

#include <algorithm>
#include <cmath>

namespace warplight::io {
namespace {

using namespace tag_type;
using namespace exif_tag;

constexpr std::uint16_t kOrientation = 274;
constexpr std::uint16_t kXResolution = 282;
constexpr std::uint16_t kYResolution = 283;
constexpr std::uint16_t kResolutionUnit = 296;
constexpr std::uint16_t kXmp = 700;
constexpr std::uint16_t kPhotoDirectory = 34665;
constexpr std::uint16_t kLocationDirectory = 34853;
constexpr std::uint16_t kMakerNote = 37500;
constexpr std::uint16_t kColourSpace = 40961;
constexpr std::uint16_t kWidth = 40962;
constexpr std::uint16_t kHeight = 40963;
constexpr std::uint16_t kCompatibilityDirectory = 40965;

bool is_among(std::uint16_t id, std::initializer_list<int> ids) {
  return std::ranges::count(ids, id) > 0;
}

// Only what is known to be harmless is carried: any other tag could hold a preview, a place or an
// offset. These name the document, camera, program, date, author, computer, rating and rights, and
// Windows' title, comment, author, keywords and subject.
bool describes_image(std::uint16_t id) {
  return is_among(id, {269, kDescription, kMake, kModel, 305, 306, kArtist, 316, 18246, 18249,
                       kCopyright, 40091, 40092, 40093, 40094, 40095});
}

// The ranges of EXIF's own tags, less those on compression.
bool describes_photo(std::uint16_t id) {
  return is_among(id, {kExposure, kFNumber, 34850, 34852, kIso, 34856, 37510}) ||
         (id >= 34864 && id <= 34869) || (id >= 36864 && id <= 36882) ||
         (id >= 37377 && id <= 37396) || (id >= 37520 && id <= 37522) ||
         (id >= 37888 && id <= 37893) || (id >= 40960 && id <= kHeight) ||
         (id >= 41483 && id <= 42082) || id == 42240;
}

// Descriptions in which a program has written down the layout of its own file.
bool is_layout(std::string_view description) {
  return description.starts_with("ImageJ=") || description.starts_with("Warplight:") ||
         description.starts_with('{') || description.starts_with('<');
}

void keep(Tags& kept, const Tags& found, bool (*is_kept)(std::uint16_t)) {
  constexpr std::uint16_t kLastPlainType = 12;  // Later ones are offsets, or exist only in BigTIFF.
  for (const auto& [id, tag] : found) {
    if (is_kept(id) && tag.type <= kLastPlainType && !tag.bytes.empty()) kept.emplace(id, tag);
  }
}

void read_resolution(const Tags& tags, Origin& origin) {
  const double unit = number_of(tags, kResolutionUnit, 2);
  const double across = number_of(tags, kXResolution);
  const auto stated = dots_per_inch(across, number_of(tags, kYResolution, across),
                                    unit == 2   ? 1
                                    : unit == 3 ? 1 / 2.54
                                                : 0);
  // Where a file says two things, one is often a default that some program had to fill in.
  const auto is_default = [](const DotsPerInch& dpi) { return dpi.x == 72 || dpi.x == 96; };
  if (stated && (!origin.resolution || (is_default(*origin.resolution) && !is_default(*stated)))) {
    origin.resolution = stated;
  }
}

}  // namespace

std::optional<DotsPerInch> dots_per_inch(double across, double down, double inches) {
  const auto converted = [&](double dots) {
    // Whole dots in a metre, or hundredths in a centimetre, miss a whole number in an inch by this.
    const double exact = dots / inches;
    return inches != 1 && std::abs(exact - std::round(exact)) < 0.026 ? std::round(exact) : exact;
  };
  if (inches <= 0) return std::nullopt;
  const DotsPerInch dpi{converted(across), converted(down)};
  const auto is_sane = [](double dots) { return dots > 0 && dots < 1e8; };
  return is_sane(dpi.x) && is_sane(dpi.y) ? std::optional(dpi) : std::nullopt;
}

ExifAdvice read_exif(TagReader& reader, std::uint64_t offset, Origin& origin) {
  Tags first = reader.read(offset, [](std::uint16_t id) {
    return describes_image(id) ||
           is_among(id, {kOrientation, kXResolution, kYResolution, kResolutionUnit, kXmp,
                         kPhotoDirectory, kLocationDirectory});
  });
  if (is_layout(text_of(first, kDescription))) first.erase(kDescription);
  const Tags photo = reader.read(count_of(first, kPhotoDirectory), [&](std::uint16_t id) {
    origin.had_previews |= id == kMakerNote;
    return describes_photo(id) || id == kCompatibilityDirectory;
  });
  const auto is_of_location = [](std::uint16_t id) { return id < 32; };
  keep(origin.exif.image, first, describes_image);
  keep(origin.exif.photo, photo, describes_photo);
  keep(origin.exif.location, reader.read(count_of(first, kLocationDirectory), is_of_location),
       is_of_location);
  if (origin.xmp.empty()) origin.xmp = bytes_of(first, kXmp);
  read_resolution(first, origin);
  const Tags compatibility =
      reader.read(count_of(photo, kCompatibilityDirectory), [](auto id) { return id == 1; });
  const std::uint64_t orientation = count_of(first, kOrientation);
  return {
      .orientation = orientation >= 1 && orientation <= 8 ? static_cast<int>(orientation) : 1,
      .is_adobe_rgb = count_of(photo, kColourSpace) == 2 ||
                      (count_of(photo, kColourSpace) != 1 && text_of(compatibility, 1) == "R03")};
}

ExifAdvice read_exif(std::string_view block, Origin& origin, Input& input) {
  if (block.starts_with("Exif")) block.remove_prefix(std::min<std::size_t>(block.size(), 6));
  if (block.empty()) return {};
  Input content(input.name(), input.options());
  content.borrow(block);
  ExifAdvice advice;
  try {
    TagReader reader(content);
    advice = read_exif(reader, reader.first_offset(), origin);
    const bool is_whole = !reader.met_damage();
    reader.read(reader.first_offset(), [](std::uint16_t) { return false; });
    origin.had_previews |= reader.next_offset() != 0;
    if (!is_whole) input.note("part of the EXIF data is damaged and is left out");
  } catch (const Error&) {
    input.note("the EXIF data is damaged and is left out");
  }
  return advice;
}

void correct_exif(Exif& exif, const Value& value) {
  if (exif.photo.empty()) return;
  exif.photo[kWidth] = number_tag(kLong, {1.0 * value.shape().cols});
  exif.photo[kHeight] = number_tag(kLong, {1.0 * value.shape().rows});
  constexpr double kUncalibrated = 65535;
  const ColourSpace& colour = value.facts().colour;
  const bool is_srgb =
      !colour.is_linear && (!colour.profile || count_of(exif.photo, kColourSpace) == 1);
  exif.photo[kColourSpace] = number_tag(kShort, {is_srgb ? 1 : kUncalibrated});
  // These count the pixels of the image as it was stored: the subject's place, the sensor's
  // density and its pattern of colours.
  for (const int id : {37396, 41492, 41730}) exif.photo.erase(static_cast<std::uint16_t>(id));
  const auto& map = value.facts().placement.to_file;
  if (!map || std::abs(map->xx) != 1 || std::abs(map->yy) != 1) {
    for (const int id : {41486, 41487, 41488}) exif.photo.erase(static_cast<std::uint16_t>(id));
  }
}

Tags exif_tags(const Origin& origin, std::uint64_t offset, bool is_big, std::string& bytes) {
  Tags tags = origin.exif.image;
  const auto point_to = [&](std::uint16_t id, const Tags& directory) {
    if (directory.empty()) return;
    const std::uint64_t at = offset + bytes.size();
    tags[id] = number_tag(is_big ? kLong8 : kLong, {static_cast<double>(at)});
    bytes += directory_bytes(directory, at, is_big);
  };
  point_to(kPhotoDirectory, origin.exif.photo);
  point_to(kLocationDirectory, origin.exif.location);
  if (origin.resolution) {
    tags[kXResolution] = number_tag(kRational, {origin.resolution->x});
    tags[kYResolution] = number_tag(kRational, {origin.resolution->y});
    tags[kResolutionUnit] = number_tag(kShort, {2});
  }
  if (!tags.empty()) tags[kOrientation] = number_tag(kShort, {1});
  return tags;
}

std::string exif_block(const Origin& origin) {
  // Some readers expect the first directory straight after the header. Its size does not depend on
  // where the others are.
  constexpr std::size_t kHeaderBytes = 8;
  std::string others;
  const Tags trial = exif_tags(origin, 0, false, others);
  if (trial.empty()) return {};
  others.clear();
  const Tags first =
      exif_tags(origin, kHeaderBytes + directory_bytes(trial, 0).size(), false, others);
  return tiff_header(kHeaderBytes) + directory_bytes(first, kHeaderBytes) + others;
}

}  // namespace warplight::io
