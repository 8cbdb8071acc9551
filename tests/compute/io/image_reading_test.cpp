#include <tiffio.h>

#include "tests/compute/io/samples.hpp"

namespace warplight::io {
namespace {

using namespace std::string_literals;
using testing::bmp_file;

TEST(Pnm, SixteenBitsAreBigEndian) {
  EXPECT_EQ(rows_in("P5\n1 1\n65535\n\1\2", "a.pgm"), Rows{{258}});
}

TEST(Pnm, ReadsEveryVariety) {
  EXPECT_EQ(rows_in("P1\n# note\n3 1\n101", "a.pbm"), (Rows{{0, 255, 0}}));
  EXPECT_EQ(rows_in("P4 3 2\n\xa0\x40", "a.pbm"), (Rows{{0, 255, 0}, {255, 0, 255}}));
  EXPECT_EQ(rows_in("P2 3 1 15\r\n0 5 15 # end\r\n", "a.pgm"), (Rows{{0, 5, 15}}));
  EXPECT_EQ(rows_in("P6 1 1 255\n\n #", "a.ppm"), (Rows{{10, 32, 35}}));
  EXPECT_THAT(error_in("P2 2 1 15\n1\n16", "a.pgm"), StartsWith("a.pgm, line 3: a value must be"));
  EXPECT_THAT(error_in("P2 1 1 15\n1 2", "a.pgm"), HasSubstr("more values"));
}

TEST(Pfm, RowsRunFromTheBottom) {
  EXPECT_EQ(rows_in("Pf\n1 2\n-1.0\n" + bytes_of<float>({0.25, 0.75}), "a.pfm"),
            (Rows{{0.75}, {0.25}}));
  const Value colour = read_string("PF 1 1 -1\n" + bytes_of<float>({1, 2, 3}), "a.pfm").value;
  EXPECT_TRUE(colour.facts().colour.is_linear);
}

TEST(Hdr, ReadsFlatRowsAndRuns) {
  const std::string header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n";
  EXPECT_EQ(rows_in(header + "+Y 2 +X 1\n\x80\x40\x20\x81\x80\x80\x80\x83", "a.hdr"),
            (Rows{{4, 4, 4}, {1, 0.5, 0.25}}));
  const std::string runs = header + "-Y 1 +X 8\n\2\2\0\10\x88\x80\x88\x80\x88\x80\x88\x82"s;
  EXPECT_EQ(rows_in(runs, "a.hdr"), Rows(1, std::vector<double>(24, 2)));
  EXPECT_THAT(error_in(runs.substr(0, runs.size() - 1), "a.hdr"), HasSubstr("truncated"));
}

TEST(Bmp, ReadsPlainRowsAndRuns) {
  const std::string plain = bmp_file(1, 24, 0, "", "\1\2\3\0\4\5\6\0"s);
  EXPECT_EQ(rows_in(plain, "a.bmp"), (Rows{{6, 5, 4}, {3, 2, 1}}));
  EXPECT_THAT(error_in(plain.substr(0, plain.size() - 2), "a.bmp"), HasSubstr("truncated"));
  // Three pixels as a run of two alternating indices, and then three as a list.
  const std::string runs = bmp_file(3, 4, 2, "\1\1\1\0\7\7\7\0"s, "\3\1\0\0\0\3\x11\0\0\1"s);
  EXPECT_EQ(rows_in(runs, "a.bmp"),
            (Rows{{7, 7, 7, 7, 7, 7, 1, 1, 1}, {1, 1, 1, 7, 7, 7, 1, 1, 1}}));
}

TEST(Tga, ReadsRunsFromEitherSide) {
  const std::string header = "\0\0\13\0\0\0\0\0\0\0\0\0\3\0\1\0\10"s;
  const std::string pixels = "\x81\5\0\7"s;
  EXPECT_EQ(rows_in(header + '\x20' + pixels, "a"), (Rows{{5, 5, 7}}));
  EXPECT_EQ(rows_in(header + '\x30' + pixels, "a"), (Rows{{7, 5, 5}}));
  EXPECT_THAT(error_in(header + "\x20\x81\5", "a.tga"), HasSubstr("truncated"));
}

TEST(Png, DamageIsFoundByItsChecksum) {
  std::string bytes = encoded(".png", noise(Shape::image(DType::u8, 9, 9, 3)));
  bytes[100] ^= 1;
  EXPECT_THAT(error_in(bytes, "a.png"), HasSubstr("CRC"));
}

TEST(Png, MayBeWiderThanStbAllows) {
  constexpr int kWidth = (1 << 24) + 1;
  const Value image = filled(Shape::image(DType::u16, kWidth, 1, 1),
                             [](int x, int, int) { return x == kWidth - 1 ? 258 : 0; });
  const Value read = round_trip("a.png", image);
  ASSERT_EQ(read.shape(), image.shape());
  EXPECT_EQ(read.host().view().at(kWidth - 1, 0), 258);
}

TEST(Jpeg, IsTurnedUpright) {
  // Flat blocks of 8×8 pixels survive the compression exactly.
  const Value blocks = filled(Shape::image(DType::u8, 24, 16, 1), [](int x, int y, int) {
    return 50 * int{x >= 8} + 100 * int{y >= 8};
  });
  const std::string plain = encoded(".jpg", blocks);
  const Rows top_corners = {{0, 50},  {50, 0},  {150, 100}, {100, 150},
                            {0, 100}, {100, 0}, {150, 50},  {50, 150}};
  for (char orientation = 1; orientation <= 8; ++orientation) {
    std::string bytes = plain;
    bytes.insert(2,
                 "\xff\xe1\0\x22"
                 "Exif\0\0II*\0\10\0\0\0\1\0\x12\1\3\0\1\0\0\0"s +
                     orientation + std::string(7, '\0'));
    const Rows rows = rows_in(bytes, "a.jpg");
    EXPECT_EQ(rows.size(), orientation < 5 ? 16U : 24U);
    EXPECT_EQ((std::vector{rows[0].front(), rows[0].back()}), top_corners[orientation - 1]);
  }
}

// One row of pixels.
struct TiffPage {
  std::string bytes;
  int width = 2;
  int bits = 16;
  int samples = 1;
  int format = SAMPLEFORMAT_UINT;
  int photometric = PHOTOMETRIC_MINISBLACK;
  int subfile_type = 0;
};

std::string tiff_file(std::vector<TiffPage> pages) {
  const TemporaryFolder folder;
  TIFF* tiff = TIFFOpen((folder / "a.tif").c_str(), "w");
  for (TiffPage& page : pages) {
    TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, page.subfile_type);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, page.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 1);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, page.bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, page.samples);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, page.format);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, page.photometric);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFWriteEncodedStrip(tiff, 0, page.bytes.data(), std::ssize(page.bytes));
    TIFFWriteDirectory(tiff);
  }
  TIFFClose(tiff);
  return testing::contents_of(folder / "a.tif");
}

std::string tiff_stack() {
  return tiff_file({{bytes_of<std::uint16_t>({10, 60000})},
                    {.bytes = "\1", .width = 1, .bits = 8, .subfile_type = FILETYPE_REDUCEDIMAGE},
                    {bytes_of<std::uint16_t>({50, 30000})},
                    {bytes_of<std::uint16_t>({30, 0})}});
}

TEST(Tiff, PagesAreCountedWithoutThumbnails) {
  const TemporaryFolder folder;
  EXPECT_EQ(page_count(folder.write("a.tif", tiff_stack())), 3);
  const Loaded second = read_file(folder / "a.tif", {.page = 2});
  EXPECT_EQ(rows_of(second.value), (Rows{{50, 30000}}));
  EXPECT_EQ(second.pages, 3);
  EXPECT_THAT(second.notes, ElementsAre(HasSubstr("page 2 of 3")));
  EXPECT_THAT(error_in(tiff_stack(), "a.tif", {.last_page = 4}), HasSubstr("has 3 pages"));
}

TEST(Tiff, StacksAreProjected) {
  const std::string stack = tiff_stack();
  EXPECT_EQ(rows_in(stack, "a.tif", {.last_page = kAllPages}), (Rows{{50, 60000}}));
  EXPECT_EQ(rows_in(stack, "a.tif", {.page = 2, .last_page = 3}), (Rows{{50, 30000}}));
  const Rows mean =
      rows_in(stack, "a.tif", {.last_page = kAllPages, .projection = Projection::mean});
  EXPECT_NEAR(mean[0][0] * 65535, 30, 1e-5);
  EXPECT_NEAR(mean[0][1] * 65535, 30000, 1e-2);
  const std::string uneven = tiff_file({{"abcd"}, {.bytes = "ab", .width = 1}});
  EXPECT_THAT(error_in(uneven, "a.tif", {.last_page = 2}), HasSubstr("page 2 is a 1×1"));
}

TEST(Tiff, ATruncatedStackIsNotProjectedAsIfWhole) {
  std::string stack = tiff_stack();
  stack.resize(stack.size() - 40);
  EXPECT_THAT(error_in(stack, "a.tif", {.last_page = kAllPages}), HasSubstr("truncated"));
  EXPECT_THAT(error_in(stack, "a.tif"), HasSubstr("after page 2, the file is truncated"));
  EXPECT_THAT(read_string(stack, "a.tif", {.page = 1}).notes, Contains(HasSubstr("after page 2")));
}

TEST(Tiff, ReadsUnusualSamples) {
  const std::string signs =
      tiff_file({{.bytes = bytes_of<std::int16_t>({-32767, 0}), .format = SAMPLEFORMAT_INT}});
  EXPECT_EQ(rows_in(signs, "a.tif", {.kind = Kind::matrix}), (Rows{{-32767, 0}}));
  const TiffPage halves{.bytes = bytes_of<std::uint16_t>({0x3800, 0xc000}),
                        .format = SAMPLEFORMAT_IEEEFP};
  EXPECT_EQ(rows_in(tiff_file({halves}), "a.tif"), (Rows{{0.5, -2}}));
  const TiffPage cyan{.bytes = "\xff\0\0\0"s,
                      .width = 1,
                      .bits = 8,
                      .samples = 4,
                      .photometric = PHOTOMETRIC_SEPARATED};
  EXPECT_EQ(rows_in(tiff_file({cyan}), "a.tif"), (Rows{{0, 255, 255}}));
}

}  // namespace
}  // namespace warplight::io
