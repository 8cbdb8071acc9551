#include <algorithm>
#include <array>

#include <jxl/decode_cxx.h>
#include <jxl/encode_cxx.h>
#include <jxl/thread_parallel_runner_cxx.h>
#include <jxl/version.h>

#include "compute/io/modules/codec.hpp"

// Until 0.9, the questions on colour took a format that they did not use.
#if JPEGXL_MAJOR_VERSION == 0 && JPEGXL_MINOR_VERSION < 9
#define WARPLIGHT_NO_FORMAT nullptr,
#else
#define WARPLIGHT_NO_FORMAT
#endif

namespace warplight::io {
namespace {

using Cause = CodecError::Cause;

const std::uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const std::uint8_t*>(text.data());
}

std::uint8_t* room_in(std::string& text) { return reinterpret_cast<std::uint8_t*>(text.data()); }

void check(JxlDecoderStatus status) {
  if (status == JXL_DEC_NEED_MORE_INPUT) throw CodecError(Cause::truncated, "it ends early");
  if (status == JXL_DEC_ERROR) throw CodecError(Cause::damaged, "it is invalid");
}

void check(JxlEncoderStatus status) {
  if (status == JXL_ENC_ERROR) throw CodecError(Cause::unsupported, "libjxl refuses it");
}

// The input is left open. Were it closed, a short file would only be called invalid.
JxlDecoderPtr decoder_of(std::string_view file, int events) {
  JxlDecoderPtr decoder = JxlDecoderMake(nullptr);
  if (!decoder) throw std::bad_alloc();
  check(JxlDecoderSubscribeEvents(decoder.get(), events));
  check(JxlDecoderSetDecompressBoxes(decoder.get(), JXL_TRUE));
  check(JxlDecoderSetInput(decoder.get(), bytes_of(file), file.size()));
  return decoder;
}

JxlPixelFormat format_of(const ConstView& view) {
  return {static_cast<std::uint32_t>(view.channels),
          view.dtype == DType::u8    ? JXL_TYPE_UINT8
          : view.dtype == DType::u16 ? JXL_TYPE_UINT16
                                     : JXL_TYPE_FLOAT,
          JXL_NATIVE_ENDIAN, static_cast<std::size_t>(view.stride)};
}

// The boxes may follow any number of frames, so they get a pass of their own.
void read_boxes(std::string_view file, Decoded& decoded) {
  constexpr std::size_t kMostBytes = std::size_t{16} << 20;
  const JxlDecoderPtr decoder = decoder_of(file, JXL_DEC_BOX);
  std::string* box = nullptr;
  while (true) {
    const JxlDecoderStatus status = JxlDecoderProcessInput(decoder.get());
    if (box != nullptr) box->resize(box->size() - JxlDecoderReleaseBoxBuffer(decoder.get()));
    if (status == JXL_DEC_BOX) {
      std::array<char, 4> type{};
      JxlDecoderGetBoxType(decoder.get(), type.data(), JXL_TRUE);
      const std::string_view name(type.data(), type.size());
      box = name == "Exif" ? &decoded.exif : name == "xml " ? &decoded.xmp : nullptr;
      if (box != nullptr && !box->empty()) box = nullptr;
    } else if (status != JXL_DEC_BOX_NEED_MORE_OUTPUT || box == nullptr ||
               box->size() > kMostBytes) {
      break;
    }
    if (box == nullptr) continue;
    const std::size_t used = box->size();
    box->resize(2 * used + 4096);
    JxlDecoderSetBoxBuffer(decoder.get(), room_in(*box) + used, box->size() - used);
  }
  decoded.exif = exif_in_box(decoded.exif);
}

void read_colour(const JxlDecoder* decoder, DType dtype, Decoded& decoded) {
  constexpr auto kTarget = JXL_COLOR_PROFILE_TARGET_DATA;
  JxlColorEncoding colour{};
  if (JxlDecoderGetColorAsEncodedProfile(decoder, WARPLIGHT_NO_FORMAT kTarget, &colour) ==
      JXL_DEC_SUCCESS) {
    decoded.is_linear =
        dtype == DType::f32 && colour.transfer_function == JXL_TRANSFER_FUNCTION_LINEAR;
    const bool is_grey = colour.color_space == JXL_COLOR_SPACE_GRAY;
    const bool has_code_points = colour.white_point == JXL_WHITE_POINT_D65 &&
                                 (is_grey || colour.primaries != JXL_PRIMARIES_CUSTOM) &&
                                 colour.transfer_function != JXL_TRANSFER_FUNCTION_GAMMA;
    if (has_code_points) {
      constexpr int kDisplayP3 = 12;
      decoded.primaries = colour.primaries == JXL_PRIMARIES_P3 ? kDisplayP3 : int{colour.primaries};
      decoded.transfer = colour.transfer_function;
      return;
    }
  }
  std::size_t size = 0;
  check(JxlDecoderGetICCProfileSize(decoder, WARPLIGHT_NO_FORMAT kTarget, &size));
  decoded.profile.resize(size);
  check(JxlDecoderGetColorAsICCProfile(decoder, WARPLIGHT_NO_FORMAT kTarget,
                                       room_in(decoded.profile), size));
}

DType dtype_for(const JxlDecoder* decoder, const JxlBasicInfo& info) {
  // libjxl cannot take a lossy image back to its ICC profile, and gives linear light instead.
  const bool comes_linear = info.uses_original_profile == JXL_FALSE &&
                            JxlDecoderGetColorAsEncodedProfile(
                                decoder, WARPLIGHT_NO_FORMAT JXL_COLOR_PROFILE_TARGET_ORIGINAL,
                                nullptr) != JXL_DEC_SUCCESS;
  if (comes_linear || info.exponent_bits_per_sample > 0 || info.bits_per_sample > 16) {
    return DType::f32;
  }
  return info.bits_per_sample > 8 ? DType::u16 : DType::u8;
}

void read_header(const JxlDecoder* decoder, const JxlBasicInfo& info, Decoded& decoded) {
  for (std::uint32_t i = 0; i < info.num_extra_channels; ++i) {
    JxlExtraChannelInfo channel{};
    check(JxlDecoderGetExtraChannelInfo(decoder, i, &channel));
    if (channel.type == JXL_CHANNEL_BLACK) throw CodecError(Cause::unsupported, "CMYK");
  }
  if (info.num_extra_channels > (info.alpha_bits > 0 ? 1 : 0)) {
    decoded.notes.emplace_back("read only the colours and alpha, and not the other channels");
  }
  if (info.have_animation == JXL_TRUE) {
    decoded.notes.emplace_back("read only the first frame of the animation");
  }
  decoded.stored_bits = static_cast<int>(info.bits_per_sample);
  decoded.is_premultiplied = info.alpha_premultiplied == JXL_TRUE;
  decoded.has_previews = info.have_preview == JXL_TRUE;
}

// libjxl turns the picture upright.
Decoded decode(std::string_view file, Receiver& receiver) {
  const auto executor = JxlThreadParallelRunnerMake(nullptr, receiver.threads());
  const JxlDecoderPtr owner =
      decoder_of(file, JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | JXL_DEC_FULL_IMAGE);
  JxlDecoder* decoder = owner.get();
  check(JxlDecoderSetParallelRunner(decoder, JxlThreadParallelRunner, executor.get()));
  Decoded decoded;
  JxlBasicInfo info{};
  DType dtype = DType::u8;
  while (true) {
    const JxlDecoderStatus status = JxlDecoderProcessInput(decoder);
    check(status);
    if (status == JXL_DEC_FULL_IMAGE) break;
    if (status == JXL_DEC_BASIC_INFO) {
      check(JxlDecoderGetBasicInfo(decoder, &info));
      const double planes = 3.0 + info.num_extra_channels;
      receiver.expect(1.0 * info.xsize * info.ysize * std::max(planes / 4, 1.0),
                      info.uses_original_profile == JXL_TRUE || planes > 3 ? 24 : 12);
      read_header(decoder, info, decoded);
    } else if (status == JXL_DEC_COLOR_ENCODING) {
      dtype = dtype_for(decoder, info);
      read_colour(decoder, dtype, decoded);
    } else if (status == JXL_DEC_NEED_IMAGE_OUT_BUFFER) {
      const View view =
          receiver.allocate(dtype, info.xsize, info.ysize,
                            static_cast<int>(info.num_color_channels) + int{info.alpha_bits > 0});
      const JxlPixelFormat format = format_of(view);
      check(JxlDecoderSetImageOutBuffer(decoder, &format, view.data, view.stride * view.height));
    } else {
      throw CodecError(Cause::damaged, "it holds no image");
    }
  }
  read_boxes(file, decoded);
  return decoded;
}

void describe(JxlEncoder* encoder, const Encoding& encoding) {
  const ConstView& view = encoding.pixels;
  JxlBasicInfo info{};
  JxlEncoderInitBasicInfo(&info);
  info.xsize = view.width;
  info.ysize = view.height;
  info.bits_per_sample = 8 * size_of(view.dtype);
  info.num_color_channels = view.channels < 3 ? 1 : 3;
  info.num_extra_channels = 1 - view.channels % 2;
  info.alpha_bits = info.num_extra_channels * info.bits_per_sample;
  // Otherwise the numbers would come back in another colour space than their profile's.
  info.uses_original_profile =
      encoding.quality == 100 || !encoding.profile.empty() ? JXL_TRUE : JXL_FALSE;
  check(JxlEncoderSetBasicInfo(encoder, &info));
  if (encoding.profile.empty()) {
    JxlColorEncoding srgb{};
    JxlColorEncodingSetToSRGB(&srgb, view.channels < 3 ? JXL_TRUE : JXL_FALSE);
    check(JxlEncoderSetColorEncoding(encoder, &srgb));
  } else {
    check(JxlEncoderSetICCProfile(encoder, bytes_of(encoding.profile), encoding.profile.size()));
  }
  const auto add_box = [&](const char* type, std::string_view content) {
    check(JxlEncoderAddBox(encoder, type, bytes_of(content), content.size(), JXL_FALSE));
  };
  if (!encoding.exif.empty()) add_box("Exif", std::string(4, '\0').append(encoding.exif));
  if (!encoding.xmp.empty()) add_box("xml ", encoding.xmp);
}

// The scale of libjxl's own tools, on which 90 is a distance of 1: just not visible.
float distance_for(int quality) {
  const auto level = static_cast<float>(quality);
  return quality >= 30 ? 0.1F + (100 - level) * 0.09F : 6.4F + (30 - level) * 0.29F;
}

std::string encode(const Encoding& encoding) {
  const auto executor = JxlThreadParallelRunnerMake(nullptr, encoding.threads);
  const JxlEncoderPtr owner = JxlEncoderMake(nullptr);
  JxlEncoder* encoder = owner.get();
  if (encoder == nullptr) throw std::bad_alloc();
  check(JxlEncoderSetParallelRunner(encoder, JxlThreadParallelRunner, executor.get()));
  check(JxlEncoderUseContainer(encoder, JXL_TRUE));
  check(JxlEncoderUseBoxes(encoder));
  describe(encoder, encoding);
  JxlEncoderFrameSettings* settings = JxlEncoderFrameSettingsCreate(encoder, nullptr);
  check(JxlEncoderFrameSettingsSetOption(settings, JXL_ENC_FRAME_SETTING_EFFORT, 3));
  check(encoding.quality == 100
            ? JxlEncoderSetFrameLossless(settings, JXL_TRUE)
            : JxlEncoderSetFrameDistance(settings, distance_for(encoding.quality)));
  const ConstView& view = encoding.pixels;
  const JxlPixelFormat format = format_of(view);
  check(JxlEncoderAddImageFrame(settings, &format, view.data, view.stride * view.height));
  JxlEncoderCloseInput(encoder);
  std::string file;
  for (JxlEncoderStatus status = JXL_ENC_NEED_MORE_OUTPUT; status != JXL_ENC_SUCCESS;) {
    const std::size_t used = file.size();
    std::size_t room = used + 4096;
    file.resize(used + room);
    std::uint8_t* next = room_in(file) + used;
    status = JxlEncoderProcessOutput(encoder, &next, &room);
    check(status);
    file.resize(file.size() - room);
  }
  return file;
}

constexpr Codec kCodec{.decode = decode, .encode = encode};

}  // namespace
}  // namespace warplight::io

const void* warplight_codec() { return &warplight::io::kCodec; }
