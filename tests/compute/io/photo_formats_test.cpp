// Camera RAW, HEIC, AVIF, JPEG XL, and WebP beyond a lossless still.

#include <dlfcn.h>
#include <sys/resource.h>

#if __has_include(<libheif/heif.h>)
#include <libheif/heif.h>
#endif

#include <csignal>

#include "compute/core/facts/colour.hpp"
#include "compute/core/memory/host_memory.hpp"
#include "compute/io/image/module.hpp"
#include "compute/io/image/origin/exif.hpp"
#include "tests/compute/io/image_samples.hpp"
#include "tests/support/cost.hpp"
#include "tests/support/modules.hpp"

namespace warplight::io {
namespace {

using namespace std::string_literals;
using testing::big_endian_bytes;

Value slope(DType dtype, int channels) {
  return filled(Shape::image(dtype, 70, 66, channels),
                [&](int x, int y, int c) { return (x + y + 30.0 * c) * full_scale(dtype) / 255; },
                {.alpha = channels % 2 == 0 ? Alpha::straight : Alpha::none});
}

double mean_error(const Value& a, const Value& b) {
  EXPECT_EQ(a.shape(), b.shape());
  const Rows first = rows_of(a);
  const Rows second = rows_of(b);
  double sum = 0;
  for (std::size_t y = 0; y < first.size(); ++y) {
    for (std::size_t i = 0; i < first[y].size(); ++i)
      sum += std::abs(first[y][i] - second.at(y).at(i));
  }
  return sum / static_cast<double>(a.shape().samples()) / full_scale(a.shape().dtype);
}

std::string encoded_at(int quality, const std::string& name, const Value& value) {
  return bytes_of(write_bytes(name, value, {.quality = quality}).bytes);
}

void expect_cheap_refusal(const std::string& file, const std::string& name, const char* reason) {
  testing::expect_cheap_refusal([&] { read_string(file, name); }, reason);
}

TEST(Quality, TradesSizeForError) {
  const Value texture = filled(Shape::image(DType::u8, 96, 96, 3), [](int x, int y, int c) {
    return 120 + 50 * std::sin(x * y / 90.0) + 20 * c;
  });
  for (const char* name : testing::built_among({"a.jpg", "a.webp", "a.avif", "a.jxl"})) {
    SCOPED_TRACE(name);
    const std::string fine = encoded_at(95, name, texture);
    const std::string coarse = encoded_at(20, name, texture);
    EXPECT_LT(coarse.size(), fine.size());
    const double error = mean_error(read_string(fine, name).value, texture);
    EXPECT_LT(error, 0.01);
    EXPECT_LT(error, mean_error(read_string(coarse, name).value, texture));
  }
}

TEST(Avif, KeepsGreyAlphaAndDepth) {
  if (!testing::is_built_for("a.avif")) GTEST_SKIP() << "the module is not built";
  for (int channels = 1; channels <= 4; ++channels) {
    const Value bytes = slope(DType::u8, channels);
    EXPECT_EQ(mean_error(read_string(encoded_at(100, "a.avif", bytes), "a").value, bytes), 0);
    const Value deep = slope(DType::u16, channels);
    const Value read = read_string(encoded_at(100, "a.avif", deep), "a").value;
    if (channels == 1) {
      EXPECT_EQ(read.facts().look->range, (Look::Range{0, 4095}));
      EXPECT_EQ(rows_of(read)[1][50], 819);
    }
    EXPECT_LT(mean_error(round_trip("a.png", read), deep), 1.0 / 4095);
  }
}

TEST(Jxl, KeepsTwelveBitsAsBrightAsTheyWere) {
  if (!testing::is_built_for("a.jxl")) GTEST_SKIP() << "the module is not built";
  const Value dim = read_string("P2 2 1 4095 4095 0", "a.pgm").value;
  EXPECT_EQ(rows_of(round_trip("a.jxl", dim)), (Rows{{65535, 0}}));
}

std::string riff_chunk(const std::string& type, const std::string& data) {
  return type + bytes_of<std::uint32_t>({static_cast<std::uint32_t>(data.size())}) + data +
         std::string(data.size() % 2, '\0');
}

std::string three_bytes(const std::vector<std::uint32_t>& numbers) {
  std::string bytes;
  for (const std::uint32_t number : numbers)
    bytes += bytes_of<std::uint32_t>({number}).substr(0, 3);
  return bytes;
}

// Each of two frames is one pixel, at (2, 0).
std::string animated_webp(std::uint32_t width, std::uint32_t height) {
  const auto frame = [](double red) {
    const std::string still = encoded(".webp", pixel_of(DType::u8, {red, 8, 7}));
    return riff_chunk("ANMF", three_bytes({1, 0, 0, 0, 100}) + '\0' + still.substr(12));
  };
  return riff_chunk(
      "RIFF", "WEBP" + riff_chunk("VP8X", "\2\0\0\0"s + three_bytes({width - 1, height - 1})) +
                  riff_chunk("ANIM", std::string(6, '\0')) + frame(9) + frame(200));
}

TEST(Webp, AnAnimationGivesItsFirstFrameOnItsCanvas) {
  EXPECT_EQ(rows_in(animated_webp(3, 2), "a.webp"),
            (Rows{{0, 0, 0, 0, 0, 0, 0, 0, 9, 8, 7, 255}, std::vector<double>(12)}));
}

TEST(Webp, AFewBytesCannotTakeAGigabyte) {
  // Lossless, 16383 pixels each way, with a code of one symbol for each part of a pixel.
  const std::string blank =
      riff_chunk("RIFF", "WEBP" + riff_chunk("VP8L", "\x2f\xfe\xbf\xff\x0f\x88\x88\x08"));
  expect_cheap_refusal(blank, "a.webp", "268 megapixels in 28 bytes");
  expect_cheap_refusal(animated_webp(16383, 16383), "a.webp", "megapixels");
}

TEST(Webp, ALargeBlankOfOursStillOpens) {
  const Shape shape = Shape::image(DType::u8, 6000, 4000, 1);
  const Storage black = Storage::allocate(shape);
  std::memset(black.view().data, 0, black.arrays[0]->size);
  EXPECT_EQ(size_text(round_trip("a.webp", Value(black)).shape()), size_text(shape));
}

// A thumbnail first, as cameras write it, and below it a mosaic that is red on the left.
std::string raw_file(Tags first, double width = 64, double height = 48, int orientation = 1) {
  std::vector<std::uint16_t> mosaic;
  for (int y = 0; y < 48; ++y) {
    for (int x = 0; x < 64; ++x) mosaic.push_back(x < 32 && x % 2 + y % 2 == 0 ? 2000 : 200);
  }
  const std::string pixels = std::string(192, '\x80') + bytes_of(mosaic);
  const Tags sensor = {{TIFFTAG_SUBFILETYPE, shorts({0})},
                       {TIFFTAG_IMAGEWIDTH, shorts({width})},
                       {TIFFTAG_IMAGELENGTH, shorts({height})},
                       {TIFFTAG_BITSPERSAMPLE, shorts({16})},
                       {TIFFTAG_COMPRESSION, shorts({1})},
                       {TIFFTAG_PHOTOMETRIC, shorts({PHOTOMETRIC_CFA})},
                       {TIFFTAG_STRIPOFFSETS, shorts({200})},
                       {TIFFTAG_SAMPLESPERPIXEL, shorts({1})},
                       {TIFFTAG_STRIPBYTECOUNTS, shorts({64 * 48 * 2})},
                       {TIFFTAG_CFAREPEATPATTERNDIM, shorts({2, 2})},
                       {TIFFTAG_CFAPATTERN, {tag_type::kByte, "\0\1\1\2"s}},
                       {TIFFTAG_WHITELEVEL, shorts({4095})}};
  const std::size_t offset = 8 + pixels.size();
  first.insert({{TIFFTAG_SUBFILETYPE, shorts({FILETYPE_REDUCEDIMAGE})},
                {TIFFTAG_ORIENTATION, shorts({1.0 * orientation})},
                {TIFFTAG_COPYRIGHT, text_tag("Ann")},
                {TIFFTAG_SUBIFD, number_tag(tag_type::kLong, {static_cast<double>(offset)})}});
  return tagged_tiff({8, 8, 8, 3, SAMPLEFORMAT_UINT, PHOTOMETRIC_RGB},
                     pixels + directory_bytes(sensor, offset), first);
}

Tags dng_tags() {
  return {{TIFFTAG_DNGVERSION, {tag_type::kByte, "\1\4\0\0"s}},
          {TIFFTAG_MAKE, text_tag("Maker")},
          {TIFFTAG_MODEL, text_tag("One")},
          {TIFFTAG_ASSHOTNEUTRAL, number_tag(tag_type::kRational, {1, 1, 1})}};
}

TEST(Raw, GivesThePhotographAndNotItsThumbnail) {
  for (const char* name : {"a.dng", "a.tif", "a"}) {
    const Loaded loaded = read_string(raw_file(dng_tags()), name);
    EXPECT_EQ(loaded.format, "Camera RAW");
    ASSERT_EQ(loaded.value.shape(), Shape::image(DType::u16, 64, 48, 3));
    const ConstView view = loaded.value.host().view();
    EXPECT_NEAR(view.at(10, 20, 0) / 65535, srgb_from_linear(2000 / 4095.0), 0.005);
    EXPECT_NEAR(view.at(50, 20, 0) / 65535, srgb_from_linear(200 / 4095.0), 0.005);
    EXPECT_EQ(text_of(loaded.value.facts().origin->exif.image, TIFFTAG_COPYRIGHT), "Ann");
  }
  const Tags nikon = {{TIFFTAG_MAKE, text_tag("NIKON CORPORATION")},
                      {TIFFTAG_MODEL, text_tag("NIKON D850")}};
  for (const char* name : {"a.nef", "a.tif"}) {
    EXPECT_EQ(size_text(read_string(raw_file(nikon), name).value.shape()), "64×48");
  }
  EXPECT_EQ(size_text(read_string(raw_file(dng_tags(), 64, 48, 6), "a").value.shape()), "48×64");
}

TEST(Raw, ThatLacksItsPixelsIsRefused) {
  for (const double side : {400, 2500, 20000, 60000}) {
    expect_cheap_refusal(raw_file(dng_tags(), side, side), "a.dng", "a.dng: ");
  }
}

TEST(Tiff, GivesThePictureBelowAThumbnail) {
  std::string file = raw_file({});
  const std::string mosaic =
      bytes_of<std::uint16_t>({TIFFTAG_PHOTOMETRIC, 3, 1, 0, PHOTOMETRIC_CFA});
  file.replace(file.find(mosaic) + 8, 2, "\1\0"s);
  EXPECT_EQ(read_string(file, "a.tif").value.shape(), Shape::image(DType::u16, 64, 48, 1));
}

std::string claiming(std::string file, std::uint32_t side) {
  return file.replace(file.find("ispe") + 8, 8, big_endian_bytes(side) + big_endian_bytes(side));
}

TEST(Modules, RefuseHostileSizesAtOnce) {
  if (!testing::is_built_for("a.jxl")) GTEST_SKIP() << "the module is not built";
  const std::string avif = encoded(".avif", slope(DType::u8, 3));
  expect_cheap_refusal(claiming(avif, 16000), "a.avif", "megapixels");
  expect_cheap_refusal(claiming(avif, 1'000'000'000), "a.avif", "too large");
  // A height of 30 bits, a square shape, and every other field at its default.
  for (const std::uint64_t side : {20'000, 1'000'000'000}) {
    const std::uint64_t bits = 3 << 1 | (side - 1) << 3 | 1ULL << 33 | 3ULL << 36;
    expect_cheap_refusal("\xff\x0a" + bytes_of<std::uint64_t>({bits, 0, 0}), "a.jxl", "megapixels");
  }
}

TEST(Modules, RefuseATruncatedFile) {
  if (testing::built_among({"a.avif", "a.jxl"}).empty())
    GTEST_SKIP() << "the modules are not built";
  for (const char* name : testing::built_among({"a.avif", "a.jxl"})) {
    const std::string file = encoded(name, noise(Shape::image(DType::u8, 40, 40, 3)));
    EXPECT_THAT(error_in(file.substr(0, file.size() - 200), name), HasSubstr("truncated"));
  }
}

TEST(Modules, CountTheirLibrariesMemoryAgainstTheBudget) {
  if (!testing::is_built_for("a.jxl")) GTEST_SKIP() << "the module is not built";
  const std::string file = encoded(".jxl", slope(DType::u8, 3));
  const std::size_t budget = host_memory_budget();
  set_host_memory_budget(100'000);
  const std::string error = error_in(file, "a.jxl");
  set_host_memory_budget(budget);
  EXPECT_THAT(error, HasSubstr("this format needs about"));
}

TEST(Modules, ThatAreMissingAreNamed) {
  const std::string error = error_from([] { codec_of({"Quaint", "quaint", "warplight-quaint"}); });
  EXPECT_THAT(error, HasSubstr("lib/warplight/quaint.so"));
  EXPECT_THAT(error, HasSubstr("install warplight-quaint"));
}

TEST(Writers, LeaveNothingBehindOnAFullDisk) {
  const TemporaryFolder folder;
  const Value image = noise(Shape::image(DType::u8, 64, 64, 3));
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{1000, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  for (const char* name :
       testing::built_among({"a.tif", "a.png", "a.jpg", "a.webp", "a.exr", "a.avif", "a.jxl"})) {
    setrlimit(RLIMIT_FSIZE, &small);
    const std::string error = error_from([&] { write_file(folder / name, image); });
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_THAT(error, HasSubstr("cannot write it"));
  }
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

#if defined(LIBHEIF_NUMERIC_VERSION) && LIBHEIF_NUMERIC_VERSION >= 0x010D0000

// Nothing of ours links libheif, and the tests do not either.
#define HEIF(name) reinterpret_cast<decltype(&heif_##name)>(dlsym(library, "heif_" #name))

// Empty if libheif has no encoder.
std::string heic_file(const Value& value, const std::string& exif) {
  void* library = dlopen("libheif.so.1", RTLD_NOW);
  if (library == nullptr) return {};
  HEIF(init)(nullptr);
  const std::shared_ptr<heif_context> context(HEIF(context_alloc)(), HEIF(context_free));
  heif_encoder* encoder = nullptr;
  HEIF(context_get_encoder_for_format)(context.get(), heif_compression_HEVC, &encoder);
  if (encoder == nullptr) return {};
  HEIF(encoder_set_lossy_quality)(encoder, 95);
  const ConstView view = value.host().view();
  const bool is_deep = view.dtype == DType::u16;
  heif_image* image = nullptr;
  HEIF(image_create)
  (view.width, view.height, heif_colorspace_RGB,
   is_deep ? heif_chroma_interleaved_RRGGBB_BE : heif_chroma_interleaved_RGB, &image);
  HEIF(image_add_plane)(image, heif_channel_interleaved, view.width, view.height, is_deep ? 10 : 8);
  int stride = 0;
  std::uint8_t* rows = HEIF(image_get_plane)(image, heif_channel_interleaved, &stride);
  for (int y = 0; y < view.height; ++y, rows += stride) {
    std::uint8_t* to = rows;
    for (int i = 0; i < view.row_samples(); ++i) {
      const auto level = std::lround(view.at(i / 3, y, i % 3) * (is_deep ? 1023 / 65535.0 : 1));
      if (is_deep) *to++ = static_cast<std::uint8_t>(level >> 8);
      *to++ = static_cast<std::uint8_t>(level);
    }
  }
  const auto& profile = *value.facts().colour.profile;
  HEIF(image_set_raw_color_profile)(image, "prof", profile.data(), profile.size());
  heif_image_handle* handle = nullptr;
  HEIF(context_encode_image)(context.get(), image, encoder, nullptr, &handle);
  HEIF(context_add_exif_metadata)
  (context.get(), handle, exif.data(), static_cast<int>(exif.size()));
  std::string file;
  heif_writer writer{1, [](heif_context*, const void* data, std::size_t size, void* to) {
                       static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
                       return heif_error{heif_error_Ok, heif_suberror_Unspecified, ""};
                     }};
  HEIF(context_write)(context.get(), &writer, &file);
  HEIF(image_handle_release)(handle);
  HEIF(image_release)(image);
  HEIF(encoder_release)(encoder);
  return file;
}

TEST(Heic, GivesThePictureWithItsProfileAndExif) {
  const Profile profile = make_profile(kSrgbPrimaries, 1.8, 3);
  const Value image = slope(DType::u8, 3).with_facts({.colour = {.profile = profile}});
  const std::string exif = exif_block({.exif = {.image = {{TIFFTAG_COPYRIGHT, text_tag("Ann")}}}});
  const std::string file = heic_file(image, exif);
  if (file.empty()) GTEST_SKIP() << "libheif has no HEVC encoder here";
  const Value read = read_string(file, "a").value;
  EXPECT_LT(mean_error(read, image), 0.01);
  const Value deep = slope(DType::u16, 3).with_facts(image.facts());
  EXPECT_LT(mean_error(read_string(heic_file(deep, exif), "a").value, deep), 0.01);
  EXPECT_EQ(*read.facts().colour.profile, *profile);
  EXPECT_EQ(text_of(read.facts().origin->exif.image, TIFFTAG_COPYRIGHT), "Ann");
  EXPECT_THAT(error_in(file.substr(0, file.size() / 2), "a.heic"), StartsWith("a.heic: the "));
  expect_cheap_refusal(claiming(file, 30000), "a.heic", "megapixels");
}

#endif

}  // namespace
}  // namespace warplight::io
