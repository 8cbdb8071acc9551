#include <csignal>
#include <future>
#include <thread>

#include <sys/resource.h>
#include <zlib.h>

#include "compute/core/error.hpp"
#include "tests/compute/io/samples.hpp"
#include "tests/support/modules.hpp"

namespace warplight::io {
namespace {

namespace fs = std::filesystem;
using testing::contents_of;

std::ptrdiff_t files_in(const TemporaryFolder& folder) {
  return std::distance(fs::directory_iterator(folder.path()), {});
}

TEST(Files, AreRecognisedByContent) {
  const Value image = noise(Shape::image(DType::u8, 5, 4, 3));
  EXPECT_EQ(read_string(encoded(".png", image), "photo.jpg").format, "PNG");
  EXPECT_EQ(read_string(encoded(".TIF", image), "no extension").format, "TIFF");
  EXPECT_EQ(read_string("BMI,age\n20,30\n21,31\n22,32\n", "a.csv").format, "CSV");
  EXPECT_EQ(read_string("P1 P2\n1 2\n", "a.txt").format, "CSV");
  EXPECT_EQ(read_string("1 2\n3 4\n", "ascii.mat").format, "CSV");
}

TEST(Files, ThatCannotBeReadSayWhy) {
  const TemporaryFolder folder;
  const auto error_at = [](const fs::path& path) { return error_from([&] { read_file(path); }); };
  EXPECT_THAT(error_at(folder / "gone.png"), StartsWith("gone.png: no such file"));
  EXPECT_THAT(error_at(folder.path()), HasSubstr("folder holds no images"));
  EXPECT_EQ(error_at(folder.write("a.npy", "")), "a.npy: the file is empty");
  EXPECT_THAT(error_in("<html>404</html>", "a.png"), HasSubstr("does not begin as PNG"));
  EXPECT_THAT(error_in("\1\2\3\4\5", "a.bin"), HasSubstr("not recognised"));
  EXPECT_THAT(error_in("Dear all,\nhello there\n", "a.txt"), HasSubstr("no table of numbers"));
  EXPECT_THAT(error_in("1\n", "a.csv", {.page = 2}), HasSubstr("no page 2"));
  EXPECT_THAT(error_in("1\n", "a.csv", {.variable = "x"}), HasSubstr("no variable"));
}

TEST(Files, CutShortAreRefused) {
  const Value matrix = noise(Shape::matrix(DType::f32, 6, 5));
  for (const char* name : {"a.png", "a.jpg", "a.tif", "a.exr", "a.webp", "a.npy"}) {
    const std::string bytes = encoded(name, matrix);
    // A TIFF ends with the offset of its next page, and is whole without it.
    for (std::size_t size = 0; size < bytes.size() - 4; ++size) {
      ASSERT_THAT(error_in(bytes.substr(0, size), name), StartsWith(name)) << size;
    }
    EXPECT_THAT(error_in(bytes.substr(0, bytes.size() - 20), name), HasSubstr("truncated"));
  }
}

TEST(Files, ThatClaimTooMuchAreRefusedBeforeAllocating) {
  const std::string banner = "%%MatrixMarket matrix ";
  EXPECT_THAT(
      error_in(banner + "coordinate real general\n1000000000 1000000000 1\n1 1 1\n", "a.mtx"),
      HasSubstr("too large"));
  EXPECT_THAT(error_in(banner + "array real general\n90000 90000\n1\n", "a.mtx"),
              HasSubstr("truncated"));
  EXPECT_THAT(error_in(npy_file("<f8", "(90000, 90000)", "12345678"), "a.npy"),
              HasSubstr("truncated"));
  EXPECT_THAT(error_in(npy_file("<f8", "(99999999999999999999,)", ""), "a.npy"),
              HasSubstr("too large"));
  EXPECT_THAT(error_in("P5 90000 90000 65535 xx", "a.pgm"), HasSubstr("truncated"));
  EXPECT_THAT(error_in("#?RGBE\n\n-Y 50000 +X 50000\nxxxx", "a.hdr"), HasSubstr("truncated"));
}

TEST(Files, MayBeCompressedInSeveralMembers) {
  const TemporaryFolder folder;
  const fs::path path = folder / "a.mtx.gz";
  for (const char* text : {"%%MatrixMarket matrix array real general\n2 1\n", "3\n4\n"}) {
    gzFile file = gzopen(path.c_str(), "ab");
    gzputs(file, text);
    gzclose(file);
  }
  EXPECT_EQ(rows_of(read_file(path).value), (Rows{{3}, {4}}));
  EXPECT_EQ(page_count(path), 1);
  EXPECT_THAT(error_in(contents_of(path).substr(0, 30), "a.mtx.gz"), HasSubstr("truncated"));
}

TEST(Files, AreReplacedInPlace) {
  const TemporaryFolder folder;
  const fs::path path = folder.write("données 行列.csv", "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(path, folder / "link");
  replace_file(folder / "link", std::as_bytes(std::span("1,2", 3)));
  EXPECT_EQ(rows_of(read_file(path).value), (Rows{{1, 2}}));
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(files_in(folder), 2);
}

TEST(Files, KeepTheirContentWhenAWriteFails) {
  const TemporaryFolder folder;
  const Value matrix = noise(Shape::matrix(DType::f32, 200, 200));
  for (const std::string name : {"a.png", "a.jpg", "a.tif", "a.exr", "a.webp", "a.npy", "a.csv"}) {
    const fs::path path = folder.write(name, "old");
    // A limit on the size of files stands in for a full disk.
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{1000, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const std::string error = error_from([&] { write_file(path, matrix); });
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    EXPECT_THAT(error, StartsWith(name + ": cannot write it"));
    EXPECT_EQ(contents_of(path), "old");
  }
  EXPECT_EQ(files_in(folder), 7);
  EXPECT_THAT(error_from([&] { write_file(folder / "no/a.npy", matrix); }), HasSubstr("no folder"));
}

TEST(Files, HoldWhatIsEncodedInMemory) {
  const TemporaryFolder folder;
  const Value matrix = noise(Shape::matrix(DType::f32, 700, 600));
  for (const FormatInfo& format : formats()) {
    EXPECT_TRUE(format.readable);
    const fs::path path = folder / ("a" + format.extensions.front());
    if (format.writable.empty()) {
      EXPECT_THROW(require_writable_format(path), UsageError);
      continue;
    }
    if (path.extension() == ".wlmodel") continue;  // It holds no matrix.
    if (!testing::is_built_for(path)) continue;
    EXPECT_EQ(write_file(path, matrix), write_bytes(path, matrix).notes);
    EXPECT_TRUE(contents_of(path) == encoded(path, matrix)) << format.name;
    EXPECT_EQ(read_file(path).format, format.name);
    EXPECT_EQ(page_count(path), 1);
  }
}

TEST(Files, AreReadAndWrittenByManyThreadsAtOnce) {
  const Value matrix = noise(Shape::matrix(DType::f32, 90, 70));
  for (const char* name :
       {"a.png", "a.jpg", "a.tif", "a.exr", "a.webp", "a.npy", "a.csv", "a.mtx"}) {
    const auto work = [&] { return rows_of(round_trip(name, matrix)); };
    std::array<std::future<Rows>, 4> results;
    for (auto& result : results) result = std::async(std::launch::async, work);
    const Rows expected = work();
    for (auto& result : results) EXPECT_TRUE(result.get() == expected) << name;
  }
}

TEST(Reading, ReportsProgressOnTheCallingThreadAndCanBeCancelled) {
  const TemporaryFolder folder;
  for (const char* name : {"a.csv", "a.mtx", "a.tif", "a.jpg"}) {
    write_file(folder / name, noise(Shape::matrix(DType::f64, 600, 600)));
    std::vector<double> fractions;
    const std::thread::id caller = std::this_thread::get_id();
    read_file(folder / name, {.progress = [&](double fraction) {
                EXPECT_EQ(std::this_thread::get_id(), caller);
                fractions.push_back(fraction);
              }});
    ASSERT_GT(fractions.size(), 2U);
    EXPECT_TRUE(std::is_sorted(fractions.begin(), fractions.end()));
    EXPECT_EQ(fractions.back(), 1);

    std::stop_source stop;
    const ReadOptions options{.stop = stop.get_token(),
                              .progress = [&](double) { stop.request_stop(); }};
    EXPECT_THROW(read_file(folder / name, options), Cancelled);
  }
}

TEST(Reading, ConvertsToAnotherKind) {
  const Rows rows = {{1, 0}, {0, 4}};
  for (const Kind kind : {Kind::image, Kind::matrix, Kind::sparse, Kind::table}) {
    for (const char* text :
         {"1,0\n0,4\n", "a,b\n1,0\n0,4\n", "P2 2 2 255 1 0 0 4",
          "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n2 2 4"}) {
      const Value value = read_string(text, "a", {.kind = kind}).value;
      EXPECT_EQ(value.shape().kind, kind);
      EXPECT_EQ(rows_of(value), rows);
    }
  }
  const Value labelled =
      read_string("car,hp\nA,90\nB,110\n", "a.csv", {.kind = Kind::matrix}).value;
  EXPECT_EQ(rows_of(labelled), (Rows{{90}, {110}}));
  EXPECT_THAT(*labelled.facts().rows.labels, ElementsAre("A", "B"));
  EXPECT_THAT(error_in("n,city\n1,Oslo\n", "a.csv", {.kind = Kind::matrix}),
              HasSubstr("\"city\" holds text"));
  EXPECT_THAT(error_in("P3 1 1 255 1 2 3", "a.ppm", {.kind = Kind::matrix}),
              HasSubstr("grayscale"));
}

}  // namespace
}  // namespace warplight::io
