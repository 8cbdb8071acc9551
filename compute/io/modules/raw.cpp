#include <array>
#include <ctime>
#include <memory>

#include <libraw/libraw.h>

#include "compute/io/modules/codec.hpp"

namespace warplight::io {
namespace {

using Cause = CodecError::Cause;

void check(int result) {
  if (result == LIBRAW_SUCCESS) return;
  if (result == LIBRAW_UNSUFFICIENT_MEMORY) throw std::bad_alloc();
  if (result == LIBRAW_FILE_UNSUPPORTED) {
    throw CodecError(Cause::unsupported, "LibRaw finds no sensor data that it knows");
  }
  throw CodecError(result == LIBRAW_IO_ERROR ? Cause::truncated : Cause::damaged,
                   libraw_strerror(result));
}

Shot shot_of(const libraw_data_t& data) {
  const libraw_imgother_t& other = data.other;
  Shot shot{.make = data.idata.make,
            .model = data.idata.model,
            .artist = other.artist,
            .exposure_s = other.shutter,
            .f_number = other.aperture,
            .iso = other.iso_speed,
            .focal_length_mm = other.focal_len};
  // LibRaw took the camera's clock for local time.
  if (std::tm clock{}; other.timestamp > 0 && localtime_r(&other.timestamp, &clock) != nullptr) {
    std::array<char, 32> text{};
    shot.date.assign(text.data(),
                     std::strftime(text.data(), text.size(), "%Y:%m:%d %H:%M:%S", &clock));
  }
  const libraw_gps_info_t& place = other.parsed_gps;
  shot.latitude = {place.latref, {std::begin(place.latitude), std::end(place.latitude)}};
  shot.longitude = {place.longref, {std::begin(place.longitude), std::end(place.longitude)}};
  return shot;
}

// 16-bit sRGB with the camera's white balance. Brightness is not adjusted to the content, so that
// two exposures stay comparable.
void choose_development(libraw_output_params_t& settings) {
  settings.output_bps = 16;
  settings.output_color = 1;
  settings.gamm[0] = 1 / 2.4;
  settings.gamm[1] = 12.92;
  settings.use_camera_wb = 1;
  settings.no_auto_bright = 1;
}

// LibRaw turns the picture upright.
Decoded decode(std::string_view file, Receiver& receiver) {
  const auto raw = std::make_unique<LibRaw>();
  bool is_damaged = false;
  raw->set_dataerror_handler(
      [](void* flag, const char*, auto) { *static_cast<bool*>(flag) = true; }, &is_damaged);
  raw->set_progress_handler([](void* asker, LibRaw_progress, int,
                               int) { return int{static_cast<Receiver*>(asker)->is_cancelled()}; },
                            &receiver);
  choose_development(raw->imgdata.params);
  check(raw->open_buffer(const_cast<char*>(file.data()), file.size()));  // It only reads them.
  const double pixels = 1.0 * raw->imgdata.sizes.raw_width * raw->imgdata.sizes.raw_height;
  // Not even a deflated blank frame has so many pixels for a byte.
  if (pixels > 1024.0 * static_cast<double>(file.size())) {
    throw CodecError(Cause::truncated, "it ends early");
  }
  receiver.expect(pixels, 20);
  check(raw->unpack());
  // LibRaw goes on after bad data, and makes up the pixels.
  if (is_damaged) throw CodecError(Cause::damaged, "the sensor's data cannot be decoded");
  check(raw->dcraw_process());

  int width = 0;
  int height = 0;
  int colours = 0;
  int bits = 0;
  raw->get_mem_image_format(&width, &height, &colours, &bits);
  if (colours != 1 && colours != 3) throw CodecError(Cause::unsupported, "its sensor's colours");
  const View view = receiver.allocate(DType::u16, width, height, colours);
  check(raw->copy_mem_image(view.data, static_cast<int>(view.stride), 0));
  Decoded decoded{.shot = shot_of(raw->imgdata),
                  .has_previews = raw->imgdata.thumbnail.tlength > 0,
                  .notes = {"developed to 16-bit sRGB with the camera's white balance"}};
  if (const libraw_iparams_t& identity = raw->imgdata.idata; identity.xmpdata != nullptr) {
    const std::string_view xmp(identity.xmpdata, identity.xmplen);
    decoded.xmp = xmp.substr(0, xmp.find('\0'));
  }
  return decoded;
}

constexpr Codec kCodec{.decode = decode};

}  // namespace
}  // namespace warplight::io

const void* warplight_codec() { return &warplight::io::kCodec; }
