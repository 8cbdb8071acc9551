#include "compute/io/image/tiff/description.hpp"

#include <pugixml.hpp>

#include "compute/io/bytes.hpp"
#include "compute/io/image/statement.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

using namespace tag_type;

// In micrometres, millimetres or metres. Nothing if the unit is no length, or is a printer's.
std::optional<PixelSpacing> spacing_in(std::string_view unit, double x, double y,
                                       std::optional<double> z = {}) {
  struct Unit {
    std::string_view name;
    const char* ours;
    double times = 1;
    double over = 1;
  };
  constexpr Unit kUnits[] = {{"um", "um"},
                             {"micron", "um"},
                             {"microns", "um"},
                             {"micrometer", "um"},
                             {"µm", "um"},
                             {"μm", "um"},
                             {"\xb5m", "um"},
                             {"\\u00b5m", "um"},
                             {"nm", "um", 1, 1000},
                             {"Å", "um", 1, 1e4},
                             {"\\u00c5", "um", 1, 1e4},
                             {"mm", "mm"},
                             {"cm", "mm", 10},
                             {"m", "m"},
                             {"meter", "m"},
                             {"km", "m", 1000}};
  const std::string lower = lower_case(unit);
  const auto* found = std::ranges::find(kUnits, lower, &Unit::name);
  const auto is_length = [](double length) { return length > 1e-100 && length < 1e100; };
  if (found == std::end(kUnits) || !is_length(x) || !is_length(y)) return std::nullopt;
  const auto ours = [&](double length) { return length * found->times / found->over; };
  return PixelSpacing{ours(x), ours(y), z && is_length(*z) ? ours(*z) : 1, found->ours};
}

// Programs for pictures write their usual dots per inch in centimetres too, or a mere 1.
bool is_calibration(double per_cm, const TiffPage& page) {
  constexpr double kUsual[] = {2.54, 72,  75,  90,  96,  100, 120, 144,  150,  180,
                               200,  240, 300, 350, 360, 400, 600, 1200, 2400, 4800};
  const auto is_near = [&](double dpi) { return std::abs(per_cm * 2.54 / dpi - 1) < 1e-3; };
  const bool is_ordinary_picture = page.bits == 1 || (page.bits == 8 && page.colours() > 1);
  return std::ranges::none_of(kUsual, is_near) && (!is_ordinary_picture || per_cm >= 1000);
}

pugi::xml_node child_called(const pugi::xml_node& root, std::string_view name) {
  return root.find_child([&](const pugi::xml_node& node) {
    const std::string_view whole = node.name();
    return whole.substr(whole.find(':') + 1) == name;
  });
}

std::optional<double> number_attribute(const pugi::xml_node& node, const std::string& name) {
  return number_from(node.attribute(name.c_str()).value());
}

std::vector<std::string> gdal_band_names(std::string_view xml, int bands) {
  pugi::xml_document document;
  document.load_buffer(xml.data(), xml.size());
  std::vector<std::string> names;
  for (const pugi::xml_node& item : document.child("GDALMetadata").children("Item")) {
    const int band = item.attribute("sample").as_int(-1);
    if (item.attribute("role").value() != std::string_view("description")) continue;
    if (band < 0 || band >= bands) continue;
    names.resize(bands);
    names[band] = item.child_value();
  }
  return names;
}

}  // namespace

TiffDescription::TiffDescription(const Tags& first_page)
    : text_(text_of(first_page, TIFFTAG_IMAGEDESCRIPTION)),
      is_from_imagej_(text_.starts_with("ImageJ=")) {
  if (is_from_imagej_) read_imagej_channels(first_page);
  if (text_.find("OME") != std::string::npos) read_ome();
}

// The data is a list of kinds of block with their counts, and then the blocks.
void TiffDescription::read_imagej_channels(const Tags& tags) {
  std::string_view data = bytes_of(tags, kImagejDataTag);
  std::vector<std::string_view> blocks;
  for (const double size : numbers_of(tags, kImagejCountsTag)) {
    if (!(size >= 0 && size <= static_cast<double>(data.size()))) return;
    blocks.push_back(data.substr(0, static_cast<std::size_t>(size)));
    data.remove_prefix(blocks.back().size());
  }
  if (blocks.empty()) return;
  const bool is_big_endian = blocks[0].starts_with("IJIJ");
  std::size_t next = 1;
  for (std::size_t at = 4; at + 8 <= blocks[0].size(); at += 8) {
    std::string kind(blocks[0].substr(at, 4));
    if (!is_big_endian) std::ranges::reverse(kind);
    for (auto count = load<std::uint32_t>(&blocks[0][at + 4], is_big_endian);
         count > 0 && next < blocks.size(); --count) {
      const std::string_view block = blocks[next++];
      for (std::size_t i = 0; kind == "rang" && i + 16 <= block.size(); i += 16) {
        ranges_.push_back(
            {load<double>(&block[i], is_big_endian), load<double>(&block[i + 8], is_big_endian)});
      }
      if (kind != "luts" || block.size() != 768) continue;
      Palette& palette = palettes_.emplace_back(256);
      for (int i = 0; i < 768; ++i) palette[i % 256][i / 256] = block[i];
    }
  }
}

void TiffDescription::read_ome() {
  pugi::xml_document document;
  document.load_buffer(text_.data(), text_.size());
  const pugi::xml_node pixels =
      child_called(child_called(child_called(document, "OME"), "Image"), "Pixels");
  ome_spacing_ = spacing_in(pixels.attribute("PhysicalSizeXUnit").as_string("um"),
                            number_attribute(pixels, "PhysicalSizeX").value_or(0),
                            number_attribute(pixels, "PhysicalSizeY").value_or(0),
                            number_attribute(pixels, "PhysicalSizeZ"));
  for (const pugi::xml_node& channel : pixels.children()) {
    if (!std::string_view(channel.name()).ends_with("Channel")) continue;
    if (const auto name = channel.attribute("Name")) names_.emplace_back(name.value());
    if (const auto colour = channel.attribute("Color")) {
      const auto part = [&](int shift) {
        return static_cast<std::uint8_t>(colour.as_llong() >> shift);
      };
      colours_.push_back({part(24), part(16), part(8)});
    }
  }
}

std::optional<double> TiffDescription::imagej_number(std::string_view key) const {
  return is_from_imagej_ ? number_from(settings_in(text_)[key]) : std::nullopt;
}

std::int64_t TiffDescription::imagej_count(std::string_view key) const {
  return is_from_imagej_ ? count_from(settings_in(text_)[key]).value_or(0) : 0;
}

std::optional<PixelSpacing> TiffDescription::spacing(const TiffPage& page, const Tags& tags) const {
  if (ome_spacing_) return ome_spacing_;
  const double across = number_of(tags, TIFFTAG_XRESOLUTION);
  const double down = number_of(tags, TIFFTAG_YRESOLUTION, across);
  if (across <= 0 || down <= 0) return std::nullopt;
  if (const std::string_view unit = is_from_imagej_ ? settings_in(text_)["unit"] : "";
      !unit.empty()) {
    return spacing_in(unit, 1 / across, 1 / down, imagej_number("spacing"));
  }
  if (count_of(tags, TIFFTAG_RESOLUTIONUNIT) != RESUNIT_CENTIMETER ||
      !is_calibration(across, page)) {
    return std::nullopt;
  }
  return across > 10 ? spacing_in("um", 1e4 / across, 1e4 / down)
                     : spacing_in("mm", 10 / across, 10 / down);
}

Look TiffDescription::look(const TiffPage& page, const Tags& tags, int index) const {
  Look look;
  if (page.samples > 1 && std::ssize(colours_) == page.samples) look.channel_colours = colours_;
  if (!is_from_imagej_ || page.samples > 1) return look;
  const auto channel =
      static_cast<std::size_t>(index % std::max<std::int64_t>(imagej_count("channels"), 1));
  // ImageJ gives a map of 256 colours to 16-bit and float pages too.
  look.palette = channel < palettes_.size() ? palettes_[channel] : palette_in(tags);
  if (look.palette == grey_palette()) look.palette.clear();
  const Look::Range range =
      channel < ranges_.size()
          ? ranges_[channel]
          : Look::Range{imagej_number("min").value_or(0), imagej_number("max").value_or(0)};
  const bool is_whole_byte = page.bits == 8 && range == Look::Range{0, 255};
  if (std::isfinite(range.high - range.low) && range.low < range.high && !is_whole_byte) {
    look.range = range;
  }
  return look;
}

Names TiffDescription::channel_names(const TiffPage& page, const Tags& tags) const {
  std::vector<std::string> names =
      std::ssize(names_) == page.samples
          ? names_
          : gdal_band_names(text_of(tags, kGdalMetadataTag), page.samples);
  if (names.empty()) return nullptr;
  return std::make_shared<const std::vector<std::string>>(std::move(names));
}

Palette palette_in(const Tags& tags) {
  const std::vector<double> entries = numbers_of(tags, TIFFTAG_COLORMAP);
  Palette palette(std::min<std::size_t>(entries.size() / 3, 1 << 16));
  // Entries should fill 16 bits, but some programs store 8, and ImageJ leaves the low 8 empty.
  const auto is_byte = [](double entry) { return entry <= 255; };
  const auto is_shifted = [](double entry) { return std::fmod(entry, 256) == 0; };
  const double unit = std::ranges::all_of(entries, is_byte)      ? 1
                      : std::ranges::all_of(entries, is_shifted) ? 256
                                                                 : 257;
  for (std::size_t i = 0; i < 3 * palette.size(); ++i) {
    palette[i % palette.size()][i / palette.size()] =
        to_pixel<std::uint8_t>(static_cast<float>(std::clamp(entries[i] / unit, 0.0, 255.0)));
  }
  return palette;
}

Tags imagej_tags(const Shape& shape, const Facts& facts) {
  Tags tags;
  std::string lines;
  if (const auto& spacing = facts.placement.spacing) {
    lines += fmt::format("unit={}\n", spacing->unit);
    if (spacing->z != 1) lines += fmt::format("spacing={}\n", spacing->z);
    tags[TIFFTAG_XRESOLUTION] = number_tag(kRational, {1 / spacing->x});
    tags[TIFFTAG_YRESOLUTION] = number_tag(kRational, {1 / spacing->y});
    tags[TIFFTAG_RESOLUTIONUNIT] = number_tag(kShort, {RESUNIT_NONE});
  }
  const Look look = facts.look && shape.channels == 1 ? *facts.look : Look{};
  if (look.range) lines += fmt::format("min={}\nmax={}\n", look.range->low, look.range->high);
  if (look.palette == grey_palette(true)) {
    tags[TIFFTAG_PHOTOMETRIC] = number_tag(kShort, {PHOTOMETRIC_MINISWHITE});
  } else if (!look.palette.empty()) {
    std::vector<double> entries(768);
    for (int i = 0; i < 768; ++i) entries[i] = 257 * look.colour_at(i % 256 / 255.0)[i / 256];
    tags[TIFFTAG_COLORMAP] = number_tag(kShort, entries);
    if (shape.dtype == DType::u8) {
      tags[TIFFTAG_PHOTOMETRIC] = number_tag(kShort, {PHOTOMETRIC_PALETTE});
    }
  }
  if (!tags.empty() || !lines.empty()) {
    tags[TIFFTAG_IMAGEDESCRIPTION] = text_tag("ImageJ=1.11a\n" + lines);
  }
  return tags;
}

}  // namespace warplight::io
