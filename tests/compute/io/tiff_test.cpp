// A TIFF's numbers are the value's numbers, and its other facts come back from a save.

#include <cfloat>

#include "compute/io/image/looks.hpp"
#include "tests/compute/io/image_samples.hpp"

namespace warplight::io {
namespace {

using namespace std::string_literals;

constexpr std::uint16_t kNoData = 42113;
constexpr std::uint16_t kPixelScale = 33550;
constexpr std::uint16_t kTiePoints = 33922;
constexpr std::uint16_t kTransformation = 34264;
constexpr std::uint16_t kGeoKeys = 34735;

template <class T>
Value read_row(const std::vector<T>& numbers, const Tags& tags = {}, int samples = 1) {
  const int format = std::is_floating_point_v<T> ? SAMPLEFORMAT_IEEEFP
                     : std::is_signed_v<T>       ? SAMPLEFORMAT_INT
                                                 : SAMPLEFORMAT_UINT;
  const TiffLayout layout{static_cast<int>(numbers.size()) / samples, 1, 8 * sizeof(T), samples,
                          format};
  return read_string(tagged_tiff(layout, bytes_of(numbers), tags), "a.tif").value;
}

Tag colour_map(const std::function<Look::Rgb(std::uint8_t)>& colour, int unit = 256) {
  std::vector<double> entries(768);
  for (int i = 0; i < 768; ++i) entries[i] = unit * colour(static_cast<std::uint8_t>(i))[i / 256];
  return shorts(entries);
}

TEST(TiffNumbers, AreNotRescaled) {
  const Value heights = read_row<std::int16_t>({-1000, 3000});
  EXPECT_EQ(rows_of(heights), (Rows{{-1000, 3000}}));
  EXPECT_EQ(heights.facts().role, Role::measurement);
  EXPECT_EQ(rows_of(read_row<std::int8_t>({-128, 5})), (Rows{{-128, 5}}));
  for (const Value& value : {read_row<std::int32_t>({5, 0}), read_row<std::uint32_t>({5, 0}),
                             read_row<std::int64_t>({5, 0})}) {
    EXPECT_EQ(value.shape(), Shape::image(DType::f32, 2, 1, 1));
    EXPECT_EQ(rows_of(value), (Rows{{5, 0}}));
  }
}

TEST(TiffNumbers, AreNotRounded) {
  const auto check = [](const Value& value, DType dtype, const Rows& rows) {
    EXPECT_EQ(value.shape(), Shape::matrix(dtype, 1, 2));
    EXPECT_EQ(rows_of(value), rows);
  };
  check(read_row<std::int32_t>({16777217, -5}), DType::i32, {{16777217, -5}});
  check(read_row<std::uint32_t>({16777217, 5}), DType::i32, {{16777217, 5}});
  check(read_row<std::uint32_t>({4294967295, 5}), DType::f64, {{4294967295, 5}});
  check(read_row<double>({0.1, 1e300}), DType::f64, {{0.1, 1e300}});
  EXPECT_THAT(error_from([] { read_row<std::int64_t>({(1LL << 53) + 1}); }), HasSubstr("merge"));
  EXPECT_THAT(error_from([] { read_row<std::int32_t>({16777217, 1}, {}, 2); }), HasSubstr("merge"));
}

TEST(TiffNumbers, OfTwelveBitsKeepTheirWhite) {
  for (const auto& [name, file] : {std::pair{"a.tif", tagged_tiff({.bits = 12}, "\xff\xf8\0"s)},
                                   {"a.pgm", "P2 2 1 4095 4095 2048"s}}) {
    const Value value = round_trip("a.tif", read_string(file, name).value);
    EXPECT_EQ(rows_of(value), (Rows{{4095, 2048}}));
    EXPECT_EQ(rows_of(round_trip("a.png", value)), (Rows{{65535, 32776}}));
    EXPECT_EQ(rows_of(round_trip("a.webp", value)), (Rows{{255, 255, 255, 128, 128, 128}}));
    EXPECT_EQ(rows_of(round_trip("a.exr", value))[0][0], 1);
  }
}

TEST(TiffNumbers, FarFromOneAreAMeasurementEvenInRgb) {
  const auto role_of = [](float level) {
    std::vector<float> numbers(60, level);
    numbers[0] = 5000;
    return read_row(numbers, {{TIFFTAG_PHOTOMETRIC, shorts({PHOTOMETRIC_RGB})}}, 3).facts().role;
  };
  EXPECT_EQ(role_of(0.5), Role::picture);
  EXPECT_EQ(role_of(200), Role::measurement);
}

TEST(TiffNoData, BecomesNanAndIsWrittenBack) {
  const Tags tags = {{kNoData, text_tag("-9999")}};
  for (const Value& value :
       {read_row<float>({-9999, 7}, tags), read_row<std::int16_t>({-9999, 7}, tags),
        read_row<std::int32_t>({-9999, 7}, tags), read_row<double>({-9999, 7}, tags),
        read_row<std::uint8_t>({255, 7}, {{kNoData, text_tag("255")}}),
        read_row<float>({-FLT_MAX, 7}, {{kNoData, text_tag("-3.40282e+38")}})}) {
    EXPECT_THAT(rows_of(value)[0], ElementsAre(IsNan(), 7));
    EXPECT_THAT(rows_of(round_trip("a.tif", value))[0], ElementsAre(IsNan(), 7));
  }
  std::string saved = encoded("a.tif", read_row<float>({-9999, 7}, tags));
  EXPECT_EQ(text_of(first_tags(saved), kNoData), "-9999");
  saved.replace(saved.rfind("-9999"), 5, "-1111");
  EXPECT_EQ(rows_in(saved, "a.tif"), (Rows{{-9999, 7}}));
}

TEST(TiffNoData, NeverSwallowsARealNumber) {
  const Facts facts = read_row<float>({0, 7}, {{kNoData, text_tag("0")}}).facts();
  const Value result = filled(
      Shape::image(DType::f32, 2, 1, 1), [](int x, int, int) { return x == 0 ? NAN : 0; }, facts);
  EXPECT_THAT(rows_of(round_trip("a.tif", result))[0], ElementsAre(IsNan(), 0));
}

// Pixels of 30 m in a zone of UTM, saved after a step with this map.
Encoded moved_map(double raster_type, const std::optional<AffineMap>& to_file) {
  const Value map = read_row<float>(
      {1, 2}, {{kPixelScale, doubles({30, 30, 0})},
               {kTiePoints, doubles({0, 0, 0, 5e5, 4e6, 0})},
               {kGeoKeys, shorts({1, 1, 0, 2, 1025, 0, 1, raster_type, 3072, 0, 1, 32633})}});
  EXPECT_EQ(map.facts().placement.spacing, (PixelSpacing{30, 30, 1, "m"}));
  Facts facts = map.facts();
  facts.placement.to_file = to_file;
  return write_bytes("a.tif", map.with_facts(facts));
}

TEST(GeoTiff, FollowsTheGeometry) {
  const auto tags_after = [](double raster_type, const AffineMap& to_file) {
    return first_tags(bytes_of(moved_map(raster_type, to_file).bytes));
  };
  const Tags halved = tags_after(1, {2, 0, 10, 0, 2, 20});
  EXPECT_THAT(numbers_of(halved, kPixelScale), ElementsAre(60, 60, 0));
  EXPECT_THAT(numbers_of(halved, kTiePoints), ElementsAre(0, 0, 0, 500300, 3999400, 0));
  EXPECT_THAT(numbers_of(halved, kGeoKeys), Contains(32633));
  // Where the tie point is the centre of the first pixel, it moves as that grows.
  EXPECT_THAT(numbers_of(tags_after(2, {2, 0, 0, 0, 2, 0}), kTiePoints),
              ElementsAre(0, 0, 0, 500015, 3999985, 0));
  EXPECT_THAT(numbers_of(tags_after(1, {-1, 0, 2, 0, 1, 0}), kTransformation),
              ElementsAre(-30, 0, 0, 500060, 0, -30, 0, 4e6, 0, 0, 0, 0, 0, 0, 0, 1));
  const Encoded bent = moved_map(1, std::nullopt);
  EXPECT_FALSE(first_tags(bytes_of(bent.bytes)).contains(kGeoKeys));
  EXPECT_THAT(bent.notes, Contains(HasSubstr("georeferencing is left out")));
}

TEST(TiffLook, ImagejsPaletteChangesNoNumber) {
  const auto fire = [](std::uint8_t i) {
    return Look::Rgb{i, static_cast<std::uint8_t>(i * i / 255), static_cast<std::uint8_t>(i * 7)};
  };
  Tags tags = {{TIFFTAG_PHOTOMETRIC, shorts({PHOTOMETRIC_PALETTE})},
               {TIFFTAG_COLORMAP, colour_map(fire)}};
  EXPECT_EQ(rows_of(read_row<std::uint8_t>({255}, tags)), (Rows{{255, 255, 249}}));
  tags[TIFFTAG_IMAGEDESCRIPTION] = text_tag("ImageJ=1.53t\n");
  const Value cells = read_row<std::uint8_t>({200, 150}, tags);
  for (const Value& value : {cells, round_trip("a.tif", cells), round_trip("a.png", cells)}) {
    EXPECT_EQ(rows_of(value), (Rows{{200, 150}}));
    ASSERT_NE(value.facts().look, nullptr);
    EXPECT_EQ(value.facts().look->palette.at(200), fire(200));
  }
  EXPECT_EQ(first_tags(encoded("a.tif", cells)).at(TIFFTAG_COLORMAP), colour_map(fire, 257));
  EXPECT_EQ(rows_of(round_trip("a.webp", cells))[0][1], fire(200)[1]);
}

TEST(TiffLook, ImagejsRangeAndSixteenBitPaletteAreWrittenBack) {
  const auto green = [](std::uint8_t i) { return Look::Rgb{0, i, 0}; };
  const Value value = read_row<std::uint16_t>(
      {100, 900}, {{TIFFTAG_IMAGEDESCRIPTION, text_tag("ImageJ=1.53t\nmin=50.0\nmax=1000.0\n")},
                   {TIFFTAG_COLORMAP, colour_map(green)}});
  EXPECT_EQ(value.facts().look->range, (Look::Range{50, 1000}));
  const Tags saved = first_tags(encoded("a.tif", value));
  EXPECT_THAT(text_of(saved, TIFFTAG_IMAGEDESCRIPTION), HasSubstr("min=50\nmax=1000\n"));
  EXPECT_EQ(saved.at(TIFFTAG_COLORMAP), colour_map(green, 257));
  EXPECT_EQ(rows_of(round_trip("a.png", value)), (Rows{{100, 900}}));
}

TEST(TiffLook, ImagejsInvertedMaskKeepsItsObjects) {
  Tags tags = {{TIFFTAG_PHOTOMETRIC, shorts({PHOTOMETRIC_MINISWHITE})}};
  EXPECT_EQ(rows_of(read_row<std::uint8_t>({255, 0}, tags)), (Rows{{0, 255}}));
  tags[TIFFTAG_IMAGEDESCRIPTION] = text_tag("ImageJ=1.53t\n");
  const Value mask = read_row<std::uint8_t>({255, 0}, tags);
  EXPECT_EQ(rows_of(mask), (Rows{{255, 0}}));
  EXPECT_EQ(mask.facts().look->palette, grey_palette(true));
  EXPECT_EQ(rows_of(round_trip("a.tif", mask)), (Rows{{255, 0}}));
  EXPECT_EQ(number_of(first_tags(encoded("a.tif", mask)), TIFFTAG_PHOTOMETRIC, 9), 0);
}

TEST(Palettes, ThatAreRampsAreOnlyALook) {
  const auto blue = [](std::uint8_t i) { return Look::Rgb{0, 0, i}; };
  std::string png_palette;
  std::string bmp_palette;
  for (int i = 0; i < 256; ++i) {
    png_palette += "\0\0"s + static_cast<char>(i);
    bmp_palette += static_cast<char>(i) + "\0\0\0"s;
  }
  const std::string png =
      testing::png_file(2, 1, 8, 3, "\0\xc8\x96"s, testing::png_chunk("PLTE", png_palette));
  const std::string bmp = testing::bmp_file(2, 8, 0, bmp_palette, "\xc8\x96\0\0"s, 1);
  for (const Value& value :
       {read_row<std::uint8_t>({200, 150}, {{TIFFTAG_PHOTOMETRIC, shorts({PHOTOMETRIC_PALETTE})},
                                            {TIFFTAG_COLORMAP, colour_map(blue, 257)}}),
        read_string(png, "a.png").value, read_string(bmp, "a.bmp").value}) {
    EXPECT_EQ(rows_of(value), (Rows{{200, 150}}));
    ASSERT_NE(value.facts().look, nullptr);
    EXPECT_EQ(value.facts().look->palette.at(200), blue(200));
  }
}

TEST(TiffSpacing, ComesFromACalibrationAndNotFromAPrint) {
  const auto read = [](double across, double unit, const char* description) {
    return read_row<std::uint16_t>({1}, {{TIFFTAG_XRESOLUTION, fraction(across)},
                                         {TIFFTAG_YRESOLUTION, fraction(across / 2)},
                                         {TIFFTAG_RESOLUTIONUNIT, shorts({unit})},
                                         {TIFFTAG_IMAGEDESCRIPTION, text_tag(description)}});
  };
  const auto spacing = [&](auto... fields) { return read(fields...).facts().placement.spacing; };
  const PixelSpacing fine{0.25, 0.5, 1, "um"};
  EXPECT_EQ(spacing(4, 1, "ImageJ=1.53t\nunit=micron\n"), fine);
  EXPECT_EQ(spacing(4, 1, "ImageJ=1.53t\nunit=\\u00B5m\n"), fine);
  EXPECT_EQ(spacing(0.004, 1, "ImageJ=1.53t\nunit=nm\n"), fine);
  EXPECT_EQ(spacing(40000, 3, ""), fine);
  EXPECT_EQ(
      spacing(1, 1, "<OME><Image><Pixels PhysicalSizeX='0.25' PhysicalSizeY='0.5'/></Image></OME>"),
      fine);
  EXPECT_EQ(spacing(300, 2, ""), std::nullopt);
  EXPECT_EQ(spacing(118.11, 3, ""), std::nullopt);
  const Tags saved = first_tags(encoded("a.tif", read(40000, 3, "")));
  EXPECT_THAT(text_of(saved, TIFFTAG_IMAGEDESCRIPTION), HasSubstr("unit=um\n"));
  EXPECT_EQ(number_of(saved, TIFFTAG_XRESOLUTION), 4);
  EXPECT_EQ(number_of(saved, TIFFTAG_YRESOLUTION), 2);
}

TEST(TiffChannels, AreAllReadWithTheirNames) {
  const Tag names = text_tag(
      "<GDALMetadata><Item name='DESCRIPTION' sample='5' role='description'>SWIR</Item>"
      "</GDALMetadata>");
  const Value bands = read_row<std::uint16_t>({1, 2, 3, 4, 5, 6}, {{42112, names}}, 6);
  EXPECT_EQ(rows_of(bands), (Rows{{1, 2, 3, 4, 5, 6}}));
  EXPECT_EQ(bands.facts().channel_names->at(5), "SWIR");
  for (const char* name : {"a.png", "a.jpg", "a.webp"}) {
    EXPECT_THAT(error_from([&] { write_bytes(name, bands); }), HasSubstr("at most 4 channels"));
  }
}

// One page is described, and the pixels of the others follow its own.
std::string imagej_stack(const std::string& settings, const std::string& pixels) {
  return tagged_tiff({.width = 1, .bits = 8}, pixels,
                     {{TIFFTAG_IMAGEDESCRIPTION, text_tag("ImageJ=1.53t\n" + settings)},
                      {TIFFTAG_STRIPBYTECOUNTS, shorts({1})}});
}

TEST(TiffStack, OfImagejNeedsOnlyItsFirstDirectory) {
  const std::string stack = imagej_stack("images=4\nmin=0\nmax=51\n", "\1\2\11\4");
  EXPECT_EQ(rows_in(stack, "a.tif", {.page = 4}), Rows{{4}});
  EXPECT_EQ(rows_in(stack, "a.tif", {.last_page = kAllPages}), Rows{{9}});
  const Value mean =
      read_string(stack, "a.tif", {.last_page = 4, .projection = Projection::mean}).value;
  EXPECT_EQ(mean.facts().look->range, (Look::Range{0, 0.2}));
  EXPECT_THAT(error_in(imagej_stack("images=5\n", "abcd"), "a.tif", {.last_page = kAllPages}),
              HasSubstr("truncated"));
}

TEST(TiffStack, IsProjectedWithItsChannelsApart) {
  const std::string stack = imagej_stack("images=4\nchannels=2\n", "\1\2\11\4");
  EXPECT_EQ(rows_in(stack, "a.tif", {.last_page = kAllPages}), (Rows{{9, 4}}));
  EXPECT_EQ(rows_in(stack, "a.tif", {.page = 2, .last_page = 3}), (Rows{{9, 2}}));
  EXPECT_THAT(error_in(stack, "a.tif", {.last_page = 3}), HasSubstr("a multiple of 2 pages"));
}

TEST(TiffSaving, BringsEveryFactBack) {
  const auto check = [](const Value& value) {
    const Value read = round_trip("a.tif", value);
    SCOPED_TRACE(describe(value.shape()));
    ASSERT_EQ(read.shape(), value.shape());
    EXPECT_EQ(rows_of(read), rows_of(value));
    const Facts& got = read.facts();
    const Facts& put = value.facts();
    EXPECT_EQ(got.role, put.role);
    EXPECT_EQ(got.is_shaded, put.is_shaded);
    EXPECT_EQ(got.alpha, put.alpha);
    EXPECT_EQ(got.colour.is_linear, put.colour.is_linear);
    EXPECT_EQ(got.placement.spacing, put.placement.spacing);
    EXPECT_EQ(got.look ? *got.look : Look{}, put.look ? *put.look : Look{});
    const auto names = [](const Names& all) { return all ? *all : std::vector<std::string>(); };
    EXPECT_EQ(names(got.channel_names), names(put.channel_names));
  };
  const Placement placement{.spacing = PixelSpacing{0.1, 1 / 3.0, 2, "um"}};
  const auto look = shared({.palette = {{1, 2, 3}, {9, 8, 7}}, .range = Look::Range{-0.1, 77}});
  for (const Role role : {Role::picture, Role::measurement, Role::mask, Role::labels}) {
    const Facts facts{.role = role, .is_shaded = true, .placement = placement, .look = look};
    for (const DType dtype : {DType::u8, DType::u16, DType::i32, DType::f32, DType::f64}) {
      check(matrix_of({{0, 1}, {1, 0}}, dtype).with_facts(facts));
      check(matrix_of({{0.1, 16777217}}, dtype).with_facts(facts));
      if (dtype != DType::i32 && dtype != DType::f64)
        check(noise(Shape::image(dtype, 3, 2, 1), facts));
    }
  }
  const std::vector<std::string> names = {"DAPI", "", "a=b\n100%", "α", "x y"};
  check(noise(Shape::image(DType::u16, 300, 400, 5),
              {.channel_names = std::make_shared<std::vector<std::string>>(names),
               .look = shared({.channel_colours = Palette(5, {0, 255, 9})})}));
  check(noise(Shape::image(DType::f32, 3, 2, 4),
              {.alpha = Alpha::premultiplied, .colour = {.is_linear = true}}));
}

TEST(TiffDamage, InJpegStripsIsRefused) {
  const auto tiff_of = [](const std::string& strip) {
    return tagged_tiff({.width = 64, .height = 64, .bits = 8}, strip,
                       {{TIFFTAG_COMPRESSION, shorts({COMPRESSION_JPEG})}});
  };
  const std::string jpeg = encoded(".jpg", noise(Shape::image(DType::u8, 64, 64, 1)));
  EXPECT_EQ(rows_in(tiff_of(jpeg), "a.tif"), rows_in(jpeg, "a.jpg"));
  const std::size_t middle = jpeg.size() / 2;
  for (const std::string& damaged :
       {std::string(jpeg).erase(middle, 300), std::string(jpeg).replace(middle, 2, "\xff\xd3"),
        std::string(jpeg).insert(middle, std::string(300, '\x28'))}) {
    EXPECT_THAT(error_in(tiff_of(damaged), "a.tif"), HasSubstr("damaged"));
    EXPECT_THAT(error_in(damaged, "a.jpg"), HasSubstr("damaged"));
  }
  const std::string padded = std::string(jpeg).insert(jpeg.size() - 2, 100, '\0');
  EXPECT_EQ(rows_in(padded, "a.jpg"), rows_in(jpeg, "a.jpg"));
  const std::string half = encoded(".jpg", noise(Shape::image(DType::u8, 64, 32, 1)));
  EXPECT_THAT(error_in(tiff_of(half), "a.tif"), HasSubstr("damaged"));
}

}  // namespace
}  // namespace warplight::io
