// A TIFF is a directory of tags, as EXIF is, and strips. libtiff would refuse some of the tags that
// ImageJ needs, and would compress on one core.

#include <libdeflate.h>

#include "compute/core/parallel/parallel.hpp"
#include "compute/io/image/fit.hpp"
#include "compute/io/image/origin/carry.hpp"
#include "compute/io/image/origin/geotiff.hpp"
#include "compute/io/image/pixels.hpp"
#include "compute/io/image/statement.hpp"
#include "compute/io/image/tiff/page.hpp"

namespace warplight::io {
namespace {

using namespace tag_type;

// How the file's numbers differ from the value's.
struct Recoding {
  std::optional<double> no_data;  // in place of NaN
  bool white_is_one = false;
};

Recoding recoding_for(const Value& value) {
  const ConstView view = value.host().view();
  const Facts& facts = value.facts();
  Recoding recoding{.white_is_one = facts.role == Role::mask && view.dtype == DType::u8 &&
                                    value.shape().kind == Kind::matrix &&
                                    !has_sample(view, [](double one) { return one > 1; })};
  if (is_integer(view.dtype) || !facts.origin || !facts.origin->no_data) return recoding;
  const double mark = *facts.origin->no_data;
  // A step may have made real data of that number.
  const bool is_free = (view.dtype == DType::f64 || static_cast<float>(mark) == mark) &&
                       !has_sample(view, [&](double one) { return one == mark; });
  recoding.no_data = is_free ? mark : NAN;
  return recoding;
}

// There is no predictor, since ImageJ undoes none after deflate and would show noise.
std::string packed_strip(const ConstView& rows, const Recoding& recoding) {
  const auto stride = static_cast<std::ptrdiff_t>(row_bytes(rows));
  std::vector<std::byte> plain(stride * rows.height);
  convert_samples(rows, {plain.data(), rows.dtype, rows.width, rows.height, rows.channels, stride});
  for (std::int64_t i = 0; (recoding.no_data || recoding.white_is_one) && i < rows.samples(); ++i) {
    const auto number = number_at<double>(plain.data(), rows.dtype, i);
    if (recoding.white_is_one) set_number(plain.data(), rows.dtype, i, 255 * number);
    if (std::isnan(number)) set_number(plain.data(), rows.dtype, i, recoding.no_data.value_or(NAN));
  }
  const auto compressor = owned<libdeflate_free_compressor>(libdeflate_alloc_compressor(1));
  std::string packed(libdeflate_zlib_compress_bound(compressor.get(), plain.size()), '\0');
  packed.resize(libdeflate_zlib_compress(compressor.get(), plain.data(), plain.size(),
                                         packed.data(), packed.size()));
  return packed;
}

// Returns the tags that say where the strips are.
Tags write_strips(const ConstView& view, const Recoding& recoding, bool is_big, Output& output) {
  constexpr std::size_t kStripBytes = 1 << 18;
  const auto rows =
      static_cast<int>(std::clamp<std::size_t>(kStripBytes / row_bytes(view), 1, view.height));
  const int strips = divide_up(view.height, rows);
  std::vector<double> offsets;
  std::vector<double> sizes;
  std::vector<std::string> batch(std::size_t{8} * thread_count());
  for (int done = 0; done < strips;) {
    const int count = std::min(static_cast<int>(batch.size()), strips - done);
    for_each_band(count, kStripBytes, [&](int first, int end) {
      for (int i = first; i < end; ++i) {
        const int top = (done + i) * rows;
        batch[i] = packed_strip(view.band(top, std::min(rows, view.height - top)), recoding);
      }
    });
    for (const std::string& strip : std::span(batch).first(count)) {
      offsets.push_back(static_cast<double>(output.position()));
      sizes.push_back(static_cast<double>(strip.size()));
      output.write(strip);
    }
    done += count;
  }
  if (output.position() % 2 == 1) output.write("", 1);
  return {{TIFFTAG_COMPRESSION, number_tag(kShort, {COMPRESSION_ADOBE_DEFLATE})},
          {TIFFTAG_STRIPOFFSETS, number_tag(is_big ? kLong8 : kLong, offsets)},
          {TIFFTAG_ROWSPERSTRIP, number_tag(kLong, {1.0 * rows})},
          {TIFFTAG_STRIPBYTECOUNTS, number_tag(is_big ? kLong8 : kLong, sizes)}};
}

Tags pixel_tags(const Shape& shape, Alpha alpha) {
  const auto for_each_channel = [&](double number) {
    return number_tag(kShort, std::vector(shape.channels, number));
  };
  const int colours = shape.channels == 3 || shape.channels == 4 ? 3 : 1;
  Tags tags = {
      {TIFFTAG_IMAGEWIDTH, number_tag(kLong, {1.0 * shape.cols})},
      {TIFFTAG_IMAGELENGTH, number_tag(kLong, {1.0 * shape.rows})},
      {TIFFTAG_BITSPERSAMPLE, for_each_channel(8 * size_of(shape.dtype))},
      {TIFFTAG_PHOTOMETRIC,
       number_tag(kShort, {colours == 3 ? PHOTOMETRIC_RGB : 1.0 * PHOTOMETRIC_MINISBLACK})},
      {TIFFTAG_SAMPLESPERPIXEL, number_tag(kShort, {1.0 * shape.channels})},
      {TIFFTAG_PLANARCONFIG, number_tag(kShort, {PLANARCONFIG_CONTIG})},
      {TIFFTAG_SAMPLEFORMAT, for_each_channel(shape.dtype == DType::i32 ? SAMPLEFORMAT_INT
                                              : is_integer(shape.dtype) ? SAMPLEFORMAT_UINT
                                                                        : SAMPLEFORMAT_IEEEFP)}};
  if (shape.channels > colours) {
    std::vector<double> meanings(shape.channels - colours, EXTRASAMPLE_UNSPECIFIED);
    if (meanings.size() == 1 && alpha != Alpha::none) {
      meanings[0] = alpha == Alpha::premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
    }
    tags[TIFFTAG_EXTRASAMPLES] = number_tag(kShort, meanings);
  }
  return tags;
}

}  // namespace

void write_tiff(const Value& value, Output& output) {
  require_real(value, "TIFF");
  const Shape& shape = value.shape();
  const Facts& facts = value.facts();
  const Recoding recoding = recoding_for(value);
  constexpr double kMostClassicBytes = 4e9;  // A classic TIFF's offsets have 32 bits.
  const bool is_big = shape.bytes() > kMostClassicBytes;
  output.write(tiff_header(0, is_big));

  // Of tags that are merged in, the earlier wins.
  Tags tags = write_strips(value.host().view(), recoding, is_big, output);
  tags.merge(imagej_tags(shape, facts));
  tags.merge(pixel_tags(shape, facts.alpha));
  tags[kStatementTag] = text_tag(statement_text({shape.kind, recoding.white_is_one, facts}, shape));
  if (recoding.no_data) tags[kNoDataTag] = text_tag(fmt::format("{}", *recoding.no_data));
  const int colours = shape.channels == 3 || shape.channels == 4 ? 3 : 1;
  if (colours_of(facts.colour.profile) == colours) {
    tags[TIFFTAG_ICCPROFILE] = {kOpaque, std::string(profile_bytes(value))};
  } else if (facts.colour.profile) {
    output.note("the ICC profile is left out, because it describes other channels than these");
  }
  const Origin origin = carried_origin(
      {.name = "TIFF", .has_spacing = true, .has_georeference = true}, value, output);
  if (origin.georeference) tags.merge(geotiff_tags(*origin.georeference));
  if (!origin.xmp.empty()) tags[TIFFTAG_XMLPACKET] = {kByte, origin.xmp};
  std::string directories;
  tags.merge(exif_tags(origin, output.position(), is_big, directories));
  output.write(directories);
  const std::uint64_t offset = output.position();
  output.write(directory_bytes(tags, offset, is_big));
  output.seek(0);
  output.write(tiff_header(offset, is_big));
}

}  // namespace warplight::io
