#include <cstdio>  // jpeglib.h uses FILE without declaring it

// jerror.h numbers its messages by the configuration that jpeglib.h brings in.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "compute/core/codecs.hpp"
#include "compute/core/device.hpp"
#include "compute/io/bytes.hpp"
#include "compute/io/format.hpp"
#include "compute/io/image/fit.hpp"
#include "compute/io/image/jpeg_scan.hpp"
#include "compute/io/image/long_jump.hpp"
#include "compute/io/image/origin/carry.hpp"
#include "compute/io/image/pixels.hpp"

namespace warplight::io {
namespace {

constexpr int kUsualJpegQuality = 95;
constexpr int kExifMarker = JPEG_APP0 + 1;
constexpr int kProfileMarker = JPEG_APP0 + 2;
constexpr std::string_view kExifPrefix("Exif\0\0", 6);
constexpr std::string_view kXmpPrefix("http://ns.adobe.com/xap/1.0/\0", 29);
constexpr std::size_t kMostMarkerBytes = 65533;

// Whether the data of a scan went on after its last pixel. Some cameras pad a scan with a few
// bytes, or with a run of one. More than that means that damage has thrown the decoder out of step.
bool has_lost_step(j_common_ptr common) {
  constexpr int kMostPadding = 8;
  if (common->err->msg_code != JWRN_EXTRANEOUS_DATA) return false;
  const auto* state = reinterpret_cast<j_decompress_ptr>(common);
  if (state->input_scan_number == 0 || common->err->msg_parm.i[0] <= kMostPadding) return false;
  const JOCTET* end = state->src->next_input_byte;
  return !std::equal(end - kMostPadding, end - 1, end - kMostPadding + 1);
}

// libjpeg's state for one read or one write.
template <class State>
struct JpegCodec {
  JpegCodec() {
    state.err = jpeg_std_error(&errors);
    state.client_data = &jump;
    errors.error_exit = fail;
    errors.emit_message = [](j_common_ptr common, int) {
      // libjpeg only warns of these, and then makes up the missing pixels.
      const int code = common->err->msg_code;
      if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
          code == JWRN_MUST_RESYNC || code == JWRN_ARITH_BAD_CODE || has_lost_step(common)) {
        fail(common);
      }
    };
  }
  ~JpegCodec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&state)); }
  JpegCodec(const JpegCodec&) = delete;
  JpegCodec& operator=(const JpegCodec&) = delete;

  static void fail(j_common_ptr common) {
    char reason[JMSG_LENGTH_MAX];
    common->err->format_message(common, reason);
    static_cast<LongJump*>(common->client_data)->fail(reason);
  }

  State state{};
  jpeg_error_mgr errors{};
  LongJump jump;
};

using Decoder = JpegCodec<jpeg_decompress_struct>;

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

ExifAdvice read_markers(const jpeg_decompress_struct& state, Origin& origin, Input& input) {
  if (state.saw_JFIF_marker != FALSE && state.density_unit != 0) {
    origin.resolution =
        dots_per_inch(state.X_density, state.Y_density, state.density_unit == 1 ? 1 : 1 / 2.54);
  }
  std::string_view exif;
  for (auto* marker = state.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (data.starts_with("Exif") && exif.empty()) exif = data;
    if (data.starts_with(kXmpPrefix)) origin.xmp = data.substr(kXmpPrefix.size());
    origin.had_previews |= data.starts_with("MPF");
  }
  return read_exif(exif, origin, input);
}

Profile profile_of(Decoder& decoder) {
  JOCTET* data = nullptr;
  unsigned size = 0;
  decoding(decoder, [&] { jpeg_read_icc_profile(&decoder.state, &data, &size); });
  const Owned<JOCTET*, std::free> owner(data);
  return profile_from({reinterpret_cast<const char*>(data), size});
}

// A scan of a few bytes costs a pass over the whole image, and real files have about ten.
void limit_scans(j_common_ptr common) {
  constexpr int kMostScans = 500;
  if (reinterpret_cast<j_decompress_ptr>(common)->input_scan_number <= kMostScans) return;
  static_cast<LongJump*>(common->client_data)->fail("it has more than 500 scans");
}

// Nothing unless it is the kind that cameras write, which is also what a GPU can decode.
std::optional<JpegScan> baseline_scan_of(const jpeg_decompress_struct& state) {
  if (state.progressive_mode != FALSE || state.arith_code != FALSE || state.comps_in_scan != 3 ||
      state.jpeg_color_space != JCS_YCbCr || state.max_h_samp_factor > 2 ||
      state.max_v_samp_factor > state.max_h_samp_factor)
    return std::nullopt;
  const auto units_along = [](JDIMENSION pixels, int blocks) {
    return divide_up<std::int64_t>(pixels, DCTSIZE * blocks);
  };
  JpegScan scan{.data = {reinterpret_cast<const char*>(state.src->next_input_byte),
                         state.src->bytes_in_buffer},
                .units = units_along(state.image_width, state.max_h_samp_factor) *
                         units_along(state.image_height, state.max_v_samp_factor),
                .restart_interval = static_cast<int>(state.restart_interval)};
  for (int i = 0; i < 3; ++i) {
    const jpeg_component_info& part = *state.cur_comp_info[i];
    const int blocks = part.h_samp_factor * part.v_samp_factor;
    if (part.component_index != i || (i > 0 && blocks > 1) ||
        std::max({part.dc_tbl_no, part.ac_tbl_no, part.quant_tbl_no}) >= NUM_HUFF_TBLS)
      return std::nullopt;
    const JHUFF_TBL* first = state.dc_huff_tbl_ptrs[part.dc_tbl_no];
    const JHUFF_TBL* others = state.ac_huff_tbl_ptrs[part.ac_tbl_no];
    const JQUANT_TBL* steps = state.quant_tbl_ptrs[part.quant_tbl_no];
    if (first == nullptr || others == nullptr || steps == nullptr ||
        std::ranges::max(steps->quantval) > 255)
      return std::nullopt;
    scan.components.push_back({blocks,
                               {std::span(first->bits).subspan(1), first->huffval},
                               {std::span(others->bits).subspan(1), others->huffval}});
  }
  return scan;
}

// Whatever is in any way odd is left to libjpeg, so a file is refused or not whoever decodes it.
std::optional<Storage> decoded_by(Device* gpu, std::string_view file,
                                  const jpeg_decompress_struct& state, int orientation) {
  const std::optional<JpegScan> scan = gpu != nullptr ? baseline_scan_of(state) : std::nullopt;
  if (!scan || !is_flawless(*scan)) return std::nullopt;
  return gpu->decode_jpeg(
      file, {static_cast<int>(state.image_width),
             static_cast<int>(state.image_height),
             {.halves_x = state.max_h_samp_factor == 2,
              .halves_y = state.max_v_samp_factor == 2,
              .orientation = orientation >= 2 && orientation <= 8 ? orientation : 1}});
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
  const Shape shape =
      Shape::image(DType::u8, state.image_width, state.image_height, state.num_components);
  // Huffman coding spends at least a bit on each block of 8×8 pixels.
  // Arithmetic coding has no such bound, but only a blank image comes near this one.
  require_plausible(1.0 * shape.rows * shape.cols, bytes.size(),
                    state.arith_code == FALSE ? 512 : 1 << 14);
  Facts facts{.colour = {.profile = profile_of(decoder)}};
  Origin origin;
  const ExifAdvice advice = read_markers(state, origin, input);
  if (auto made = decoded_by(input.options().gpu, bytes, state, advice.orientation))
    return finish_photo(*std::move(made), std::move(facts), std::move(origin), advice);
  // Adobe's programs store how much paper shows, and others how much ink.
  const bool stores_paper = is_cmyk && state.saw_Adobe_marker != FALSE;

  Storage image = Storage::allocate(shape);
  const View view = image.view();
  jpeg_progress_mgr monitor{.progress_monitor = limit_scans};
  state.progress = &monitor;
  decoding(decoder, [&] {
    jpeg_start_decompress(&state);
    for (int y = 0; y < view.height; ++y) {
      JSAMPROW row = view.row<JSAMPLE>(y);
      jpeg_read_scanlines(&state, &row, 1);
      for (int i = 0; stores_paper && i < view.row_samples(); ++i) row[i] ^= 255;
      input.progress((y + 1.0) / view.height);
    }
  });
  // Every pixel is there, so a file that merely lacks its last marker is whole.
  if (!decoder.jump.attempt([&] { jpeg_finish_decompress(&state); }) &&
      decoder.errors.msg_code == JWRN_EXTRANEOUS_DATA) {
    throw damaged_error("JPEG", decoder.jump.reason());
  }
  if (is_cmyk) image = rgb_from_inks(view, std::exchange(facts.colour.profile, nullptr), input);
  return finish_photo(std::move(image), std::move(facts), std::move(origin), advice);
}

// The contents of the APP1 markers.
std::vector<std::string> markers_for(Origin origin, Output& output) {
  Tags& image = origin.exif.image;
  Tags& photo = origin.exif.photo;
  if (!photo.empty()) {
    // EXIF asks a JPEG to say that its colours are Y, Cb and Cr, sampled at the pixels' centres.
    photo[37121] = {tag_type::kOpaque, {1, 2, 3, 0}};
    image[531] = number_tag(tag_type::kShort, {1});
  }
  const auto is_long = [](const auto& entry) { return entry.second.bytes.size() > 4096; };
  if (kExifPrefix.size() + exif_block(origin).size() > kMostMarkerBytes) {
    output.note("the longest EXIF tags do not fit in a JPEG and are left out; .png keeps them");
    std::erase_if(image, is_long);
    std::erase_if(photo, is_long);
  }
  std::vector<std::string> markers;
  const auto add = [&](const char* what, std::string_view prefix, const std::string& content) {
    if (prefix.size() + content.size() > kMostMarkerBytes) {
      output.note(fmt::format("the {} data does not fit in a JPEG; .png keeps it", what));
    } else if (!content.empty()) {
      markers.push_back(std::string(prefix) + content);
    }
  };
  add("EXIF", kExifPrefix, exif_block(origin));
  add("XMP", kXmpPrefix, origin.xmp);
  return markers;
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

// The tables and the scan of a GPU's JPEG, which follow the markers that libjpeg writes.
std::optional<std::string> encoded_by(Device* gpu, const Value& value, int quality) {
  if (gpu == nullptr || value.source() || !value.is_at(gpu->location()) || !is_plain_rgb(value))
    return std::nullopt;
  std::optional<std::string> file = gpu->encode_jpeg(value.nearest().view(), quality);
  if (!file) return file;
  std::size_t start = 2;
  while (big_endian<std::uint16_t>(*file, start) >> 4 == 0xFFE)
    start += 2 + big_endian<std::uint16_t>(*file, start + 2);
  return file->erase(0, start);
}

void write_jpeg(const Value& value, Output& output) {
  Device* gpu = output.options().gpu;
  const int quality = output.options().quality.value_or(kUsualJpegQuality);
  const std::optional<std::string> body = encoded_by(gpu, value, quality);
  if (!body) value.fetch(Location::host, gpu);
  const Value image = fit_to(
      {.name = "JPEG", .has_alpha = false, .is_lossy = true, .longest_side = JPEG_MAX_DIMENSION},
      value, output);
  const ConstView view = (body ? image.nearest() : image.host()).view();
  const std::string_view profile = profile_bytes(image);
  const Origin origin = carried_origin({.name = "JPEG"}, image, output);
  const std::vector<std::string> markers = markers_for(origin, output);
  Destination destination(output);
  JpegCodec<jpeg_compress_struct> encoder;
  jpeg_compress_struct& state = encoder.state;
  const bool encoded = encoder.jump.attempt([&] {
    jpeg_create_compress(&state);
    state.dest = &destination;
    state.image_width = view.width;
    state.image_height = view.height;
    state.input_components = view.channels;
    state.in_color_space = view.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&state);
    jpeg_set_quality(&state, quality, TRUE);
    if (origin.resolution && std::max(origin.resolution->x, origin.resolution->y) <= 65535) {
      state.density_unit = 1;
      state.X_density = static_cast<UINT16>(std::lround(std::max(origin.resolution->x, 1.0)));
      state.Y_density = static_cast<UINT16>(std::lround(std::max(origin.resolution->y, 1.0)));
    }
    // Colour at half resolution would smear the thin outlines and edges that results often have.
    state.comp_info[0].h_samp_factor = 1;
    state.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&state, TRUE);
    for (const std::string& marker : markers) {
      jpeg_write_marker(&state, kExifMarker, unsigned_data(marker),
                        static_cast<unsigned>(marker.size()));
    }
    if (!profile.empty()) {
      jpeg_write_icc_profile(&state, unsigned_data(profile), static_cast<unsigned>(profile.size()));
    }
    if (body) return destination.term_destination(&state);
    for (int y = 0; y < view.height; ++y) {
      auto* row = const_cast<JSAMPLE*>(view.row<JSAMPLE>(y));  // libjpeg only reads it
      jpeg_write_scanlines(&state, &row, 1);
    }
    jpeg_finish_compress(&state);
  });
  if (!encoded) throw Error("cannot encode it as JPEG: {}", encoder.jump.reason());
  if (body) output.write(*body);
}

}  // namespace

Format jpeg_format() {
  return {.info = {.name = "JPEG",
                   .extensions = {".jpg", ".jpeg", ".jpe", ".jfif"},
                   .writable = {Kind::image, Kind::matrix}},
          .recognises = [](std::string_view head) { return head.starts_with("\xff\xd8\xff"); },
          .read = read_jpeg,
          .write = write_jpeg,
          .writes_from_gpu = true};
}

}  // namespace warplight::io
