#include "compute/io/bytes.hpp"
#include "compute/io/format.hpp"
#include "compute/io/image/fit.hpp"
#include "compute/io/image/pixels.hpp"
#include "compute/io/image/tiff_file.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

using namespace std::string_view_literals;

// A count in the description that ImageJ writes, or 0.
std::int64_t imagej_count(std::string_view description, std::string_view key) {
  if (!description.starts_with("ImageJ=")) return 0;
  while (!description.empty()) {
    const std::string_view line = take_line(description);
    if (line.starts_with(key)) return count_from(line.substr(key.size())).value_or(0);
  }
  return 0;
}

Stack open_tiff(Input& input) {
  const auto file = std::make_shared<TiffFile>(input);
  const std::string description = file->field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  std::vector<std::uint64_t> offsets;
  do {
    // Thumbnails, the levels of a pyramid and masks are stored as pages too.
    const auto type = file->field<std::uint32_t>(TIFFTAG_SUBFILETYPE);
    if (offsets.empty() || (type & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) {
      offsets.push_back(TIFFCurrentDirOffset(file->get()));
    }
    file->forget_failure();
    input.progress(0);
  } while (TIFFReadDirectory(file->get()) != 0);

  const auto pages = static_cast<int>(offsets.size());
  if (file->has_failed()) {
    if (input.options().last_page == kAllPages) throw file->failure();
    input.note(fmt::format("the file is truncated or damaged after page {}", pages));
  } else if (const std::int64_t images = imagej_count(description, "images="); images > pages) {
    input.note(fmt::format(
        "only {} of ImageJ's {} images are TIFF pages; save the stack as BigTIFF", pages, images));
  }
  if (const std::int64_t channels = imagej_count(description, "channels=");
      channels > 1 && pages > 1) {
    input.note(fmt::format("the pages take turns among {} channels", channels));
  }
  return {pages, [file, offsets, &input](int page) {
            file->forget_failure();
            if (TIFFSetSubDirectory(file->get(), offsets[page - 1]) == 0) throw file->failure();
            return read_tiff_page(*file, input);
          }};
}

void set_fields(TIFF* tiff, const Value& value, DType dtype, int rows_in_strip, Output& output) {
  const Shape& shape = value.shape();
  const Facts& facts = value.facts();
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, shape.cols);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, shape.rows);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, shape.channels);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * size_of(dtype));
  TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
               is_integer(dtype) ? SAMPLEFORMAT_UINT : SAMPLEFORMAT_IEEEFP);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
               shape.channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, rows_in_strip);
  TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
  TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, 1);
  // There is a predictor for floats too, but ImageJ and plain tifffile cannot undo it.
  if (is_integer(dtype)) TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
  if (shape.channels % 2 == 0) {
    const std::uint16_t meaning = facts.alpha == Alpha::none            ? EXTRASAMPLE_UNSPECIFIED
                                  : facts.alpha == Alpha::premultiplied ? EXTRASAMPLE_ASSOCALPHA
                                                                        : EXTRASAMPLE_UNASSALPHA;
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &meaning);
  }
  if (facts.colour.is_linear) {
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, kLinearDescription);
  }
  if (const auto profile = profile_for(value, shape.channels, output); !profile.empty()) {
    TIFFSetField(tiff, TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(profile.size()),
                 profile.data());
  }
}

void write_tiff(const Value& value, Output& output) {
  require_real(value, "TIFF");
  const ConstView view = value.host().view();
  // Few programs open 64-bit floats.
  const DType dtype = view.dtype <= DType::u16 ? view.dtype : DType::f32;
  if (dtype != view.dtype) {
    output.note(fmt::format("{} values are rounded to f32; .npy keeps them", name_of(view.dtype)));
  }
  constexpr std::ptrdiff_t kStripBytes = 1 << 18;
  constexpr double kMostClassicBytes = 4e9;  // A classic TIFF's offsets have 32 bits.
  const std::ptrdiff_t stride = std::ptrdiff_t{view.row_samples()} * size_of(dtype);
  const auto rows_in_strip =
      static_cast<int>(std::clamp<std::ptrdiff_t>(kStripBytes / stride, 1, view.height));
  const TiffFile file(output, static_cast<double>(stride) * view.height > kMostClassicBytes);
  set_fields(file.get(), value, dtype, rows_in_strip, output);

  const Memory buffer = allocate_host(stride * rows_in_strip);  // The predictor works in place.
  for (int top = 0; top < view.height; top += rows_in_strip) {
    const int rows = std::min(rows_in_strip, view.height - top);
    convert_samples(view.band(top, rows),
                    {buffer->data, dtype, view.width, rows, view.channels, stride});
    if (TIFFWriteEncodedStrip(file.get(), top / rows_in_strip, buffer->data, rows * stride) < 0) {
      throw file.failure();
    }
  }
  if (TIFFFlush(file.get()) == 0) throw file.failure();
}

bool is_tiff(std::string_view head) {
  constexpr std::string_view kSignatures[] = {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv};
  return std::ranges::count(kSignatures, head.substr(0, 4)) > 0;
}

}  // namespace

Format tiff_format() {
  return {.info = {.name = "TIFF",
                   .extensions = {".tif", ".tiff", ".btf"},
                   .writable = {Kind::image, Kind::matrix}},
          .recognises = is_tiff,
          .open_stack = open_tiff,
          .write = write_tiff};
}

}  // namespace warplight::io
