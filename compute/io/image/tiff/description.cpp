#include "compute/io/image/tiff/description.hpp"

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "compute/io/bytes.hpp"
#include "compute/io/image/statement.hpp"
#include "compute/io/stack/units.hpp"
#include "compute/io/text/encoding.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

// Programs for pictures write their usual dots per inch in centimetres too, or a mere 1.
bool is_calibration(double per_cm, const TiffPage& page) {
  constexpr double kUsual[] = {2.54, 72,  75,  90,  96,  100, 120, 144,  150,  180,
                               200,  240, 300, 350, 360, 400, 600, 1200, 2400, 4800};
  const auto is_near = [&](double dpi) { return std::abs(per_cm * 2.54 / dpi - 1) < 1e-3; };
  const bool is_ordinary_picture = page.bits == 1 || (page.bits == 8 && page.colours() > 1);
  return std::ranges::none_of(kUsual, is_near) && (!is_ordinary_picture || per_cm >= 1000);
}

bool is_usable(const Look::Range& range) {
  return std::isfinite(range.high - range.low) && range.low < range.high;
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

TiffDescription::TiffDescription(const Tags& first_page, int pages, int samples, Input& input)
    : text_(text_of(first_page, TIFFTAG_IMAGEDESCRIPTION)),
      is_from_imagej_(text_.starts_with("ImageJ=")),
      ome_(ome_image_in(text_, pages, samples, input)) {
  if (is_from_imagej_) read_imagej_channels(first_page);
  if (ome_) names_ = ome_->names;
  if (imagej_number("cf"))
    input.note("ImageJ's calibration of the values is not applied: these are the stored numbers");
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
      if (kind == "labl" && block.size() % 2 == 0) {
        const std::string marked = (is_big_endian ? "\xfe\xff" : "\xff\xfe") + std::string(block);
        names_.emplace_back(head_text(marked));
      }
      if (kind != "luts" || block.size() != 768) continue;
      Palette& palette = palettes_.emplace_back(256);
      for (int i = 0; i < 768; ++i) palette[i % 256][i / 256] = block[i];
    }
  }
  // Each page has a label. They name the channels only if they come round with them.
  const auto channels = static_cast<std::size_t>(imagej_count("channels"));
  const bool are_names = channels > 1 && names_.size() >= channels &&
                         std::equal(names_.begin() + static_cast<std::ptrdiff_t>(channels),
                                    names_.end(), names_.begin());
  names_.resize(are_names ? channels : 0);
}

// tifffile describes an array by its shape, and by its axes if it was told them.
std::optional<PageOrder> TiffDescription::shaped_order(int pages) const {
  if (!text_.starts_with('{') ||
      std::ranges::count(text_, '[') + std::ranges::count(text_, '{') > 1000)
    return std::nullopt;
  const auto json = nlohmann::json::parse(text_, nullptr, false);
  if (!json.is_object() || !json.contains("shape") || !json["shape"].is_array())
    return std::nullopt;
  const std::string axes =
      json.contains("axes") && json["axes"].is_string() ? json["axes"].get<std::string>() : "";
  std::string letters;
  std::vector<std::int64_t> lengths;
  std::int64_t product = 1;
  for (std::size_t i = 0; i < json["shape"].size() && product < pages; ++i) {
    const nlohmann::json& size = json["shape"][i];
    if (!size.is_number_unsigned() || size < 1 || size > pages) return std::nullopt;
    if (size == 1) continue;
    product *= lengths.emplace_back(size.get<std::int64_t>());
    const bool is_known = i < axes.size() &&
                          std::string_view("TZC").find(axes[i]) != std::string_view::npos &&
                          letters.find(axes[i]) == std::string::npos;
    if (is_known) letters += axes[i];
  }
  if (product != pages || lengths.size() > 3) return std::nullopt;
  if (letters.size() == lengths.size())
    return PageOrder::of(letters, lengths, PageOrder::Naming::by_file);
  return PageOrder::of(std::string_view("TZC").substr(0, lengths.size()), lengths,
                       PageOrder::Naming::guessed);
}

PageOrder TiffDescription::order(int pages, std::string& fault) const {
  if (ome_ && ome_->fault.empty()) return ome_->order;
  if (ome_) fault = ome_->fault;
  if (const auto shaped = shaped_order(pages)) return *shaped;
  std::string letters = "TZC";
  if (const std::string_view own = is_from_imagej_ ? settings_in(text_)["order"] : "";
      std::ranges::is_permutation(own, std::string_view("czt"))) {
    for (int i = 0; i < 3; ++i) letters[2 - i] = static_cast<char>(own[i] - 'a' + 'A');
  }
  std::array<std::int64_t, 3> lengths{};
  double planes = 1;
  for (int i = 0; i < 3; ++i) {
    lengths[i] = std::max<std::int64_t>(imagej_count(letters[i] == 'T'   ? "frames"
                                                     : letters[i] == 'Z' ? "slices"
                                                                         : "channels"),
                                        1);
    planes *= static_cast<double>(lengths[i]);
  }
  if (planes == pages) return PageOrder::of(letters, lengths, PageOrder::Naming::by_file);
  // Programs that save one page of a stack often copy its description, but never without a count.
  const std::int64_t channels = std::clamp<std::int64_t>(imagej_count("channels"), 1, pages);
  const bool names_only_channels = planes == static_cast<double>(channels) && pages % channels == 0;
  if (planes > 1 && !names_only_channels && fault.empty() &&
      (pages > 1 || imagej_count("images") > 1)) {
    fault = fmt::format(
        "its ImageJ description has {} planes, but the file has {}; choose a page with --page",
        planes, pages);
  }
  return PageOrder::of(channels > 1 ? "TC" : "T",
                       std::array{divide_up<std::int64_t>(pages, channels), channels},
                       PageOrder::Naming::guessed);
}

void TiffDescription::describe(const PageOrder& order, PageGrid& grid) const {
  Facts& facts = grid.facts;
  grid.knows_depth =
      ome_ ? ome_->knows_depth : imagej_count("slices") > 1 || imagej_number("spacing");
  grid.implies_depth = !ome_ && imagej_count("slices") > 1 && !imagej_number("spacing");
  if (ome_) facts.placement.time_step_s = ome_->time_step_s;
  if (const auto step = imagej_number("finterval")) {
    const std::string_view unit = settings_in(text_)["tunit"];
    facts.placement.time_step_s = seconds_in(unit.empty() ? "s" : unit, *step);
  }
  const int channels = order.length(Dimension::c);
  if (channels == 1 || grid.page.channels > 1) return;
  if (!names_.empty())
    facts.channel_names = std::make_shared<const std::vector<std::string>>(names_);
  Look look;
  if (facts.look && facts.look->range_is_depth)
    look = {.range = facts.look->range, .range_is_depth = true};
  Palette colours = ome_ ? ome_->colours : Palette();
  for (const Palette& palette : palettes_) colours.push_back(palette.back());
  // Channels that are all white could not be told apart.
  const bool are_own =
      std::ssize(colours) == channels && std::ranges::count(colours, colours[0]) < channels;
  for (int c = 0; c < channels; ++c)
    look.channel_colours.push_back(are_own ? colours[c] : Look{}.colour_of_channel(c, channels));
  if (std::ranges::all_of(ranges_, is_usable)) look.channel_ranges = ranges_;
  facts.look = shared(std::move(look));
}

std::optional<double> TiffDescription::imagej_number(std::string_view key) const {
  return is_from_imagej_ ? number_from(settings_in(text_)[key]) : std::nullopt;
}

std::int64_t TiffDescription::imagej_count(std::string_view key) const {
  return is_from_imagej_ ? count_from(settings_in(text_)[key]).value_or(0) : 0;
}

std::optional<PixelSpacing> TiffDescription::spacing(const TiffPage& page, const Tags& tags) const {
  if (ome_ && ome_->spacing) return ome_->spacing;
  const double across = number_of(tags, TIFFTAG_XRESOLUTION);
  const double down = number_of(tags, TIFFTAG_YRESOLUTION, across);
  if (is_from_imagej_) {
    auto settings = settings_in(text_);
    const std::string_view unit = settings["unit"];
    const auto ratio = [&](std::string_view key) {
      return length_ratio(settings[key], unit).value_or(1);
    };
    // ImageJ leaves out a spacing of 1.
    std::optional<double> depth = imagej_number("spacing");
    if (imagej_count("slices") > 1) depth = std::abs(depth.value_or(1));
    if (depth) *depth *= ratio("zunit");
    const bool has_size = across > 0 && down > 0;
    const double x = has_size ? 1 / across : 1;
    const double y = has_size ? ratio("yunit") / down : 1;
    auto known = spacing_in(unit, x, y, depth);
    if (known && has_size) return known;
    known = spacing_in("m", x, y, depth);
    if (known && imagej_count("slices") > 1 && known->z != x) return PixelSpacing{x, y, known->z};
    if (!unit.empty()) return std::nullopt;
  }
  if (across <= 0 || down <= 0) return std::nullopt;
  if (count_of(tags, TIFFTAG_RESOLUTIONUNIT) != RESUNIT_CENTIMETER ||
      !is_calibration(across, page)) {
    return std::nullopt;
  }
  return across > 10 ? spacing_in("um", 1e4 / across, 1e4 / down)
                     : spacing_in("mm", 10 / across, 10 / down);
}

Look TiffDescription::look(const TiffPage& page, const Tags& tags, int shown) const {
  Look look;
  if (ome_ && page.samples > 1 && std::ssize(ome_->colours) == page.samples)
    look.channel_colours = ome_->colours;
  if (!is_from_imagej_ || page.samples > 1) return look;
  const auto channel = static_cast<std::size_t>(shown);
  // ImageJ gives a map of 256 colours to 16-bit and float pages too.
  look.palette = channel < palettes_.size() ? palettes_[channel] : palette_in(tags);
  if (look.palette == grey_palette()) look.palette.clear();
  const Look::Range range =
      channel < ranges_.size()
          ? ranges_[channel]
          : Look::Range{imagej_number("min").value_or(0), imagej_number("max").value_or(0)};
  const bool is_whole_byte = page.bits == 8 && range == Look::Range{0, 255};
  if (is_usable(range) && !is_whole_byte) look.range = range;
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

}  // namespace warplight::io
