#include <unicode/unistr.h>

#include "compute/io/image/tiff/description.hpp"

namespace warplight::io {
namespace {

using namespace tag_type;

template <class T>
std::string raw_bytes(const T* data, std::size_t count = 1) {
  return {reinterpret_cast<const char*>(data), count * sizeof(T)};
}

/// The colour, range and name of each channel: a list of the kinds of block, and then the blocks.
Tags channel_tags(const Shape& shape, const Facts& facts) {
  const Look look = facts.look ? *facts.look : Look{};
  std::vector<std::string> blocks = {"JIJI"};
  const auto announce = [&](std::string_view kind, std::int32_t count) {
    blocks[0] += std::string(kind.rbegin(), kind.rend()) + raw_bytes(&count);
  };
  if (facts.channel_names) {
    announce("labl", shape.grids() * shape.channels);
    for (int page = 0; page < shape.grids() * shape.channels; ++page) {
      const auto name =
          icu::UnicodeString::fromUTF8(facts.channel_names->at(page % shape.channels));
      blocks.push_back(raw_bytes(name.getBuffer(), name.length()));
    }
  }
  if (!look.channel_ranges.empty()) {
    announce("rang", 1);
    blocks.push_back(raw_bytes(look.channel_ranges.data(), look.channel_ranges.size()));
  }
  announce("luts", shape.channels);
  for (int c = 0; c < shape.channels; ++c) {
    std::string& table = blocks.emplace_back();
    for (const int full : look.colour_of_channel(c, shape.channels)) {
      for (int level = 0; level < 256; ++level)
        table += static_cast<char>((level * full + 127) / 255);
    }
  }
  std::vector<double> sizes;
  Tag data{kByte, ""};
  for (const std::string& block : blocks) {
    sizes.push_back(static_cast<double>(block.size()));
    data.bytes += block;
  }
  return {{kImagejCountsTag, number_tag(kLong, sizes)}, {kImagejDataTag, data}};
}

std::string axis_lines(const Shape& shape, const Facts& facts, int channels) {
  if (shape.grids() * channels == 1) return {};
  std::string lines = fmt::format("images={}\n", shape.grids() * channels);
  for (const auto& [key, count] :
       {std::pair("channels", channels), {"slices", shape.planes}, {"frames", shape.times}}) {
    if (count > 1) lines += fmt::format("{}={}\n", key, count);
  }
  lines += channels > 1 ? "hyperstack=true\nmode=composite\n" : "hyperstack=true\n";
  if (facts.placement.time_step_s > 0)
    lines += fmt::format("finterval={}\n", facts.placement.time_step_s);
  return lines;
}

}  // namespace

Tags imagej_tags(const Shape& shape, const Facts& facts, int samples) {
  const int channels = shape.channels / samples;
  Tags tags = channels > 1 ? channel_tags(shape, facts) : Tags();
  std::string lines = axis_lines(shape, facts, channels);
  if (const auto& spacing = facts.placement.spacing) {
    lines += fmt::format("unit={}\n", spacing->unit.empty() ? "pixel" : spacing->unit);
    if (spacing->z != 1 || shape.planes > 1) lines += fmt::format("spacing={}\n", spacing->z);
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
