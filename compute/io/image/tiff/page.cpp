#include "compute/io/image/tiff/page.hpp"

#include <cfloat>

#include "compute/io/image/origin/carry.hpp"
#include "compute/io/image/origin/geotiff.hpp"
#include "compute/io/image/pixels.hpp"
#include "compute/io/image/statement.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

Shape shape_of(const TiffPage& page, DType dtype, Kind kind = Kind::image) {
  return kind == Kind::matrix ? Shape::matrix(dtype, page.rows.count, page.width)
                              : Shape::image(dtype, page.width, page.rows.count, page.samples);
}

// The narrowest type that holds whatever the page could store.
DType dtype_for(const TiffPage& page, bool has_no_data) {
  if (page.is_float()) return page.bits == 64 ? DType::f64 : DType::f32;
  if (page.bits > 16) {
    return page.bits == 32 && page.is_signed() && !has_no_data ? DType::i32 : DType::f64;
  }
  if (page.is_signed() || has_no_data) return DType::f32;
  return page.bits <= 8 ? DType::u8 : DType::u16;
}

template <class Test>
std::int64_t count_samples(const ConstView& view, const Test& test) {
  std::int64_t count = 0;
  for (int y = 0; y < view.height; ++y) {
    for (int i = 0; i < view.row_samples(); ++i)
      count += test(number_at<double>(view.row(y), view.dtype, i)) ? 1 : 0;
  }
  return count;
}

template <class Change>
void change_samples(const View& view, int step, const Change& change) {
  for (int y = 0; y < view.height; ++y) {
    for (int i = 0; i < view.row_samples(); i += step)
      set_number(view.row(y), view.dtype, i, change(number_at<double>(view.row(y), view.dtype, i)));
  }
}

// As the page's type holds it.
std::optional<double> no_data_of(const TiffPage& page, const Tags& tags) {
  const std::string text = lower_case(trimmed(text_of(tags, kNoDataTag)));
  const std::optional<double> number = text.ends_with("nan") ? NAN : number_from(text);
  if (!number || !page.is_float() || page.bits == 64) return number;
  // Programs write the extremes of f32 with as few as six digits.
  if (std::abs(std::abs(*number) / FLT_MAX - 1) < 2e-6) return std::copysign(FLT_MAX, *number);
  return std::abs(*number) <= FLT_MAX ? static_cast<float>(*number) : *number;
}

// Numbers of 32 or 64 bits, as an image if that changes none of them.
Storage narrowed(Storage wide, const TiffPage& page, Input& input) {
  const auto is_inexact = [](double number) {
    return std::isfinite(number) &&
           (std::abs(number) > FLT_MAX || static_cast<float>(number) != number);
  };
  const ConstView view = wide.view();
  Shape shape = shape_of(page, DType::f32);
  if (page.samples == 1 && page.is_float()) return wide;
  if (has_sample(view, is_inexact)) {
    if (page.samples == 1) {
      const auto is_outside = [](double number) {
        return !(number >= INT32_MIN && number <= INT32_MAX);
      };
      if (view.dtype == DType::i32 || has_sample(view, is_outside)) return wide;
      shape = shape_of(page, DType::i32, Kind::matrix);
    } else if (page.is_float() || page.colours() > 1) {
      input.note("an image of several channels is f32, so the numbers are rounded to 24 bits");
    } else {
      throw Error(
          "its {} channels have whole numbers past 2^24, which would merge; save each channel as "
          "a page or a file",
          page.samples);
    }
  }
  Storage result = Storage::allocate(shape);
  convert_samples(view, result.view());
  return result;
}

Storage read_numbers(TiffFile& file, const TiffPage& page, std::optional<double> no_data,
                     const std::optional<Statement>& statement, bool stays_wide, Input& input) {
  const DType dtype = dtype_for(page, no_data.has_value());
  const bool is_wide = dtype == DType::i32 || dtype == DType::f64;
  const Kind kind = is_wide && page.samples == 1 ? Kind::matrix
                    : statement                  ? statement->kind
                                                 : Kind::image;
  // Fewer than 8 bits are levels of grey, as in PNG, unless they are indices.
  const bool are_levels =
      page.bits < 8 && dtype == DType::u8 && page.photometric != PHOTOMETRIC_PALETTE;
  if (!page.is_float() && !are_levels) {
    input.set_stored_integers({page.bits, page.is_signed(), page.most()});
  }
  Storage numbers = read_samples(file, page, shape_of(page, dtype, kind), input,
                                 are_levels ? 255 / page.most() : 1);
  if (no_data && !std::isnan(*no_data)) {
    change_samples(numbers.view(), 1, [&](double one) { return one == *no_data ? NAN : one; });
  }
  if (statement && statement->white_is_one) {
    change_samples(numbers.view(), 1, [](double one) { return one != 0 ? 1.0 : 0.0; });
  }
  const bool stays = !is_wide || stays_wide || (statement && statement->kind == Kind::matrix);
  return stays ? numbers : narrowed(std::move(numbers), page, input);
}

Role role_of(const TiffPage& page, const ConstView& view, const Facts& facts) {
  if (view.dtype <= DType::u16 || facts.colour.is_linear) return Role::picture;
  if (!page.is_float() || page.colours() == 1) return Role::measurement;
  // TIFF calls any three bands RGB, but a picture's lie near 0..1, apart from its highlights.
  const auto is_far = [](double number) { return number < -0.25 || number > 1.5; };
  return facts.colour.profile || count_samples(view, is_far) <= view.samples() / 10
             ? Role::picture
             : Role::measurement;
}

// Completes `look` with what TIFF's own fields say. A plain min-is-white picture is inverted.
void apply_photometric(const TiffPage& page, const Tags& tags, bool is_from_imagej,
                       const View& view, Look& look) {
  if (page.photometric == PHOTOMETRIC_PALETTE && look.palette.empty()) {
    const Look own = look_of_palette(palette_in(tags), view.dtype);
    look.palette = own.palette;
    if (!look.range) look.range = own.range;
    return;
  }
  const bool is_packed = page.bits > 8 && page.bits < 16;
  const bool is_wide_colour = !page.is_float() && view.dtype > DType::u16 && page.colours() > 1;
  if (!look.range && (is_packed || is_wide_colour)) {
    look.range = {0, page.most()};
    look.range_is_depth = true;
  }
  if (page.photometric != PHOTOMETRIC_MINISWHITE) return;
  if (is_from_imagej || is_packed || view.dtype > DType::u16) {
    if (look.palette.empty()) look.palette = grey_palette(true);
  } else {
    change_samples(view, view.channels, [&](double one) { return full_scale(view.dtype) - one; });
  }
}

Alpha alpha_of(const TiffPage& page, const Tags& tags) {
  if (page.samples != page.colours() + 1) return Alpha::none;
  const std::uint64_t meaning = count_of(tags, TIFFTAG_EXTRASAMPLES);
  return meaning == EXTRASAMPLE_ASSOCALPHA   ? Alpha::premultiplied
         : meaning == EXTRASAMPLE_UNASSALPHA ? Alpha::straight
                                             : Alpha::none;
}

Profile profile_in(const TiffPage& page, const Tags& tags) {
  if (tags.contains(TIFFTAG_ICCPROFILE)) return profile_from(bytes_of(tags, TIFFTAG_ICCPROFILE));
  const std::vector<double> corners = numbers_of(tags, TIFFTAG_PRIMARYCHROMATICITIES);
  const std::vector<double> white = numbers_of(tags, TIFFTAG_WHITEPOINT);
  if (page.colours() != 3 || corners.size() != 6 || white.size() != 2) return nullptr;
  Primaries primaries{};
  std::ranges::copy(white, std::ranges::copy(corners, primaries.begin()).out);
  return are_srgb(primaries) ? nullptr : make_profile(primaries, linear_from_srgb, 3);
}

// From the pixels of the upright image to those that are stored.
AffineMap stored_from_upright(const TiffPage& page, int orientation) {
  AffineMap mirror;
  if (orientation == 2 || orientation == 3 || orientation >= 7) mirror = {-1, 0, 1.0 * page.width};
  if (orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7) {
    mirror.yy = -1;
    mirror.y0 = page.height;
  }
  return orientation >= 5 ? mirror.after({0, 1, 0, 1, 0, 0}) : mirror;
}

void place(const TiffPage& page, const Tags& tags, const TiffDescription& description,
           int orientation, Origin& origin, Facts& facts) {
  std::optional<PixelSpacing>& spacing = facts.placement.spacing;
  spacing = description.spacing(page, tags);
  if (spacing) {
    origin.resolution.reset();
    if (orientation >= 5) std::swap(spacing->x, spacing->y);
  }
  if (const auto georeference = georeference_in(tags)) {
    origin.georeference = moved(*georeference, stored_from_upright(page, orientation));
    if (!spacing) spacing = ground_spacing(*origin.georeference);
  }
}

}  // namespace

Tags page_tags(const TiffFile& file, TagReader& reader) {
  return reader.read(TIFFCurrentDirOffset(file.get()), [](std::uint16_t id) {
    constexpr std::uint16_t kWanted[] = {
        TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_XRESOLUTION, TIFFTAG_YRESOLUTION,
        TIFFTAG_RESOLUTIONUNIT,   TIFFTAG_COLORMAP,    TIFFTAG_EXTRASAMPLES,
        TIFFTAG_ICCPROFILE,       TIFFTAG_WHITEPOINT,  TIFFTAG_PRIMARYCHROMATICITIES,
        kGdalMetadataTag,         kNoDataTag,          kImagejCountsTag,
        kImagejDataTag,           kStatementTag};
    return std::ranges::count(kWanted, id) > 0 || is_geotiff_tag(id);
  });
}

Value read_tiff_page(TiffFile& file, const TiffDescription& description, int channel, Input& input,
                     std::optional<Span> rows) {
  TiffPage page(file);
  require_decodable(file, page, input);
  if (page.photometric == PHOTOMETRIC_YCBCR && page.compression == COMPRESSION_JPEG &&
      !page.is_planar) {
    TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    page.photometric = PHOTOMETRIC_RGB;
  }
  TagReader reader(input);
  const Tags tags = page_tags(file, reader);
  // What is missing could be the no-data value, or the scale.
  if (reader.met_damage()) throw truncated_error();
  const int orientation = file.field<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
  // A page that must be turned, or that libtiff converts, is read whole and then cut.
  const bool is_read_in_part =
      rows && orientation == ORIENTATION_TOPLEFT && page.photometric <= PHOTOMETRIC_PALETTE;
  if (is_read_in_part)
    page.rows = {rows->first, std::min(rows->count, page.rows.count - rows->first)};
  // Version 0.1.0 marked linear light by the description.
  Facts facts{
      .alpha = alpha_of(page, tags),
      .colour = {.is_linear = text_of(tags, TIFFTAG_IMAGEDESCRIPTION) == "Warplight: linear light",
                 .profile = profile_in(page, tags)}};
  Origin origin;
  ExifAdvice advice = read_exif(reader, TIFFCurrentDirOffset(file.get()), origin);
  advice.orientation = orientation;
  if (reader.met_damage()) input.note("part of the EXIF data is damaged and is left out");
  place(page, tags, description, orientation, origin, facts);

  const auto statement =
      statement_in(text_of(tags, kStatementTag), page.width, page.height, page.samples);
  const bool holds_colours =
      page.photometric > PHOTOMETRIC_PALETTE ||
      (page.photometric == PHOTOMETRIC_PALETTE && !description.is_from_imagej() &&
       !origin.georeference && !is_ramp(palette_in(tags)));
  Storage image;
  if (holds_colours) {
    image = read_tiff_colours(file, page, tags, facts, input);
  } else {
    origin.no_data = no_data_of(page, tags);
    image = read_numbers(file, page, origin.no_data, statement, rows.has_value(), input);
    Look look = description.look(page, tags, channel);
    apply_photometric(page, tags, description.is_from_imagej(), image.view(), look);
    facts.look = shared(std::move(look));
    facts.role = role_of(page, image.view(), facts);
    facts.channel_names = description.channel_names(page, tags);
    if (statement) statement->apply_to(facts, input);
  }
  Value value = finish_photo(std::move(image), std::move(facts), std::move(origin), advice);
  if (!rows || is_read_in_part) return value;
  return value.part(
      {.rows = {rows->first, std::min(rows->count, value.shape().rows - rows->first)}});
}

}  // namespace warplight::io
