#include "compute/core/limits.hpp"

#include <fmt/core.h>
#include <matio.h>

#include "compute/io/input.hpp"
#include "tests/compute/io/samples.hpp"
#include "tests/support/cost.hpp"
#include "tests/support/modules.hpp"

namespace warplight::io {
namespace {

using namespace std::string_literals;
using namespace testing;

struct Claim {
  std::string name;
  std::string bytes;
  std::string reason = "truncated";
};

void expect_refused(const std::vector<Claim>& claims) {
  for (std::size_t i = 0; i < claims.size(); ++i) {
    const Claim& claim = claims[i];
    SCOPED_TRACE(fmt::format("claim {}, {}", i + 1, claim.name));
    expect_cheap_refusal([&] { read_string(claim.bytes, claim.name); }, claim.reason);
  }
}

std::string with_bytes(std::string file, std::size_t offset, const std::string& bytes) {
  return file.replace(offset, bytes.size(), bytes);
}

std::string small_image(const char* extension) {
  return encoded(extension, noise(Shape::image(DType::u8, 2, 2, 3)));
}

std::string exr_claiming(std::int32_t cols, std::int32_t rows) {
  const std::string file = small_image(".exr");
  const std::string attribute = "dataWindow\0box2i\0"s;
  return with_bytes(file, file.find(attribute) + attribute.size() + 12,
                    bytes_of<std::int32_t>({cols - 1, rows - 1}));
}

std::string grey_tiff(std::uint32_t cols, std::uint32_t rows, std::uint32_t compression) {
  const std::uint32_t bits = compression == 4 ? 1 : 8;
  return tiff_file({{256, cols}, {257, rows}, {258, bits}, {259, compression}, {262, 0}},
                   "\xff\xff");
}

/// A file of each format that can state such a size.
std::vector<Claim> claims_of(std::uint32_t rows, std::uint32_t cols, const std::string& reason) {
  const std::string array =
      fmt::format("%%MatrixMarket matrix array real general\n{} {}\n1\n", rows, cols);
  const std::string npy = npy_file("<f8", fmt::format("({}, {})", rows, cols), "12345678");
  const std::string doubles = matlab_doubles({rows, cols}, "x", {1});
  std::vector<Claim> claims = {
      {"a.mtx", array, reason},
      {"a.mtx.gz", gzip_file(array), reason},
      {"a.npy", npy, reason},
      {"a.npz", npz_file({{"x", npy}}, true), reason},
      {"4.mat", bytes_of<std::uint32_t>({0, rows, cols, 0, 2}) + "x\0abcdefgh"s},
      {"5.mat", matlab_file(doubles), "does not hold"},
      {"7.mat", matlab_file(doubles, true), "does not hold"},
      {"struct.mat", matlab_file(matlab_struct({rows, cols}, "s", "")), "does not hold"},
      {"cell.mat", matlab_file(matlab_array(1, {rows, cols}, "c", ""), true), "does not hold"},
      {"text.mat", matlab_file(matlab_array(4, {rows, cols}, "t", matlab_element(2, "a"))),
       "does not hold"},
      {"a.png", png_file(cols, rows, 1, 0, "\0\0"s), reason},
      {"a.hdr", fmt::format("#?RGBE\n\n-Y {} +X {}\nabcd", rows, cols), "the "},
      {"a.bmp", bmp_file(cols, 24, 0, "", "abcd", rows), "the "},
      {"runs.bmp", bmp_file(cols, 8, 1, "abcd", "\0\1"s, rows), "the "},
      {"a.exr", exr_claiming(static_cast<int>(cols), static_cast<int>(rows)), "a.exr: "}};
  for (const char* header :
       {"P1 {} {} 1", "P2 {} {} 9 1", "P4 {} {} x", "P5 {} {} 255 x", "Pf {} {} -1 abcd"}) {
    claims.push_back({"a.pnm", fmt::format(fmt::runtime(header), cols, rows), reason});
  }
  // None, fax, LZW, deflate, PackBits and Zstandard.
  for (const std::uint32_t compression : {1, 4, 5, 8, 32773, 50000}) {
    claims.push_back(
        {fmt::format("{}.tif", compression), grey_tiff(cols, rows, compression), ".tif: the "});
  }
  return claims;
}

TEST(Limits, ABillionByABillionIsRefusedAtOnce) {
  expect_refused(claims_of(1'000'000'000, 1'000'000'000, "too large"));
}

TEST(Limits, SizesJustInsideAreRefusedAtOnce) {
  expect_refused(claims_of(92'681, 92'681, "truncated"));
  expect_refused(claims_of(limits::kMaxSide, 2, "truncated"));
  expect_refused(claims_of(2, limits::kMaxSide, "truncated"));
}

// An allocation of these would succeed.
TEST(Limits, SizesThatFitInMemoryAreRefusedAtOnce) {
  expect_refused(claims_of(20'000, 20'000, "truncated"));
  expect_refused(claims_of(1, 12'000'000, "truncated"));
  expect_refused(claims_of(12'000'000, 1, "truncated"));
}

TEST(Limits, FormatsWithShortSidesAreRefusedAtTheirLargest) {
  const std::string jpeg = small_image(".jpg");
  const std::size_t frame = jpeg.find("\xff\xc0");
  const std::string largest = with_bytes(jpeg, frame + 5, "\xd0\xff\xd0\xff");
  const std::string webp = small_image(".webp");
  expect_refused(
      {{"a.jpg", largest},
       {"progressive.jpg", with_bytes(largest, frame + 1, "\xc2")},
       {"arithmetic.jpg", with_bytes(largest, frame + 1, "\xc9")},
       {"a.tga", tga_file(2, 65535, 65535, 32, "abcd")},
       {"runs.tga", tga_file(10, 65535, 65535, 32,
                             "\xff"
                             "abcd")},
       {"a.webp", with_bytes(webp, webp.find("VP8L") + 9, "\xfe\xbf\xff\x0f"), "damaged"}});
}

TEST(Limits, SparseMatricesNeedEntriesInProportion) {
  const auto market = [](std::int64_t side, std::int64_t entries) {
    return fmt::format("%%MatrixMarket matrix coordinate real general\n{0} {0} {1}\n1 1 1\n", side,
                       entries);
  };
  constexpr int kRows = limits::kMaxSparseRows;
  Arrays scipy = scipy_examples().front();
  scipy.back().second = npy_integers({kRows, kRows});
  const std::string entry = matlab_element(5, bytes_of<int>({0})) +
                            matlab_element(5, bytes_of<int>({0, 1})) +
                            matlab_element(9, "12345678");
  expect_refused(
      {{"a.mtx", market(1'000'000'000, 1), "too large"},
       {"a.mtx", market(kRows, 1), "too many for 1 entries"},
       {"a.mtx", market(kRows, limits::kMaxSparseEntries)},
       {"a.npz", npz_file(scipy), "too many for 3 entries"},
       {"a.mat", matlab_file(matlab_array(5, {kRows, 1}, "a", entry)), "too many for 1 entries"},
       {"a.mat", matlab_file(matlab_array(5, {1, kRows}, "a", entry)), "does not hold"},
       {"4.mat", bytes_of<int>({2, 2, 3, 0, 2}) + "s\0"s + bytes_of<double>({1, 1, 1, 1e9, 5, 0}),
        "columns are too many"}});
  EXPECT_EQ(read_string(market(1 << 24, 1), "a.mtx").value.shape().rows, 1 << 24);
}

TEST(Limits, PartsOfAFileCannotClaimMoreThanTheWhole) {
  const std::string exr = small_image(".exr");
  const std::string npz = npz_file({{"x", npy_integers({1})}});
  const std::string doubles = matlab_doubles({1, 1}, "x", {1});
  const std::string huge = bytes_of<std::int32_t>({2'000'000'000});
  std::string ragged = "1,2" + std::string(30'000, ',');
  for (int row = 0; row < 15'000; ++row) ragged += "\n1,2";
  expect_refused(
      {{"a.exr", exr.substr(0, 8) + "note\0string\0"s + huge + exr.substr(8)},
       {"a.png", with_bytes(small_image(".png"), 33, "\x7f")},
       {"a.npy", "\x93NUMPY\2\0"s + huge + "{}"},
       {"a.npz", with_bytes(npz, npz.find("PK\1\2") + 20, huge + huge)},
       {"a.mat", matlab_file(with_bytes(doubles, doubles.size() - 12, huge), true), "runs past"},
       {"tiles.tif",
        tiff_file({{256, 1}, {257, 1}, {258, 8}, {259, 8}, {322, 32768}, {323, 32768}}, "ab")},
       {"a.csv", ragged, "a.csv: the first row has"}});
}

TEST(Limits, AFaxThatEndsEarlyIsRefused) {
  EXPECT_EQ(rows_in(grey_tiff(1, 16, 4), "a.tif"), Rows(16, {255}));
  EXPECT_THAT(error_in(grey_tiff(1, 40, 4), "a.tif"), HasSubstr("truncated"));
}

TEST(Limits, AJpegHasFewScans) {
  // Progressive, with every scan refining the means of an image of one block.
  std::string file =
      encoded(".jpg", filled(Shape::image(DType::u8, 1, 1, 1), [](int, int, int) { return 0; }));
  file = with_bytes(file, file.find("\xff\xc0") + 1, "\xc2").substr(0, file.find("\xff\xda"));
  const auto with_scans = [&](int count) {
    std::string whole = file;
    for (int scan = 0; scan < count; ++scan) whole += "\xff\xda\0\10\1\1\0\0\0\x10\0"s;
    return whole + "\xff\xd9";
  };
  EXPECT_EQ(error_in(with_scans(500), "a.jpg"), "no error");
  EXPECT_THAT(error_in(with_scans(501), "a.jpg"), HasSubstr("more than 500 scans"));
}

TEST(Limits, BlankImagesThatWeWriteAreWithinThem) {
  const Shape shape = Shape::image(DType::u8, 2048, 1024, 3);
  Storage black = Storage::allocate(shape);
  std::ranges::fill(std::span(black.arrays[0]->data, black.arrays[0]->size), std::byte{});
  const Value blank(black, {.role = Role::measurement});
  for (const char* name :
       testing::built_among({"a.png", "a.jpg", "a.tif", "a.exr", "a.webp", "a.avif", "a.jxl"})) {
    EXPECT_EQ(size_text(round_trip(name, blank).shape()), size_text(shape)) << name;
  }
}

TEST(Limits, MatlabStructsNestOnlySoDeep) {
  const auto nested = [](int depth) {
    std::string variable = matlab_doubles({1, 1}, "", {7});
    for (int level = 1; level <= depth; ++level)
      variable = matlab_struct({1, 1}, level == depth ? "s" : "", variable);
    return variable;
  };
  for (const bool is_deflated : {false, true}) {
    EXPECT_EQ(rows_in(matlab_file(nested(limits::kMaxNesting), is_deflated), "a.mat"), Rows{{7}});
    for (const int depth : {limits::kMaxNesting + 1, 2000}) {
      EXPECT_THAT(error_in(matlab_file(nested(depth), is_deflated), "a.mat"),
                  HasSubstr("nested more than 16 deep"));
    }
  }
}

void write_version_73(const std::filesystem::path& path, matvar_t* variable) {
  mat_t* file = Mat_CreateVer(path.c_str(), nullptr, MAT_FT_MAT73);
  Mat_VarWrite(file, variable, MAT_COMPRESSION_ZLIB);
  Mat_VarFree(variable);
  Mat_Close(file);
}

TEST(Limits, HoldForMatlabsVersion73) {
  std::vector<double> zeros(1234);
  std::size_t column[] = {zeros.size(), 1};
  std::size_t one[] = {1, 1};
  const auto array = [&] {
    return Mat_VarCreate("f", MAT_C_DOUBLE, MAT_T_DOUBLE, 2, column, zeros.data(), 0);
  };
  const auto file_of = [](matvar_t* variable) {
    const TemporaryFolder folder;
    write_version_73(folder / "a.mat", variable);
    return contents_of(folder / "a.mat");
  };
  matvar_t* nested = array();
  for (int level = 0; level <= limits::kMaxNesting; ++level) {
    const char* field = "f";
    matvar_t* outer = Mat_VarCreateStruct("s", 2, one, &field, 1);
    Mat_VarSetStructFieldByName(outer, field, 0, nested);
    nested = outer;
  }
  std::string tall = file_of(array());
  const std::string size = bytes_of<std::uint64_t>({1, zeros.size()});
  for (std::size_t at = 0; (at = tall.find(size)) != std::string::npos;) {
    tall = with_bytes(tall, at, bytes_of<std::uint64_t>({20'000, 20'000}));
  }
  expect_refused({{"nested.mat", file_of(nested), "nested more than 16 deep"},
                  {"tall.mat", tall, "claims far more"}});
}

TEST(Limits, AFileHasALargestSize) {
  const TemporaryFolder folder;
  const std::filesystem::path path = folder.write("a.npy", npy_integers({7}));
  std::filesystem::resize_file(path, limits::kMaxFileBytes);  // A hole takes no room.
  EXPECT_EQ(rows_of(read_file(path).value), Rows{{7}});
  std::filesystem::resize_file(path, limits::kMaxFileBytes + 1);
  EXPECT_THAT(error_from([&] { read_file(path); }), HasSubstr("the limit is 256 GiB"));
}

TEST(Limits, APipeMustEnd) {
  const auto error_of = [](const char* command) {
    FILE* pipe = popen(command, "r");
    const ReadOptions options;
    std::string error = error_from(
        [&] { Input("pipe", options).open(fmt::format("/dev/fd/{}", fileno(pipe)), 1'000'000); });
    pclose(pipe);
    return error;
  };
  EXPECT_EQ(error_of("head -c 1000000 /dev/zero"), "no error");
  EXPECT_THAT(error_of("yes 1,2"), HasSubstr("goes on past 1.00 MB"));
}

}  // namespace
}  // namespace warplight::io
