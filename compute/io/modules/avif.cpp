#include <algorithm>
#include <memory>

#include <avif/avif.h>

#include "compute/core/handles.hpp"
#include "compute/io/modules/codec.hpp"

namespace warplight::io {
namespace {

using Cause = CodecError::Cause;

void check(avifResult result, const avifDiagnostics& diagnostics = {}) {
  if (result == AVIF_RESULT_OK) return;
  if (result == AVIF_RESULT_OUT_OF_MEMORY) throw std::bad_alloc();
  const bool is_unsupported =
      result == AVIF_RESULT_NOT_IMPLEMENTED || result == AVIF_RESULT_REFORMAT_FAILED ||
      result == AVIF_RESULT_UNSUPPORTED_DEPTH || result == AVIF_RESULT_NO_CODEC_AVAILABLE;
  throw CodecError(result == AVIF_RESULT_TRUNCATED_DATA ? Cause::truncated
                   : is_unsupported                     ? Cause::unsupported
                                                        : Cause::damaged,
                   diagnostics.error[0] != '\0' ? diagnostics.error : avifResultToString(result));
}

std::string text_of(const avifRWData& data) { return {data.data, data.data + data.size}; }

const std::uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const std::uint8_t*>(text.data());
}

// The picture is turned against the clock, and then mirrored.
int orientation_of(const avifImage& image) {
  constexpr int kOrientations[4][3] = {{1, 4, 2}, {8, 5, 7}, {3, 2, 4}, {6, 7, 5}};
  const int turns = (image.transformFlags & AVIF_TRANSFORM_IROT) != 0 ? image.irot.angle % 4 : 0;
  const bool is_mirrored = (image.transformFlags & AVIF_TRANSFORM_IMIR) != 0;
#if AVIF_VERSION_MAJOR >= 1
  return kOrientations[turns][is_mirrored ? 1 + image.imir.axis % 2 : 0];
#else
  return kOrientations[turns][is_mirrored ? 1 + image.imir.mode % 2 : 0];
#endif
}

// The part that is meant to be seen.
avifCropRect aperture_of(const avifImage& image) {
  avifCropRect part{};
  avifDiagnostics unused{};
  if ((image.transformFlags & AVIF_TRANSFORM_CLAP) == 0 ||
      avifCropRectConvertCleanApertureBox(&part, &image.clap, image.width, image.height,
                                          image.yuvFormat, &unused) == AVIF_FALSE) {
    return {0, 0, image.width, image.height};
  }
  return part;
}

avifRGBImage rgb_over(const avifImage& image, const ConstView& view, std::uint32_t depth) {
  avifRGBImage rgb{};
  avifRGBImageSetDefaults(&rgb, &image);
  rgb.depth = depth;
  rgb.format = view.channels == 4 ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
  // libavif has one type for the pixels that it reads and those that it writes.
  rgb.pixels = const_cast<std::uint8_t*>(view.row<std::uint8_t>(0));
  rgb.rowBytes = static_cast<std::uint32_t>(view.stride);
  return rgb;
}

Decoded decode(std::string_view file, Receiver& receiver) {
  const auto decoder = owned<avifDecoderDestroy>(avifDecoderCreate());
  decoder->maxThreads = receiver.threads();
  decoder->strictFlags = AVIF_STRICT_DISABLED;  // Many early files lack a box that is now required.
  check(avifDecoderSetIOMemory(decoder.get(), bytes_of(file), file.size()));
  check(avifDecoderParse(decoder.get()), decoder->diag);
  const double pixels = 1.0 * decoder->image->width * decoder->image->height;
  receiver.expect(pixels, decoder->image->depth > 8 ? 16 : 8);
  // The AV1 stream states a size of its own, which may not be far past the one just checked.
  decoder->imageSizeLimit =
      static_cast<std::uint32_t>(std::min<double>(2 * pixels + (1 << 20), decoder->imageSizeLimit));
  check(avifDecoderNextImage(decoder.get()), decoder->diag);

  const avifImage& whole = *decoder->image;
  const avifCropRect aperture = aperture_of(whole);
  const auto part = owned<avifImageDestroy>(avifImageCreateEmpty());
  check(avifImageSetViewRect(part.get(), &whole, &aperture));
  const View view = receiver.allocate(whole.depth > 8 ? DType::u16 : DType::u8, part->width,
                                      part->height, whole.alphaPlane != nullptr ? 4 : 3);
  const bool is_grey = whole.yuvFormat == AVIF_PIXEL_FORMAT_YUV400;
  avifRGBImage rgb = rgb_over(*part, view, whole.depth > 8 && !is_grey ? 16 : whole.depth);
  check(avifImageYUVToRGB(part.get(), &rgb));
  Decoded decoded{.white = (1 << rgb.depth) - 1.0,
                  .stored_bits = static_cast<int>(whole.depth),
                  .is_grey = is_grey,
                  .profile = text_of(whole.icc),
                  .primaries = whole.colorPrimaries,
                  .transfer = whole.transferCharacteristics,
                  .orientation = orientation_of(whole),
                  .exif = text_of(whole.exif),
                  .xmp = text_of(whole.xmp)};
  if (decoder->imageCount > 1) decoded.notes = {"read only the first frame of the animation"};
  return decoded;
}

void fill_grey(avifImage& image, const ConstView& view) {
  check(avifImageAllocatePlanes(&image, view.channels == 2 ? AVIF_PLANES_ALL : AVIF_PLANES_YUV));
  const float scale = static_cast<float>((1 << image.depth) - 1) / full_scale(view.dtype);
  for (int c = 0; c < view.channels; ++c) {
    const View plane{reinterpret_cast<std::byte*>(c == 0 ? image.yuvPlanes[0] : image.alphaPlane),
                     view.dtype,
                     view.width,
                     view.height,
                     1,
                     c == 0 ? image.yuvRowBytes[0] : image.alphaRowBytes};
    for (int y = 0; y < view.height; ++y) {
      for (int x = 0; x < view.width; ++x) plane.set(x, y, 0, view.at<float>(x, y, c) * scale);
    }
  }
}

std::string encode(const Encoding& encoding) {
  const ConstView& view = encoding.pixels;
  const bool is_grey = view.channels < 3;
  const auto image = owned<avifImageDestroy>(
      avifImageCreate(view.width, view.height, view.dtype == DType::u8 ? 8 : 12,
                      is_grey ? AVIF_PIXEL_FORMAT_YUV400 : AVIF_PIXEL_FORMAT_YUV444));
  image->yuvRange = AVIF_RANGE_FULL;
  image->matrixCoefficients = encoding.quality == 100 && !is_grey
                                  ? AVIF_MATRIX_COEFFICIENTS_IDENTITY
                                  : AVIF_MATRIX_COEFFICIENTS_BT601;
  if (encoding.profile.empty()) {
    image->colorPrimaries = AVIF_COLOR_PRIMARIES_BT709;
    image->transferCharacteristics = AVIF_TRANSFER_CHARACTERISTICS_SRGB;
  }
  const auto set = [](avifRWData& field, const auto& bytes) {
    static_cast<void>(
        avifRWDataSet(&field, bytes_of(bytes), bytes.size()));  // Void before libavif 1.
    if (field.size != bytes.size()) throw std::bad_alloc();
  };
  set(image->icc, encoding.profile);
  set(image->exif, encoding.exif);
  set(image->xmp, encoding.xmp);
  if (is_grey) {
    fill_grey(*image, view);
  } else {
    const avifRGBImage rgb = rgb_over(*image, view, 8 * size_of(view.dtype));
    check(avifImageRGBToYUV(image.get(), &rgb));
  }
  const auto encoder = owned<avifEncoderDestroy>(avifEncoderCreate());
  encoder->maxThreads = encoding.threads;
  encoder->speed = 8;
  encoder->autoTiling = AVIF_TRUE;
  encoder->minQuantizer = encoder->maxQuantizer = ((100 - encoding.quality) * 63 + 50) / 100;
  encoder->minQuantizerAlpha = encoder->maxQuantizerAlpha = AVIF_QUANTIZER_LOSSLESS;
  avifRWData bytes{};
  const auto owner = owned<avifRWDataFree>(&bytes);
  check(avifEncoderWrite(encoder.get(), image.get(), &bytes), encoder->diag);
  return text_of(bytes);
}

constexpr Codec kCodec{.decode = decode, .encode = encode};

}  // namespace
}  // namespace warplight::io

const void* warplight_codec() { return &warplight::io::kCodec; }
