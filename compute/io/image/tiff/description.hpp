#pragma once

// What ImageJ, OME, tifffile and GDAL say of a TIFF's pixels, beyond what TIFF itself can.

#include "compute/io/image/looks.hpp"
#include "compute/io/image/origin/tags.hpp"
#include "compute/io/image/tiff/ome.hpp"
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
  /// The file has so many pages, the first of which has so many samples.
  TiffDescription(const Tags& first_page, int pages, int samples, Input& input);

  bool is_from_imagej() const { return is_from_imagej_; }
  /// A count in ImageJ's description, or 0.
  std::int64_t imagej_count(std::string_view key) const;

  /// The order of so many pages. If they are not those that are described, `fault` says so.
  PageOrder order(int pages, std::string& fault) const;
  /// Adds what is said of all the pages together.
  void describe(const PageOrder& order, PageGrid& grid) const;

  /// `tags` are those of the page, and `shown` is the channel that it holds.
  std::optional<PixelSpacing> spacing(const TiffPage& page, const Tags& tags) const;
  Look look(const TiffPage& page, const Tags& tags, int shown) const;
  Names channel_names(const TiffPage& page, const Tags& tags) const;

 private:
  void read_imagej_channels(const Tags& tags);
  std::optional<PageOrder> shaped_order(int pages) const;
  std::optional<double> imagej_number(std::string_view key) const;

  std::string text_;
  bool is_from_imagej_;
  // For each channel, where the file has them.
  std::vector<Look::Range> ranges_;
  std::vector<Palette> palettes_;
  std::vector<std::string> names_;
  std::optional<OmeImage> ome_;
};

/// The page's colour map; empty if it has none.
Palette palette_in(const Tags& tags);

/// The tags by which ImageJ and its like find a value's spacing and look. They may set the
/// photometric interpretation. Each page has so many samples.
Tags imagej_tags(const Shape& shape, const Facts& facts, int samples);

}  // namespace warplight::io
