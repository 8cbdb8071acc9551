#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "compute/io/bytes.hpp"
#include "compute/io/format.hpp"
#include "compute/io/image/fit.hpp"
#include "compute/io/image/origin/carry.hpp"
#include "compute/io/image/pixels.hpp"

namespace warplight::io {
namespace {

std::string_view chunk_of(const WebPDemuxer& file, const char* name) {
  WebPChunkIterator found{};
  if (WebPDemuxGetChunk(&file, name, 1, &found) == 0) return {};
  return {reinterpret_cast<const char*>(found.chunk.bytes), found.chunk.size};
}

Value read_webp(Input& input) {
  const std::string_view bytes = input.all();
  require_plausible(8.0 + little_endian<std::uint32_t>(bytes, 4), bytes.size());
  const WebPData data{unsigned_data(bytes), bytes.size()};
  const Owned<WebPDemuxer*, WebPDemuxDelete> file(WebPDemux(&data));
  WebPIterator frame{};
  if (!file || WebPDemuxGetFrame(file.get(), 1, &frame) == 0) {
    throw damaged_error("WebP", "it holds no image");
  }
  if (frame.num_frames > 1) input.note("read only the first frame of the animation");
  // A frame of an animation may cover only a part of the canvas, whose rest is transparent.
  const std::uint32_t width = WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_WIDTH);
  const std::uint32_t height = WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_HEIGHT);
  const bool is_covered = 1.0 * frame.width * frame.height == 1.0 * width * height;
  const Shape shape =
      Shape::image(DType::u8, width, height, frame.has_alpha != 0 || !is_covered ? 4 : 3);
  require_plausible_photo(1.0 * width * height, bytes.size());
  Storage image = Storage::allocate(shape);
  const View view = image.view();
  if (!is_covered) std::memset(view.data, 0, view.stride * view.height);
  const auto decode = view.channels == 4 ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
  const std::ptrdiff_t corner = frame.y_offset * view.stride + frame.x_offset * view.channels;
  if (decode(frame.fragment.bytes, frame.fragment.size, view.row<std::uint8_t>(0) + corner,
             view.stride * view.height - corner, static_cast<int>(view.stride)) == nullptr) {
    throw damaged_error("WebP", "its pixels cannot be decoded");
  }
  Origin origin{.xmp = std::string(chunk_of(*file, "XMP "))};
  const ExifAdvice advice = read_exif(chunk_of(*file, "EXIF"), origin, input);
  return finish_photo(
      std::move(image),
      {.alpha = Alpha::straight, .colour = {.profile = profile_from(chunk_of(*file, "ICCP"))}},
      std::move(origin), advice);
}

void fill_picture(const ConstView& view, WebPPicture& picture) {
  const int step = view.channels >= 3 ? 1 : 0;  // Grey goes into all three colours.
  for (int y = 0; y < view.height; ++y) {
    const std::uint8_t* pixel = view.row<std::uint8_t>(y);
    for (int x = 0; x < view.width; ++x, pixel += view.channels) {
      const std::uint32_t alpha = view.channels % 2 == 0 ? pixel[view.channels - 1] : 255;
      picture.argb[y * picture.argb_stride + x] =
          alpha << 24 | pixel[0] << 16 | pixel[step] << 8 | pixel[2 * step];
    }
  }
}

void write_container(const WebPData& encoded, const Value& image, Output& output) {
  const Origin origin = carried_origin({.name = "WebP"}, image, output);
  const std::string exif = exif_block(origin);
  const auto file = owned<WebPMuxDelete>(WebPMuxCreate(&encoded, 0));
  const auto add = [&](const char* name, std::string_view content) {
    const WebPData chunk{unsigned_data(content), content.size()};
    if (!content.empty() && WebPMuxSetChunk(file.get(), name, &chunk, 0) != WEBP_MUX_OK) {
      throw std::bad_alloc();
    }
  };
  add("ICCP", profile_bytes(image));
  add("EXIF", exif);
  add("XMP ", origin.xmp);
  // Readers pass over a chunk that they do not know.
  const std::string padding(padding_for_photo(image.shape(), encoded.size), '\0');
  add("JUNK", padding);
  WebPData bytes{};
  const auto owner = owned<WebPDataClear>(&bytes);
  if (WebPMuxAssemble(file.get(), &bytes) != WEBP_MUX_OK) throw std::bad_alloc();
  output.write(bytes.bytes, bytes.size);
}

void write_webp(const Value& value, Output& output) {
  const std::optional<int> quality = output.options().quality;
  const Value image = fit_to({.name = "WebP",
                              .has_grey = false,
                              .is_lossy = quality.has_value(),
                              .longest_side = WEBP_MAX_DIMENSION},
                             value, output);
  const ConstView view = image.host().view();
  if (view.channels < 3) output.note("WebP has no grey, so the three colours are equal");
  WebPConfig config{};
  WebPPicture picture{};
  if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0) {
    throw Error("libwebp is not the version that Warplight was built with; rebuild it");
  }
  if (quality) {
    config.quality = static_cast<float>(*quality);
  } else {
    WebPConfigLosslessPreset(&config, 0);
    config.exact = 1;  // keeps the colours of transparent pixels
  }
  WebPMemoryWriter encoded{};
  WebPMemoryWriterInit(&encoded);
  const auto encoded_owner = owned<WebPMemoryWriterClear>(&encoded);
  const auto picture_owner = owned<WebPPictureFree>(&picture);
  picture.use_argb = 1;
  picture.width = view.width;
  picture.height = view.height;
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &encoded;
  if (WebPPictureAlloc(&picture) == 0) throw std::bad_alloc();
  fill_picture(view, picture);
  if (WebPEncode(&config, &picture) == 0) {
    if (picture.error_code <= VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY) throw std::bad_alloc();
    throw Error("it has too much detail for lossy WebP; lower --quality, or leave it out");
  }
  write_container({encoded.mem, encoded.size}, image, output);
}

bool is_webp(std::string_view head) {
  return head.size() >= 12 && head.starts_with("RIFF") && head.substr(8, 4) == "WEBP";
}

}  // namespace

Format webp_format() {
  return {
      .info = {.name = "WebP", .extensions = {".webp"}, .writable = {Kind::image, Kind::matrix}},
      .recognises = is_webp,
      .read = read_webp,
      .write = write_webp};
}

}  // namespace warplight::io
