#pragma once

// What ImageJ, OME and GDAL say of a TIFF's pixels, beyond what TIFF itself can.

#include "compute/io/image/looks.hpp"
#include "compute/io/image/origin/tags.hpp"
#include "compute/io/image/tiff/samples.hpp"

namespace warplight::io {

inline constexpr std::uint16_t kGdalMetadataTag = 42112;
inline constexpr std::uint16_t kNoDataTag = 42113;
inline constexpr std::uint16_t kImagejCountsTag = 50838;
inline constexpr std::uint16_t kImagejDataTag = 50839;
/// Holds a Statement. It is in the range that TIFF leaves to private use.
inline constexpr std::uint16_t kStatementTag = 65231;

/// What the first page says for all of them.
class TiffDescription {
 public:
  explicit TiffDescription(const Tags& first_page);

  bool is_from_imagej() const { return is_from_imagej_; }
  /// A count in ImageJ's description, or 0.
  std::int64_t imagej_count(std::string_view key) const;

  /// `tags` are those of the page, and `index` counts pages from 0.
  std::optional<PixelSpacing> spacing(const TiffPage& page, const Tags& tags) const;
  Look look(const TiffPage& page, const Tags& tags, int index) const;
  Names channel_names(const TiffPage& page, const Tags& tags) const;

 private:
  void read_imagej_channels(const Tags& tags);
  void read_ome();
  std::optional<double> imagej_number(std::string_view key) const;

  std::string text_;
  bool is_from_imagej_;
  // For each channel, where the file has them.
  std::vector<Look::Range> ranges_;
  std::vector<Palette> palettes_;
  std::vector<std::string> names_;
  Palette colours_;
  std::optional<PixelSpacing> ome_spacing_;
};

/// The page's colour map; empty if it has none.
Palette palette_in(const Tags& tags);

/// The tags by which ImageJ and its like find a value's spacing and look. They may set the
/// photometric interpretation.
Tags imagej_tags(const Shape& shape, const Facts& facts);

}  // namespace warplight::io
