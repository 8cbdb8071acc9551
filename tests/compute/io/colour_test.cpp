// Every way in which a file states its colours gives those that Little CMS does.

#include "compute/core/facts/colour.hpp"

#include <lcms2.h>

#include "compute/io/image/origin/exif.hpp"
#include "tests/compute/io/image_samples.hpp"

namespace warplight::io {
namespace {

using namespace std::string_literals;
using testing::big_endian_bytes;
using testing::png_chunk;

using Handle = std::shared_ptr<void>;

constexpr Primaries kP3 = {0.680, 0.320, 0.265, 0.690, 0.150, 0.060, 0.3127, 0.3290};
constexpr Primaries kAcesCg = {0.713, 0.293, 0.165, 0.830, 0.128, 0.044, 0.32168, 0.33767};

// One pixel as sRGB, straight from the library.
template <class T>
std::vector<T> transformed(const Profile& profile, const std::vector<T>& pixel,
                           unsigned from_layout, unsigned to_layout) {
  const Handle from(cmsOpenProfileFromMem(profile->data(), static_cast<unsigned>(profile->size())),
                    cmsCloseProfile);
  const Handle to(cmsCreate_sRGBProfile(), cmsCloseProfile);
  const Handle transform(
      cmsCreateTransform(from.get(), from_layout, to.get(), to_layout, INTENT_PERCEPTUAL, 0),
      cmsDeleteTransform);
  std::vector<T> srgb(3);
  cmsDoTransform(transform.get(), pixel.data(), srgb.data(), 1);
  return srgb;
}

// From levels of 0..1 to those of 0..255.
std::vector<double> by_little_cms(const Profile& profile, const std::vector<double>& levels) {
  std::vector<double> srgb = transformed(profile, levels, TYPE_RGB_DBL, TYPE_RGB_DBL);
  for (double& level : srgb) level = 255 * std::clamp(level, 0.0, 1.0);
  return srgb;
}

std::vector<double> printed(const Profile& profile, const std::vector<std::uint8_t>& inks) {
  const auto srgb = transformed(profile, inks, TYPE_CMYK_8, TYPE_RGB_8);
  return {srgb.begin(), srgb.end()};
}

// The first pixel as 8-bit sRGB, by way of a format that holds no such profile.
std::vector<double> as_srgb(const Value& value) {
  std::vector<double> row = rows_of(round_trip("a.webp", round_trip("a.exr", value)))[0];
  row.resize(3);
  return row;
}

// Of three or four channels, by a table that no matrix could stand for.
Profile tabulated_profile(int channels) {
  const Handle profile(cmsCreateProfilePlaceholder(nullptr), cmsCloseProfile);
  cmsSetProfileVersion(profile.get(), 2.1);
  cmsSetDeviceClass(profile.get(), cmsSigInputClass);
  cmsSetColorSpace(profile.get(), channels == 4 ? cmsSigCmykData : cmsSigRgbData);
  cmsSetPCS(profile.get(), cmsSigLabData);
  cmsStage* table = cmsStageAllocCLut16bit(nullptr, 5, channels, 3, nullptr);
  const auto lab_of = [](const std::uint16_t* in, std::uint16_t* lab, void*) {
    lab[0] = static_cast<std::uint16_t>((in[0] + 2 * in[1] + in[2]) / 4);
    lab[1] = static_cast<std::uint16_t>(32768 + (in[0] - in[1]) / 8);
    lab[2] = static_cast<std::uint16_t>(32768 + (in[1] - in[2]) / 8);
    return 1;
  };
  cmsStageSampleCLut16bit(table, lab_of, nullptr, 0);
  const std::shared_ptr<cmsPipeline> pipeline(cmsPipelineAlloc(nullptr, channels, 3),
                                              cmsPipelineFree);
  cmsPipelineInsertStage(pipeline.get(), cmsAT_END, table);
  cmsWriteTag(profile.get(), cmsSigAToB0Tag, pipeline.get());
  unsigned size = 0;
  cmsSaveProfileToMem(profile.get(), nullptr, &size);
  auto bytes = std::make_shared<std::vector<std::uint8_t>>(size);
  cmsSaveProfileToMem(profile.get(), bytes->data(), &size);
  return bytes;
}

TEST(Colour, AProfileIsAppliedWhereItCannotBeCarried) {
  for (const Profile& profile : {make_profile(kP3, 1.8, 3), tabulated_profile(3)}) {
    for (const std::vector<double>& rgb :
         Rows{{201, 99, 52}, {3, 9, 2}, {255, 0, 0}, {90, 90, 251}}) {
      const Value value =
          round_trip("a.png", pixel_of(DType::u8, rgb, {.colour = {false, profile}}));
      EXPECT_EQ(rows_of(value)[0], rgb);
      EXPECT_THAT(as_srgb(value),
                  Pointwise(DoubleNear(1),
                            by_little_cms(profile, {rgb[0] / 255, rgb[1] / 255, rgb[2] / 255})));
    }
  }
  const Profile grey = make_profile(kSrgbPrimaries, 1.0, 1);
  EXPECT_EQ(rows_of(round_trip("a.webp", pixel_of(DType::u8, {128}, {.colour = {false, grey}}))),
            (Rows{{188, 188, 188}}));
}

TEST(Colour, AProfileOfSrgbNeedsNoTable) {
  const auto table = [](const Profile& profile, Role role = Role::picture) {
    return colour_table({.role = role, .colour = {.profile = profile}}, 3);
  };
  EXPECT_EQ(table(make_profile(kSrgbPrimaries, linear_from_srgb, 3)), nullptr);
  EXPECT_NE(table(make_profile(kSrgbPrimaries, 2.2, 3)), nullptr);
  EXPECT_EQ(table(make_profile(kP3, 2.2, 3), Role::measurement), nullptr);
}

TEST(Colour, PngStatesItInFourWays) {
  const auto shown = [](const std::string& chunks) {
    const Value value =
        read_string(testing::png_file(1, 1, 8, 2, "\0\xc8\x64\x32"s, chunks), "a").value;
    EXPECT_EQ(rows_of(value), (Rows{{200, 100, 50}}));
    return as_srgb(value);
  };
  std::string p3;
  for (const int i : {6, 7, 0, 1, 2, 3, 4, 5})
    p3 += big_endian_bytes(static_cast<std::uint32_t>(std::lround(kP3[i] * 1e5)));
  const std::string linear = png_chunk("gAMA", big_endian_bytes(100000));
  EXPECT_THAT(shown(linear), ElementsAre(229, 168, 122));
  EXPECT_THAT(shown(linear + png_chunk("sRGB", "\0"s)), ElementsAre(200, 100, 50));
  EXPECT_THAT(shown(png_chunk("gAMA", big_endian_bytes(45455))), ElementsAre(200, 100, 50));
  // By the published matrix from Display P3 to sRGB.
  EXPECT_THAT(shown(png_chunk("cHRM", p3)), ElementsAre(215, 93, 31));
  EXPECT_THAT(shown(linear + png_chunk("cICP", "\14\15\0\1"s)), ElementsAre(215, 93, 31));
}

TEST(Colour, ExrKeepsItsChromaticities) {
  const Profile profile = make_profile(kAcesCg, 1.0, 3);
  const Value value =
      round_trip("a.exr", pixel_of(DType::f32, {0.5, 0.25, 0.125}, {.colour = {true, profile}}));
  EXPECT_EQ(rows_of(value), (Rows{{0.5, 0.25, 0.125}}));
  EXPECT_THAT(primaries_of(value.facts().colour.profile).value(),
              Pointwise(DoubleNear(1e-4), kAcesCg));
  EXPECT_THAT(rows_of(round_trip("a.webp", value))[0],
              Pointwise(DoubleNear(0.6), by_little_cms(profile, {0.5, 0.25, 0.125})));
}

TEST(Colour, TiffAndHdrStatePrimariesToo) {
  const Tags tags = {{TIFFTAG_PRIMARYCHROMATICITIES,
                      number_tag(tag_type::kRational, {kP3.begin(), kP3.begin() + 6})},
                     {TIFFTAG_WHITEPOINT, number_tag(tag_type::kRational, {kP3[6], kP3[7]})}};
  const std::string tiff =
      tagged_tiff({1, 1, 8, 3, SAMPLEFORMAT_UINT, PHOTOMETRIC_RGB}, "\xc8\x64\x32", tags);
  EXPECT_THAT(as_srgb(read_string(tiff, "a.tif").value), ElementsAre(215, 93, 31));
  const Value light =
      read_string("#?RGBE\nPRIMARIES= .68 .32 .265 .69 .15 .06 .3127 .329\n\n-Y 1 +X 1\nabc\x80",
                  "a")
          .value;
  EXPECT_THAT(primaries_of(light.facts().colour.profile).value(), Pointwise(DoubleNear(1e-4), kP3));
}

TEST(Colour, CmykGoesThroughItsProfile) {
  const Profile profile = tabulated_profile(4);
  const Tags tags = {{TIFFTAG_ICCPROFILE, {tag_type::kOpaque, bytes_of(*profile)}}};
  const std::vector<double> due = printed(profile, {204, 102, 51, 0});
  TiffLayout layout{1, 1, 8, 4, SAMPLEFORMAT_UINT, PHOTOMETRIC_SEPARATED};
  const Value value = read_string(tagged_tiff(layout, "\xcc\x66\x33\0"s, tags), "a.tif").value;
  EXPECT_THAT(rows_of(value)[0], Pointwise(DoubleNear(1), due));
  EXPECT_EQ(value.facts().colour.profile, nullptr);
  layout.bits = 16;
  const std::string deep = tagged_tiff(layout, "\xcc\xcc\x66\x66\x33\x33\0\0"s, tags);
  EXPECT_NEAR(rows_in(deep, "a.tif")[0][0] / 257, due[0], 1);

  // One block of each of four components, in which every coefficient is 0: all inks are at 128.
  const auto segment = [](char kind, const std::string& data) {
    return "\xff"s + kind +
           big_endian_bytes(static_cast<std::uint32_t>(data.size() + 2)).substr(2) + data;
  };
  const std::string one_code = '\1' + std::string(16, '\0');
  const std::string jpeg = "\xff\xd8" + segment('\xe2', "ICC_PROFILE\0\1\1"s + bytes_of(*profile)) +
                           segment('\xdb', '\0' + std::string(64, '\1')) +
                           segment('\xc0', "\10\0\1\0\1\4\1\21\0\2\21\0\3\21\0\4\21\0"s) +
                           segment('\xc4', '\0' + one_code + '\20' + one_code) +
                           segment('\xda', "\4\1\0\2\0\3\0\4\0\0\77\0"s) + "\0\xff\xd9"s;
  EXPECT_THAT(rows_in(jpeg, "a.jpg")[0],
              Pointwise(DoubleNear(1), printed(profile, {128, 128, 128, 128})));
}

TEST(Colour, LabBecomesSrgb) {
  // L* 53.7 is the grey of 128. Then a* −40 and b* 40, a green.
  const TiffLayout layout{2, 1, 8, 3, SAMPLEFORMAT_UINT, PHOTOMETRIC_CIELAB};
  EXPECT_THAT(rows_in(tagged_tiff(layout, "\x89\0\0\x89\xd8\x28"s), "a.tif")[0],
              Pointwise(DoubleNear(2), std::vector<double>{128, 128, 128, 63, 145, 53}));
}

TEST(Colour, ACamerasAdobeRgbNeedsNoProfile) {
  const std::string exif = exif_block({.exif = {.photo = {{EXIFTAG_COLORSPACE, shorts({2})}}}});
  const std::string png = testing::png_file(1, 1, 8, 2, "\0\xc8\x64\x32"s, png_chunk("eXIf", exif));
  EXPECT_THAT(as_srgb(read_string(png, "a.png").value), ElementsAre(227, 100, 42));
}

}  // namespace
}  // namespace warplight::io
