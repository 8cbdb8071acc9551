#include "compute/io/video/pixel_formats.hpp"

#include "compute/core/facts/luma.hpp"
#include "compute/core/text/text.hpp"
#include "compute/io/image/code_points.hpp"

namespace warplight::io {
namespace {

bool has_any_of(const std::string& name, std::initializer_list<const char*> parts) {
  return std::ranges::any_of(
      parts, [&](const char* part) { return name.find(part) != std::string::npos; });
}

/// Nothing unless it is three planes of YUV that YuvCoding can describe, such as yuv420p10le.
std::optional<YuvCoding> planes_named(const std::string& format) {
  for (const char* family : {"yuv", "yuvj"}) {
    for (const int colour : {420, 422, 440, 444}) {
      for (const int bits : {8, 9, 10, 12, 14, 16}) {
        if (format ==
            fmt::format("{}{}p{}", family, colour, bits > 8 ? fmt::format("{}le", bits) : ""))
          return YuvCoding{.bits = bits, .halves_x = colour < 440, .halves_y = colour % 10 == 0};
      }
    }
  }
  return std::nullopt;
}

void set_matrix(const PixelNames& names, CodedPicture& picture, Input& input) {
  static const std::map<std::string, std::pair<float, float>> shares = {
      {"bt709", {kRedLuma, kBlueLuma}}, {"bt470bg", {0.299F, 0.114F}},
      {"smpte170m", {0.299F, 0.114F}},  {"bt2020nc", {0.2627F, 0.0593F}},
      {"smpte240m", {0.212F, 0.087F}},  {"fcc", {0.30F, 0.11F}}};
  std::string matrix = names.matrix;
  if (matrix.empty()) {
    const bool is_large =
        (picture.width >= 1280 || picture.height > 576) && !names.format.starts_with("yuvj");
    matrix = is_large ? "bt709" : "bt470bg";
    if (is_large) input.note("it names no colour matrix, so BT.709 is taken, as players do for HD");
  }
  const auto found = shares.find(matrix);
  if (found == shares.end())
    throw Error("its colour matrix, {}, is not supported; convert it to BT.709", printable(matrix));
  std::tie(picture.coding.red_share, picture.coding.blue_share) = found->second;
}

/// A screen shows ordinary video as it does sRGB, so only wide colours and ranges need a profile.
Profile profile_named(const PixelNames& names) {
  static const std::map<std::string, int> numbers = {{"bt2020", 9},        {"smpte431", 11},
                                                     {"smpte432", 12},     {"smpte2084", 16},
                                                     {"arib-std-b67", 18}, {"linear", 8}};
  const auto number_of = [](const std::string& name) {
    return numbers.contains(name) ? numbers.at(name) : CodePoints{}.primaries;
  };
  return profile_of({number_of(names.primaries), number_of(names.transfer)}, 3);
}

}  // namespace

void describe_pixels(const PixelNames& names, VideoFile& video, Input& input) {
  video.primaries = names.primaries;
  video.transfer = names.transfer;
  video.profile = profile_named(names);
  YuvCoding& coding = video.picture.coding;
  if (const std::optional<YuvCoding> planes = planes_named(names.format)) {
    const std::string& place = names.chroma_location;
    video.yuv_format = names.format;
    coding = *planes;
    coding.is_full_range = names.range == "pc" || names.format.starts_with("yuvj");
    coding.is_centred_x = place == "center" || place == "top" || place == "bottom";
    coding.is_centred_y = !place.starts_with("top");
    return set_matrix(names, video.picture, input);
  }
  const bool is_deep = (names.format.ends_with("le") || names.format.ends_with("be")) &&
                       !has_any_of(names.format, {"565", "555", "rgb444", "bgr444"});
  const bool has_alpha =
      has_any_of(names.format, {"rgba", "bgra", "argb", "abgr", "yuva", "gbrap", "ya8", "ya16"});
  coding.bits = is_deep ? 16 : 8;
  video.channels = has_alpha ? 4 : names.format.starts_with("gray") ? 1 : 3;
  if (video.channels == 1) video.profile = nullptr;
  video.gpu_codec.reset();
}

}  // namespace warplight::io
