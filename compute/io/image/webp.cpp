#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "compute/io/bytes.hpp"
#include "compute/io/format.hpp"
#include "compute/io/image/fit.hpp"
#include "compute/io/image/pixels.hpp"

namespace warplight::io {
namespace {

template <class T>
using Owner = std::unique_ptr<T, void (*)(T*)>;

std::string_view chunk_of(const WebPDemuxer& file, const char* name) {
  WebPChunkIterator found{};
  if (WebPDemuxGetChunk(&file, name, 1, &found) == 0) return {};
  return {reinterpret_cast<const char*>(found.chunk.bytes), found.chunk.size};
}

Value read_webp(Input& input) {
  const std::string_view bytes = input.all();
  require_plausible(8.0 + little_endian<std::uint32_t>(bytes, 4), bytes.size());
  const WebPData data{unsigned_data(bytes), bytes.size()};
  const Owner<WebPDemuxer> file(WebPDemux(&data), WebPDemuxDelete);
  WebPIterator frame{};
  if (!file || WebPDemuxGetFrame(file.get(), 1, &frame) == 0) {
    throw damaged_error("WebP", "it holds no image");
  }
  if (frame.num_frames > 1) input.note("read only the first frame of the animation");
  Storage image = Storage::allocate(
      Shape::image(DType::u8, frame.width, frame.height, frame.has_alpha != 0 ? 4 : 3));
  const View view = image.view();
  const auto decode = view.channels == 4 ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
  if (decode(frame.fragment.bytes, frame.fragment.size, view.row<std::uint8_t>(0),
             view.stride * view.height, static_cast<int>(view.stride)) == nullptr) {
    throw damaged_error("WebP", "its pixels cannot be decoded");
  }
  const std::string_view profile = chunk_of(*file, "ICCP");
  return finish_image(upright(std::move(image), exif_orientation(chunk_of(*file, "EXIF"))),
                      {.alpha = Alpha::straight,
                       .colour = {.profile = profile_from(profile.data(), profile.size())}});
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

void write_with_profile(const WebPData& image, std::span<const std::uint8_t> profile,
                        Output& output) {
  const Owner<WebPMux> file(WebPMuxCreate(&image, 0), WebPMuxDelete);
  const WebPData chunk{profile.data(), profile.size()};
  WebPData bytes{};
  const Owner<WebPData> owner(&bytes, WebPDataClear);
  if (!file || WebPMuxSetChunk(file.get(), "ICCP", &chunk, 0) != WEBP_MUX_OK ||
      WebPMuxAssemble(file.get(), &bytes) != WEBP_MUX_OK) {
    throw std::bad_alloc();
  }
  output.write(bytes.bytes, bytes.size);
}

void write_webp(const Value& value, Output& output) {
  const Value image = fit_to({.name = "WebP", .longest_side = WEBP_MAX_DIMENSION}, value, output);
  const ConstView view = image.host().view();
  if (view.channels < 3) output.note("WebP has no grey, so the three colours are equal");
  WebPConfig config{};
  WebPPicture picture{};
  if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0) {
    throw Error("libwebp is not the version that Warplight was built with; rebuild it");
  }
  WebPConfigLosslessPreset(&config, 0);
  config.exact = 1;  // keeps the colours of transparent pixels
  WebPMemoryWriter encoded{};
  WebPMemoryWriterInit(&encoded);
  const Owner<WebPMemoryWriter> encoded_owner(&encoded, WebPMemoryWriterClear);
  const Owner<WebPPicture> picture_owner(&picture, WebPPictureFree);
  picture.use_argb = 1;
  picture.width = view.width;
  picture.height = view.height;
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &encoded;
  if (WebPPictureAlloc(&picture) == 0) throw std::bad_alloc();
  fill_picture(view, picture);
  // With a valid size and lossless settings, only memory can fail.
  if (WebPEncode(&config, &picture) == 0) throw std::bad_alloc();
  if (const auto profile = profile_for(value, 3, output); !profile.empty()) {
    write_with_profile({encoded.mem, encoded.size}, profile, output);
  } else {
    output.write(encoded.mem, encoded.size);
  }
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
