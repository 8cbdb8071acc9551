#include <cstdio>  // jpeglib.h uses FILE without declaring it

// jerror.h numbers its messages by the configuration that jpeglib.h brings in.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "compute/io/bytes.hpp"
#include "compute/io/format.hpp"
#include "compute/io/image/fit.hpp"
#include "compute/io/image/long_jump.hpp"
#include "compute/io/image/pixels.hpp"

namespace warplight::io {
namespace {

constexpr int kQuality = 95;
constexpr int kExifMarker = JPEG_APP0 + 1;
constexpr int kProfileMarker = JPEG_APP0 + 2;

// libjpeg's state for one read or one write.
template <class State>
struct Codec {
  Codec() {
    state.err = jpeg_std_error(&errors);
    state.client_data = &jump;
    errors.error_exit = fail;
    errors.emit_message = [](j_common_ptr common, int) {
      // libjpeg only warns of these, and then makes up the missing pixels.
      const int code = common->err->msg_code;
      if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
          code == JWRN_MUST_RESYNC) {
        fail(common);
      }
    };
  }
  ~Codec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&state)); }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;

  static void fail(j_common_ptr common) {
    char reason[JMSG_LENGTH_MAX];
    common->err->format_message(common, reason);
    static_cast<LongJump*>(common->client_data)->fail(reason);
  }

  State state{};
  jpeg_error_mgr errors{};
  LongJump jump;
};

using Decoder = Codec<jpeg_decompress_struct>;

template <class Work>
void decoding(Decoder& decoder, const Work& work) {
  if (decoder.jump.attempt(work)) return;
  if (decoder.errors.msg_code == JWRN_JPEG_EOF) throw truncated_error();
  if (decoder.errors.msg_code == JERR_BAD_PRECISION ||
      decoder.errors.msg_code == JERR_SOF_UNSUPPORTED) {
    throw Error("12-bit and lossless JPEG are not supported; convert the file to TIFF or PNG");
  }
  throw damaged_error("JPEG", decoder.jump.reason());
}

int orientation_of(const jpeg_decompress_struct& state) {
  for (auto* marker = state.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (marker->marker == kExifMarker && data.starts_with("Exif")) return exif_orientation(data);
  }
  return 1;
}

Profile profile_of(Decoder& decoder) {
  JOCTET* data = nullptr;
  unsigned size = 0;
  decoding(decoder, [&] { jpeg_read_icc_profile(&decoder.state, &data, &size); });
  const std::unique_ptr<JOCTET, decltype(&std::free)> owner(data, std::free);
  return profile_from(data, size);
}

// Adobe's programs store how much paper shows, and others how much ink.
void rgb_from_cmyk(std::span<const JSAMPLE> cmyk, bool stores_paper, JSAMPLE* rgb) {
  const auto paper = [&](std::size_t i) { return stores_paper ? cmyk[i] : 255 - cmyk[i]; };
  for (std::size_t i = 0; i < cmyk.size(); i += 4) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
      *rgb++ = static_cast<JSAMPLE>((paper(i + channel) * paper(i + 3) + 127) / 255);
    }
  }
}

// A scan of a few bytes costs a pass over the whole image, and real files have about ten.
void limit_scans(j_common_ptr common) {
  constexpr int kMostScans = 500;
  if (reinterpret_cast<j_decompress_ptr>(common)->input_scan_number <= kMostScans) return;
  static_cast<LongJump*>(common->client_data)->fail("it has more than 500 scans");
}

Value read_jpeg(Input& input) {
  const std::string_view bytes = input.all();
  Decoder decoder;
  jpeg_decompress_struct& state = decoder.state;
  decoding(decoder, [&] {
    jpeg_create_decompress(&state);
    jpeg_mem_src(&state, unsigned_data(bytes), bytes.size());
    jpeg_save_markers(&state, kExifMarker, 0xffff);
    jpeg_save_markers(&state, kProfileMarker, 0xffff);
    jpeg_read_header(&state, TRUE);
  });
  const bool is_cmyk = state.out_color_space == JCS_CMYK;
  const Shape shape = Shape::image(DType::u8, state.image_width, state.image_height,
                                   is_cmyk ? 3 : state.num_components);
  // Huffman coding spends at least a bit on each block of 8×8 pixels.
  // Arithmetic coding has no such bound, but only a blank image comes near this one.
  require_plausible(1.0 * shape.rows * shape.cols, bytes.size(),
                    state.arith_code == FALSE ? 512 : 1 << 14);
  if (is_cmyk) input.note("CMYK is converted to RGB without a colour profile");
  const Facts facts{.colour = {.profile = is_cmyk ? nullptr : profile_of(decoder)}};

  Storage image = Storage::allocate(shape);
  const View view = image.view();
  std::vector<JSAMPLE> inks(is_cmyk ? 4 * view.width : 0);
  jpeg_progress_mgr monitor{.progress_monitor = limit_scans};
  state.progress = &monitor;
  decoding(decoder, [&] {
    jpeg_start_decompress(&state);
    for (int y = 0; y < view.height; ++y) {
      JSAMPROW row = is_cmyk ? inks.data() : view.row<JSAMPLE>(y);
      jpeg_read_scanlines(&state, &row, 1);
      rgb_from_cmyk(inks, state.saw_Adobe_marker != FALSE, view.row<JSAMPLE>(y));
      input.progress((y + 1.0) / view.height);
    }
  });
  return finish_image(upright(std::move(image), orientation_of(state)), facts);
}

// Passes libjpeg's bytes on to an Output.
struct Destination : jpeg_destination_mgr {
  explicit Destination(Output& to) : jpeg_destination_mgr{}, output(to) {
    init_destination = [](j_compress_ptr state) { of(state).send(0); };
    empty_output_buffer = [](j_compress_ptr state) -> boolean {
      of(state).send(of(state).buffer.size());
      return TRUE;
    };
    term_destination = [](j_compress_ptr state) {
      of(state).send(of(state).buffer.size() - of(state).free_in_buffer);
    };
  }

  static Destination& of(j_compress_ptr state) { return *static_cast<Destination*>(state->dest); }

  void send(std::size_t count) {
    output.write(buffer.data(), count);
    next_output_byte = buffer.data();
    free_in_buffer = buffer.size();
  }

  Output& output;
  std::array<JOCTET, 16384> buffer{};
};

void write_jpeg(const Value& value, Output& output) {
  const Value image = fit_to(
      {.name = "JPEG", .has_alpha = false, .longest_side = JPEG_MAX_DIMENSION}, value, output);
  const ConstView view = image.host().view();
  const std::span<const std::uint8_t> profile = profile_for(value, view.channels, output);
  Destination destination(output);
  Codec<jpeg_compress_struct> encoder;
  jpeg_compress_struct& state = encoder.state;
  const bool encoded = encoder.jump.attempt([&] {
    jpeg_create_compress(&state);
    state.dest = &destination;
    state.image_width = view.width;
    state.image_height = view.height;
    state.input_components = view.channels;
    state.in_color_space = view.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&state);
    jpeg_set_quality(&state, kQuality, TRUE);
    // Colour at half resolution would smear the thin outlines and edges that results often have.
    state.comp_info[0].h_samp_factor = 1;
    state.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&state, TRUE);
    if (!profile.empty()) {
      jpeg_write_icc_profile(&state, profile.data(), static_cast<unsigned>(profile.size()));
    }
    for (int y = 0; y < view.height; ++y) {
      auto* row = const_cast<JSAMPLE*>(view.row<JSAMPLE>(y));  // libjpeg only reads it
      jpeg_write_scanlines(&state, &row, 1);
    }
    jpeg_finish_compress(&state);
  });
  if (!encoded) throw Error("cannot encode it as JPEG: {}", encoder.jump.reason());
}

}  // namespace

Format jpeg_format() {
  return {.info = {.name = "JPEG",
                   .extensions = {".jpg", ".jpeg", ".jpe", ".jfif"},
                   .writable = {Kind::image, Kind::matrix}},
          .recognises = [](std::string_view head) { return head.starts_with("\xff\xd8\xff"); },
          .read = read_jpeg,
          .write = write_jpeg};
}

}  // namespace warplight::io
