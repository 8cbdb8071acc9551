#include <random>

#include "tests/compute/io/image_samples.hpp"
#include "tests/support/modules.hpp"

namespace warplight::io {
namespace {

using namespace std::string_literals;

void expect_exact(const std::string& name, const Value& image) {
  SCOPED_TRACE(name + ", " + describe(image.shape()));
  EXPECT_THAT(write_bytes(name, image).notes, IsEmpty());
  const Value read = round_trip(name, image, {.kind = Kind::image});
  EXPECT_EQ(read.shape(), image.shape());
  EXPECT_TRUE(rows_of(read) == rows_of(image));
}

TEST(Images, ReturnExactlyFromLosslessFormats) {
  for (const auto& [width, height] : {std::pair{1, 1}, {1, 40}, {33, 9}, {32, 300}}) {
    for (int channels = 1; channels <= 4; ++channels) {
      for (const DType dtype : {DType::u8, DType::u16, DType::f32}) {
        const Value image =
            noise(Shape::image(dtype, width, height, channels), {.role = Role::measurement});
        expect_exact("a.tif", image);
        expect_exact("a.npy", image);
        expect_exact(dtype == DType::f32 ? "a.exr" : "a.png", image);
        if (dtype == DType::u8 && channels >= 3) expect_exact("a.webp", image);
      }
    }
  }
}

TEST(Images, SayWhatTheirAlphaIs) {
  const auto alpha_after = [](const char* name, double alpha, Alpha meaning) {
    return round_trip(name, pixel_of(DType::u8, {1, 2, 3, alpha}, {.alpha = meaning}))
        .facts()
        .alpha;
  };
  EXPECT_EQ(alpha_after("a.png", 255, Alpha::straight), Alpha::opaque);
  EXPECT_EQ(alpha_after("a.png", 254, Alpha::straight), Alpha::straight);
  EXPECT_EQ(alpha_after("a.webp", 9, Alpha::straight), Alpha::straight);
  EXPECT_EQ(alpha_after("a.exr", 9, Alpha::straight), Alpha::premultiplied);
  EXPECT_EQ(alpha_after("a.npy", 9, Alpha::straight), Alpha::none);
  for (const Alpha meaning : {Alpha::none, Alpha::straight, Alpha::premultiplied}) {
    EXPECT_EQ(alpha_after("a.tif", 9, meaning), meaning);
  }
}

TEST(Images, PremultipliedColourIsNotMultipliedAgain) {
  const Facts exr{.alpha = Alpha::premultiplied, .colour = {.is_linear = true}};
  const Value half = round_trip("a.exr", pixel_of(DType::f32, {0.5, 0.5, 0.5, 0.5}, exr));
  EXPECT_EQ(rows_of(half), (Rows{{0.5, 0.5, 0.5, 0.5}}));
  EXPECT_TRUE(half.facts().colour.is_linear);
  EXPECT_EQ(rows_of(round_trip("a.png", half)), (Rows{{65535, 65535, 65535, 32768}}));
  const Value glow = pixel_of(DType::f32, {1, 0, 0, 0}, exr);
  EXPECT_EQ(rows_of(round_trip("a.exr", glow)), (Rows{{1, 0, 0, 0}}));
  EXPECT_EQ(rows_of(round_trip("a.png", glow)), (Rows{{0, 0, 0, 0}}));
}

TEST(Images, ConvertBetweenLinearLightAndSrgb) {
  const Value linear = pixel_of(DType::f32, {0.5, 0, 1}, {.colour = {.is_linear = true}});
  EXPECT_EQ(rows_of(round_trip("a.webp", linear)), (Rows{{188, 0, 255}}));
  EXPECT_TRUE(round_trip("a.tif", linear).facts().colour.is_linear);
  EXPECT_NEAR(rows_of(round_trip("a.exr", pixel_of(DType::u8, {188}, {})))[0][0], 0.5029, 1e-4);
}

TEST(Images, NeverLoseDepthOrRangeSilently) {
  const auto check = [](const char* name, const Value& value, const Rows& rows, const char* note) {
    EXPECT_EQ(rows_of(round_trip(name, value)), rows);
    EXPECT_THAT(write_bytes(name, value).notes, Contains(HasSubstr(note)));
  };
  check("a.png", matrix_of({{0, 0.25, 1}}), {{0, 16384, 65535}}, "rounded to 16-bit");
  check("a.png", matrix_of({{-1, 0, 4}}), {{0, 13107, 65535}}, "-1..4 are stretched");
  check("a.png", matrix_of({{-1e308, 1e308}}), {{0, 65535}}, "stretched");
  check("a.png", matrix_of({{7.5, 7.5}}), {{65535, 65535}}, "0..7.5 are stretched");
  check("a.png", matrix_of({{NAN, 1, INFINITY}}), {{0, 65535, 65535}}, "NaN");
  check("a.png", matrix_of({{0, 3, 700}}, DType::i32), {{0, 3, 700}}, "unchanged");
  check("a.png", matrix_of({{0, 3, 700}}), {{0, 3, 700}}, "unchanged");
  check("a.exr", matrix_of({{0.1}}), {{0.1F}}, "rounded to f32");
  check("a.jpg", pixel_of(DType::u16, {257 * 80}, {}), {{80}}, "8 bits");
  check("a.jpg", pixel_of(DType::u8, {0, 51}, {.alpha = Alpha::straight}), {{204}}, "over white");
}

TEST(Images, PicturesClipWhereMeasurementsAreStretched) {
  const auto grey_with_a_glint = [](const Facts& facts) {
    return filled(
        Shape::image(DType::f32, 2, 1, 1), [](int x, int, int) { return x == 0 ? 0.18 : 5000; },
        facts);
  };
  const Value light = round_trip("a.exr", grey_with_a_glint({.colour = {.is_linear = true}}));
  EXPECT_EQ(rows_of(round_trip("a.png", light)), (Rows{{30235, 65535}}));
  EXPECT_EQ(rows_of(round_trip("a.webp", light)), (Rows{{118, 118, 118, 255, 255, 255}}));
  EXPECT_EQ(rows_of(round_trip("a.png", grey_with_a_glint({}))), (Rows{{11796, 65535}}));
  const Value heights = round_trip("a.exr", grey_with_a_glint({.role = Role::measurement}));
  EXPECT_EQ(rows_of(round_trip("a.png", heights)), (Rows{{0, 65535}}));
}

TEST(Images, LabelsAreNeverMerged) {
  const auto labels = [](double most, DType dtype) {
    return matrix_of({{0, 1, most}}, dtype).with_facts({.role = Role::labels});
  };
  const auto expect_refused = [](const char* name, const Value& value, WriteOptions options = {}) {
    EXPECT_THAT(error_from([&] { write_bytes(name, value, options); }), HasSubstr(".tif or .npy"));
  };
  for (const DType dtype : {DType::u16, DType::i32, DType::f32, DType::f64}) {
    for (const char* name : {"a.png", "a.exr"}) {
      const Value read = round_trip(name, labels(65535, dtype));
      EXPECT_EQ(rows_of(read), (Rows{{0, 1, 65535}}));
      EXPECT_EQ(read.facts().role, Role::labels);
    }
    EXPECT_EQ(rows_of(round_trip("a.webp", labels(255, dtype)))[0][3], 1);
    expect_refused("a.webp", labels(256, dtype));
    expect_refused("a.webp", labels(2, dtype), {.quality = 100});
    expect_refused("a.jpg", labels(2, dtype));
  }
  expect_refused("a.png", labels(65536, DType::i32));
  expect_refused("a.png", labels(-1, DType::i32));
  expect_refused("a.exr", labels(16777217, DType::i32));
}

TEST(Images, MasksAreBlackAndWhite) {
  const Value mask = matrix_of({{0, 1}}, DType::u8).with_facts({.role = Role::mask});
  const Value read = round_trip("a.png", mask);
  EXPECT_EQ(rows_of(read), (Rows{{0, 255}}));
  EXPECT_EQ(read.facts().role, Role::mask);
  std::string foreign = encoded("a.tif", mask);
  foreign.replace(foreign.find("warplight="), 4, "some");
  EXPECT_EQ(rows_in(foreign, "a.tif"), (Rows{{0, 255}}));
}

TEST(Images, ExrKeepsEveryChannelInItsOrder) {
  const std::vector<std::string> names = {"Z", "R", "G", "B", "A", "normal.X"};
  const Value image = noise(Shape::image(DType::f32, 3, 2, 6),
                            {.role = Role::measurement,
                             .channel_names = std::make_shared<std::vector<std::string>>(names)});
  EXPECT_EQ(rows_of(round_trip("a.exr", image)), rows_of(image));
  std::string foreign = encoded("a.exr", image);
  for (std::size_t at = 0; (at = foreign.find("warplight")) != std::string::npos;)
    foreign[at] = 'x';
  const Value read = read_string(foreign, "a.exr").value;
  EXPECT_THAT(*read.facts().channel_names, ElementsAre("R", "G", "B", "A", "Z", "normal.X"));
  EXPECT_EQ(rows_of(read)[0][4], rows_of(image)[0][0]);
  const Value colour = read_string(foreign, "a.exr", {.variable = "colour"}).value;
  EXPECT_EQ(colour.facts().alpha, Alpha::premultiplied);
  EXPECT_EQ(rows_in(foreign, "a.exr", {.variable = "Z"})[0][0], rows_of(image)[0][0]);
}

TEST(Images, ExrKeepsWholeNumbersApart) {
  const auto names = std::make_shared<std::vector<std::string>>(std::vector{"R"s, "id"s});
  std::string file =
      encoded("a.exr", pixel_of(DType::f32, {0, std::bit_cast<float>(0x40000001)},
                                {.role = Role::measurement, .channel_names = names}));
  file[file.find("id\0\2"s) + 3] = 0;  // The same bits, as a channel of whole numbers.
  EXPECT_THAT(error_in(file, "a.exr"), HasSubstr("--variable"));
  EXPECT_EQ(rows_in(file, "a.exr", {.variable = "id"}), Rows{{0x40000001}});
}

TEST(Images, ANamedChannelDoesNotBecomeAlpha) {
  const auto names = std::make_shared<std::vector<std::string>>(std::vector{"DAPI"s, "GFP"s});
  EXPECT_THAT(error_from([&] {
                write_bytes("a.png", pixel_of(DType::u8, {1, 2}, {.channel_names = names}));
              }),
              HasSubstr("GFP for transparency"));
}

TEST(Images, JpegStaysClose) {
  const Value image = filled(Shape::image(DType::u8, 33, 17, 3),
                             [](int x, int y, int c) { return 3 * x + 2 * y + 40 * c; });
  const Rows rows = rows_of(image);
  const Rows read = rows_of(round_trip("a.jpg", image));
  for (std::size_t y = 0; y < rows.size(); ++y) {
    EXPECT_THAT(read.at(y), ::testing::Pointwise(::testing::DoubleNear(3), rows[y]));
  }
}

// A header that is just valid, followed by enough bytes to need two JPEG segments.
std::shared_ptr<const std::vector<std::uint8_t>> rgb_profile() {
  std::vector<std::uint8_t> profile(0x11000);
  std::generate(profile.begin() + 132, profile.end(), std::mt19937());
  const auto put = [&](int offset, std::string_view text) {
    std::copy(text.begin(), text.end(), profile.begin() + offset);
  };
  put(1, "\x01\x10");
  put(12, "mntrRGB XYZ ");
  put(36, "acsp");
  return std::make_shared<const std::vector<std::uint8_t>>(profile);
}

TEST(Images, KeepTheirProfileWhereTheFormatCan) {
  const Facts facts{.colour = {.profile = rgb_profile()}};
  const Value image = noise(Shape::image(DType::u8, 4, 4, 3), facts);
  for (const char* name : testing::built_among({"a.png", "a.jpg", "a.tif", "a.webp", "a.avif"})) {
    const Value read = round_trip(name, image);
    ASSERT_NE(read.facts().colour.profile, nullptr) << name;
    EXPECT_TRUE(*read.facts().colour.profile == *facts.colour.profile) << name;
  }
  EXPECT_THAT(write_bytes("a.exr", image).notes, Contains(HasSubstr("ICC")));
  const Value grey = noise(Shape::image(DType::u8, 4, 4, 1), facts);
  EXPECT_THAT(write_bytes("a.png", grey).notes, Contains(HasSubstr("ICC")));
}

TEST(Images, ThatAFormatCannotHoldAreRefused) {
  const auto error_writing = [](const char* name, const Value& value) {
    return error_from([&] { write_bytes(name, value); });
  };
  const Value sparse = read_string("1,0\n0,1\n", "a.csv", {.kind = Kind::sparse}).value;
  EXPECT_THAT(error_writing("a.png", sparse), HasSubstr("use .mtx, or add a dense step"));
  EXPECT_THAT(error_writing("a.webp", noise(Shape::image(DType::u8, 16384, 1, 1))),
              HasSubstr("at most 16383"));
  const Value complex =
      read_string(npy_file("<c8", "(1,)", bytes_of<float>({1, 2})), "a.npy").value;
  for (const char* name : {"a.png", "a.tif", "a.exr", "a.csv"}) {
    EXPECT_THAT(error_writing(name, complex), HasSubstr("complex"));
  }
}

}  // namespace
}  // namespace warplight::io
