// The formats that modules decode. Recognising one opens no module.

#include "compute/io/bytes.hpp"
#include "compute/io/format.hpp"
#include "compute/io/image/module.hpp"
#include "compute/io/image/origin/tags.hpp"

namespace warplight::io {
namespace {

using namespace std::string_view_literals;
using Signatures = std::initializer_list<std::string_view>;

constexpr Module kAvif{"AVIF", "avif", "warplight"};
constexpr Module kHeic{"HEIC", "heic", "warplight-heic"};
constexpr Module kJxl{"JPEG XL", "jxl", "warplight"};
constexpr Module kRaw{"camera RAW", "raw", "warplight"};

bool starts_with_any(std::string_view head, Signatures signatures) {
  return std::ranges::any_of(signatures, [&](auto one) { return head.starts_with(one); });
}

// A file of ISO's boxes begins with the list of the brands that it meets.
bool has_brand(std::string_view head, Signatures brands) {
  if (head.size() < 12 || head.substr(4, 4) != "ftyp") return false;
  const std::string_view box = head.substr(0, big_endian<std::uint32_t>(head, 0));
  for (std::size_t at = 8; at < box.size(); at += 4) {
    if (starts_with_any(box.substr(at), brands)) return true;
  }
  return false;
}

bool is_avif(std::string_view head) { return has_brand(head, {"avif", "avis"}); }

bool is_heic(std::string_view head) {
  return has_brand(head, {"heic", "heix", "heim", "heis", "hevc", "hevx", "mif1"}) &&
         !is_avif(head);
}

bool is_jxl(std::string_view head) {
  return starts_with_any(head, {"\xff\x0a"sv, "\0\0\0\x0cJXL \r\n\x87\n"sv});
}

bool is_like_tiff(std::string_view head) { return starts_with_any(head, {"II*\0"sv, "MM\0*"sv}); }

bool is_raw(std::string_view head) {
  return is_like_tiff(head) || has_brand(head, {"crx "}) ||
         starts_with_any(head, {"IIRO\10\0"sv, "IIRS\10\0"sv, "MMOR\0\0"sv, "IIU\0"sv, "\0MRM"sv,
                                "FUJIFILMCCD-RAW"sv, "II\x1a\0\0\0HEAPCCDR"sv});
}

// The first page of such a TIFF is only a thumbnail.
bool is_tiff_of_sensor_data(const Input& input) {
  constexpr std::uint16_t kPhotometric = 262;
  constexpr std::uint16_t kSubdirectories = 330;
  static constexpr std::uint16_t kDngVersion = 50706;
  const std::string head = input.head();
  if (head.size() < 12 || !is_like_tiff(head)) return false;
  if (head.compare(4, 7, "\x10\0\0\0CR\2"sv) == 0) return true;
  TagReader reader(input);
  const auto tags_at = [&](std::uint64_t offset) {
    return reader.read(offset, [](std::uint16_t id) {
      return id == kPhotometric || id == kSubdirectories || id == kDngVersion;
    });
  };
  const auto is_of_sensor = [](const Tags& tags) {
    constexpr std::uint64_t kMosaic = 32803;
    constexpr std::uint64_t kLinearRaw = 34892;
    const std::uint64_t photometric = count_of(tags, kPhotometric);
    return photometric == kMosaic || photometric == kLinearRaw || tags.contains(kDngVersion);
  };
  const Tags first = tags_at(reader.first_offset());
  std::vector<double> others = numbers_of(first, kSubdirectories);
  others.resize(std::min<std::size_t>(others.size(), 8));
  return is_of_sensor(first) || std::ranges::any_of(others, [&](double offset) {
           return offset > 0 && offset < 0x1p32 &&
                  is_of_sensor(tags_at(static_cast<std::uint64_t>(offset)));
         });
}

void write_avif(const Value& value, Output& output) {
  constexpr int kQuality = 90;
  write_with(kAvif,
             {.name = "AVIF", .deepest = DType::u16, .is_lossy = true, .longest_side = 16384},
             output.options().quality.value_or(kQuality), value, output);
  if (value.shape().dtype != DType::u8 && value.facts().role != Role::mask) {
    output.note("AVIF has 12 bits, so 16-bit levels are rounded; .jxl and .png keep 16");
  }
}

void write_jxl(const Value& value, Output& output) {
  const int quality = output.options().quality.value_or(100);
  write_with(kJxl,
             {.name = "JPEG XL",
              .deepest = DType::u16,
              .is_lossy = quality < 100,
              .longest_side = 1 << 18},
             quality, value, output);
}

}  // namespace

Format avif_format() {
  return {
      .info = {.name = "AVIF", .extensions = {".avif"}, .writable = {Kind::image, Kind::matrix}},
      .recognises = is_avif,
      .read = [](Input& input) { return read_with(kAvif, input); },
      .write = write_avif};
}

Format heic_format() {
  return {.info = {.name = "HEIC", .extensions = {".heic", ".heif", ".hif"}},
          .recognises = is_heic,
          .read = [](Input& input) { return read_with(kHeic, input); }};
}

Format jxl_format() {
  return {
      .info = {.name = "JPEG XL", .extensions = {".jxl"}, .writable = {Kind::image, Kind::matrix}},
      .recognises = is_jxl,
      .read = [](Input& input) { return read_with(kJxl, input); },
      .write = write_jxl};
}

Format raw_format() {
  return {.info = {.name = "Camera RAW",
                   .extensions = {".dng", ".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr", ".erf",
                                  ".iiq", ".kdc", ".mef", ".mos", ".mrw", ".nef", ".nrw", ".orf",
                                  ".pef", ".raf", ".rw2", ".rwl", ".sr2", ".srf", ".srw"}},
          .recognises = is_raw,
          .claims = is_tiff_of_sensor_data,
          .read = [](Input& input) { return read_with(kRaw, input); }};
}

}  // namespace warplight::io
