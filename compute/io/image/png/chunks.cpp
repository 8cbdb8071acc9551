#include "compute/io/image/png/chunks.hpp"

#include "compute/io/bytes.hpp"
#include "compute/io/image/code_points.hpp"
#include "compute/io/image/statement.hpp"
#include "compute/io/inflate.hpp"

namespace warplight::io {
namespace {

using namespace std::string_literals;

constexpr std::string_view kXmpKeyword = "XML:com.adobe.xmp";
constexpr std::string_view kStatementKeyword = "Warplight";

// Removes the text up to the first NUL, and that too.
std::string_view take_field(std::string_view& data) {
  const std::string_view field = data.substr(0, data.find('\0'));
  data.remove_prefix(std::min(field.size() + 1, data.size()));
  return field;
}

// Empty, with a note, if it is damaged.
std::string unpacked(std::string_view packed, const char* what, Input& input) {
  constexpr std::size_t kMostBytes = std::size_t{32} << 20;
  try {
    std::string content;
    inflate_pieces(packed, Wrapping::zlib, input, [&](std::string_view piece) {
      if (content.size() > kMostBytes) throw Error("it is too large");
      content += piece;
      return true;
    });
    return content;
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {
    input.note(fmt::format("the {} is damaged and is left out", what));
    return {};
  }
}

// Texts that other formats hold in EXIF move there.
void read_texts(const std::map<std::string_view, std::string_view>& chunks, Origin& origin,
                Input& input) {
  const std::pair<std::string_view, std::uint16_t> keywords[] = {
      {kXmpKeyword, 0},
      {"Author", exif_tag::kArtist},
      {"Copyright", exif_tag::kCopyright},
      {"Description", exif_tag::kDescription}};
  for (const auto& [keyword, tag] : keywords) {
    if (!chunks.contains(keyword)) continue;
    const std::string_view type = chunks.at(keyword).substr(0, 4);
    std::string_view data = chunks.at(keyword).substr(4);
    take_field(data);
    const bool is_packed = type == "zTXt" || (type == "iTXt" && data.starts_with('\1'));
    data.remove_prefix(std::min<std::size_t>(data.size(), type == "tEXt"   ? 0
                                                          : type == "zTXt" ? 1
                                                                           : 2));
    for (int i = 0; i < 2 && type == "iTXt"; ++i)
      take_field(data);  // a language, and a translation
    const std::string text = is_packed ? unpacked(data, "text", input) : std::string(data);
    if (tag == 0) {
      origin.xmp = text;
    } else if (!text.empty()) {
      origin.exif.image.emplace(tag, text_tag(text));
    }
  }
}

std::string dots_in_metre(double dots_in_inch) {
  return big_endian_bytes(static_cast<std::uint32_t>(std::lround(dots_in_inch * kInchesInMetre)));
}

}  // namespace

// stb_image checks no CRC, and would show a damaged file as a wrong picture.
PngChunks read_png_chunks(std::string_view bytes, Input& input) {
  PngChunks chunks;
  std::map<std::string_view, std::string_view> texts;
  for (std::size_t offset = kPngSignature.size();;) {
    const std::size_t size = big_endian<std::uint32_t>(bytes, offset);
    const std::string_view chunk = slice(bytes, offset + 4, size + 4);
    if (crc_of(chunk) != big_endian<std::uint32_t>(bytes, offset + 8 + size)) {
      throw damaged_error("PNG", fmt::format("the chunk at byte {} fails its CRC check", offset));
    }
    const std::string_view type = chunk.substr(0, 4);
    std::string_view data = chunk.substr(4);
    if (type == "IEND") break;
    if (type == "IHDR") chunks.header = data;
    if (type == "eXIf") chunks.exif = data;
    if (type == "tRNS") chunks.has_transparency = true;
    if (type == "IDAT") chunks.pixel_bytes += size;
    if (type == "acTL") input.note("read only the first frame of the animation");
    if (type == "cICP" || type == "iCCP" || type == "sRGB" || type == "gAMA" || type == "cHRM") {
      chunks.colour[type] = data;
    } else if (type == "PLTE") {
      chunks.palette.resize(std::min<std::size_t>(size / 3, 256));
      for (std::size_t i = 0; i < 3 * chunks.palette.size(); ++i)
        chunks.palette[i / 3][i % 3] = data[i];
    } else if (type == "pHYs" && size == 9 && data[8] == 1) {
      chunks.origin.resolution = dots_per_inch(big_endian<std::uint32_t>(data, 0),
                                               big_endian<std::uint32_t>(data, 4), kInchesInMetre);
    } else if (type == "tEXt" || type == "zTXt" || type == "iTXt") {
      const std::string_view keyword = take_field(data);
      if (keyword == kStatementKeyword && type == "tEXt") chunks.statement = data;
      if (texts.size() < 1024) texts[keyword] = chunk;
    }
    offset += size + 12;
    input.progress(0);
  }
  read_texts(texts, chunks.origin, input);
  return chunks;
}

// In PNG's own order of precedence.
Profile png_profile(const PngChunks& chunks, int colours, Input& input) {
  const auto chunk = [&](std::string_view type) {
    return chunks.colour.contains(type) ? chunks.colour.at(type) : std::string_view();
  };
  if (const std::string_view points = chunk("cICP"); points.size() == 4) {
    return profile_of({load<std::uint8_t>(points.data()), load<std::uint8_t>(&points[1])}, colours);
  }
  if (std::string_view data = chunk("iCCP"); !data.empty()) {
    take_field(data);
    return profile_from(unpacked(data.substr(data.empty() ? 0 : 1), "ICC profile", input));
  }
  if (!chunk("sRGB").empty()) return nullptr;
  Primaries primaries = kSrgbPrimaries;
  for (std::size_t i = 0; i < 8 && chunk("cHRM").size() == 32; ++i) {
    primaries[(i + 6) % 8] =
        big_endian<std::int32_t>(chunk("cHRM"), 4 * i) / 1e5;  // White is first.
  }
  const double stated = chunk("gAMA").size() == 4 ? big_endian<std::uint32_t>(chunk("gAMA"), 0) : 0;
  const bool has_gamma = stated >= 1e3 && stated <= 1e7;
  // Programs write 1/2.2 beside sRGB's primaries to mean sRGB.
  const bool is_usual = !has_gamma || std::abs(stated - 45455) < 100;
  if (is_usual && (colours == 1 || are_srgb(primaries))) return nullptr;
  return has_gamma ? make_profile(primaries, 1e5 / stated, colours)
                   : make_profile(primaries, linear_from_srgb, colours);
}

std::vector<PngChunk> png_chunks_for(const Value& image, Output& output) {
  std::vector<PngChunk> chunks = {
      {"tEXt", std::string(kStatementKeyword) + '\0' +
                   statement_text({.facts = image.facts()}, image.shape())}};
  const Origin origin = carried_origin({.name = "PNG", .has_spacing = true}, image, output);
  if (origin.resolution && std::max(origin.resolution->x, origin.resolution->y) < 5e7) {
    chunks.push_back(
        {"pHYs", dots_in_metre(origin.resolution->x) + dots_in_metre(origin.resolution->y) + '\1'});
  }
  if (std::string exif = exif_block(origin); !exif.empty())
    chunks.push_back({"eXIf", std::move(exif)});
  if (!origin.xmp.empty())
    chunks.push_back({"iTXt", std::string(kXmpKeyword) + "\0\0\0\0\0"s + origin.xmp});
  return chunks;
}

}  // namespace warplight::io
