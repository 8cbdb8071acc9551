// Whole jobs in which a value's meaning must last from the file to the answer.

#include <fmt/format.h>

#include "tests/app/cli/command_line.hpp"
#include "tests/support/file_builders.hpp"
#include "tests/support/tables.hpp"

namespace warplight::testing {
namespace {

using Specs = std::vector<std::string>;

class Meaning : public CommandLine {
 protected:
  static Answer run(const std::string& file, const Specs& specs, const Specs& flags) {
    Specs arguments = {"run", file};
    for (const std::string& spec : specs) arguments.insert(arguments.end(), {"--op", spec});
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    return call(arguments);
  }

  static Value saved(const std::string& file, const Specs& specs,
                     const std::string& output = "out.csv") {
    const Answer answer = run(file, specs, {"-o", output});
    EXPECT_EQ(answer.status, 0) << answer.messages;
    return io::read_file(output).value;
  }

  /// As another program writes them: 4×4 of 7 touching 4×4 of 12, and 2×2 of 40.
  template <class T>
  static std::string foreign_labels() {
    std::vector<T> pixels(12 * 12);
    for (int i = 0; i < 12 * 12; ++i) {
      const int x = i % 12;
      const int y = i / 12;
      pixels[i] = y >= 1 && y < 5 && x >= 1 && x < 9 ? (x < 5 ? 7 : 12)
                  : x / 2 == 4 && y / 2 == 4         ? 40
                                                     : 0;
    }
    return bytes_of(pixels);
  }

  std::vector<std::string> write_foreign_labels() const {
    folder.write("labels.tif", tiff_file({{256, 12}, {257, 12}, {258, 16}, {262, 1}},
                                         foreign_labels<std::uint16_t>()));
    folder.write("u8.npy", npy_file("|u1", "(12, 12)", foreign_labels<std::uint8_t>()));
    folder.write("i64.npy", npy_file("<i8", "(12, 12)", foreign_labels<std::int64_t>()));
    return {"labels.tif", "u8.npy", "i64.npy"};
  }
};

TEST_F(Meaning, LabelsFromElsewhereKeepTheirNumbers) {
  for (const std::string& file : write_foreign_labels()) {
    SCOPED_TRACE(file);
    const Value table = saved(file, {"regions"});
    EXPECT_THAT(column_in(table, "label"), ElementsAre(7, 12, 40));
    EXPECT_THAT(column_in(table, "area"), ElementsAre(16, 16, 4));
    EXPECT_EQ(rows_of(saved(file, {"label", "count"})), Rows{{3}});
    EXPECT_THAT(column_in(saved(file, {"resize:scale=2", "regions"}), "area"),
                ElementsAre(64, 64, 16));
    EXPECT_THAT(column_in(saved(file, {"rotate:size=fit", "regions"}), "label"),
                ElementsAre(7, 12, 40));
    EXPECT_EQ(rows_of(saved(file, {"count:binary=true"})), Rows{{2}});
  }
  EXPECT_EQ(call({"info", "labels.tif", "--json"}).json()["role"], "labels");
  EXPECT_EQ(call({"info", "labels.tif", "--json", "--role", "picture"}).json()["role"], "picture");
  EXPECT_EQ(call({"info", "i64.npy", "--json", "--kind", "matrix"}).json()["dtype"], "f64");
}

TEST_F(Meaning, PicturesAreNotTakenForLabels) {
  const auto role_of = [&](const std::function<int(int, int)>& pixel) {
    std::string pixels;
    for (int i = 0; i < 64 * 64; ++i) pixels += static_cast<char>(pixel(i % 64, i / 64));
    folder.write("a.pgm", "P5 64 64 255\n" + pixels);
    return call({"info", "a.pgm", "--json"}).json()["role"];
  };
  EXPECT_EQ(role_of([](int x, int y) { return y < 32 ? 0 : x / 16 * 10; }), "labels");
  EXPECT_EQ(role_of([](int x, int y) { return y < 32 ? 0 : x / 16 * 80; }), "picture");
  EXPECT_EQ(role_of([](int x, int) { return x / 8; }), "picture");
  EXPECT_EQ(role_of([](int x, int y) { return y < 32 ? 0 : (x * 7 + y * 13) % 31; }), "picture");
  EXPECT_EQ(role_of([](int x, int) { return x < 32 ? 0 : 255; }), "picture");
}

TEST_F(Meaning, SplitNucleiStayTheSameObjects) {
  const Specs split = {"threshold:method=otsu", "watershed"};
  const auto then = [&](const Specs& more) {
    Specs all = split;
    all.insert(all.end(), more.begin(), more.end());
    return saved("sample:nuclei", all);
  };
  const Rows objects = rows_of(then({"count"}));
  EXPECT_EQ(objects, Rows{{76}});
  for (const char* file : {"a.tif", "a.png", "a.npy", "a.csv"}) {
    saved("sample:nuclei", split, file);
    EXPECT_EQ(rows_of(saved(file, {"count"})), objects) << file;
  }
  for (const char* spec : {"flip", "crop:margin=0", "rotate:degrees=90", "resize:scale=1.5",
                           "transpose", "fill_holes", "dilate:radius=1"})
    EXPECT_EQ(rows_of(then({spec, "count"})), objects) << spec;
  EXPECT_THAT(column_in(then({"crop:margin=0.2", "regions"}), "label"),
              ::testing::IsSubsetOf(column_in(then({"regions"}), "label")));
}

TEST_F(Meaning, MeansComeFromUnderEachObject) {
  io::write_file("lopsided.png", filled(Shape::image(DType::u8, 60, 40, 1), [](int x, int y, int) {
                   return x / 10 == 1 && y / 10 == 1 ? 250 : x / 10 == 4 && y / 10 == 1 ? 180 : 10;
                 }));
  for (const char* spec : {"flip", "flip:direction=vertical", "crop:x=5,y=3", "rotate:degrees=90",
                           "transpose", "resize:scale=2,filter=nearest",
                           "rotate:filter=nearest,size=fit", "swirl:degrees=40,filter=nearest"}) {
    for (const Specs& steps :
         {Specs{spec, "threshold", "regions"}, Specs{"threshold", "label", spec, "regions"}}) {
      std::vector<double> means = column_in(saved("lopsided.png", steps), "mean_intensity");
      std::ranges::sort(means);
      EXPECT_THAT(means, ElementsAre(180, 250)) << spec;
    }
  }
  saved("lopsided.png", {"resize:scale=1.7"}, "larger.png");
  EXPECT_EQ(rows_of(saved("lopsided.png", {"resize:scale=1.7", "threshold", "regions"})),
            rows_of(saved("larger.png", {"threshold", "regions"})));
}

TEST_F(Meaning, ATableIsNoImage) {
  for (const char* spec : {"crop", "gaussian", "count", "label", "threshold"}) {
    const Answer answer = run("sample:nuclei", {"threshold:method=otsu", "regions", spec}, {});
    EXPECT_EQ(answer.status, 1);
    EXPECT_THAT(answer.messages, HasSubstr(std::string(spec) + ": it takes an image, not a"));
  }
}

TEST_F(Meaning, AQuarterTurnKeepsEveryPixel) {
  io::write_file("a.png", filled(Shape::image(DType::u8, 4, 7, 1),
                                 [](int x, int y, int) { return 9 * (y * 4 + x) + 1; }));
  const Rows turned = rows_of(saved("a.png", {"rotate:degrees=90"}, "b.png"));
  ASSERT_EQ(turned.size(), 4);
  EXPECT_THAT(turned[0], ElementsAre(28, 64, 100, 136, 172, 208, 244));
  EXPECT_EQ(rows_of(saved("b.png", {"rotate:degrees=-90"}, "c.png")), rows_in("a.png"));
}

TEST_F(Meaning, ArraysOfPixelsAreImagesToImageStepsAndNumbersToMatrixSteps) {
  folder.write("u8.npy", npy_file("|u1", "(1, 2)", bytes_of<std::uint8_t>({0, 255})));
  folder.write("u16.npy", npy_file("<u2", "(1, 2)", bytes_of<std::uint16_t>({0, 65535})));
  folder.write("bool.npy", npy_file("|b1", "(1, 2)", bytes_of<std::uint8_t>({0, 1})));
  for (const auto& [file, white, number] : {std::tuple{"u8.npy", 255.0, 255.0},
                                            {"u16.npy", 65535.0, 65535.0},
                                            {"bool.npy", 255.0, 1.0}}) {
    EXPECT_EQ(rows_of(saved(file, {"invert"}, "out.npy")), (Rows{{white, 0}})) << file;
    EXPECT_EQ(rows_of(saved(file, {"threshold:value=0.9"}, "out.npy")), (Rows{{0, 255}})) << file;
    EXPECT_EQ(rows_of(saved(file, {}, "out.png")), (Rows{{0, white}})) << file;
    EXPECT_EQ(rows_of(saved(file, {"real"}, "out.npy")), (Rows{{0, number}})) << file;
  }
}

TEST_F(Meaning, AnInputIsReplacedOnlyOnRequest) {
  write_image("a.png", {1, 2});
  write_image("b.png", {5, 5});
  std::filesystem::create_symlink("a.png", "link.png");
  for (const char* output : {"a.png", "./a.png", "link.png", "b.png"}) {
    const Answer answer = run("a.png", {"add:with=b.png"}, {"-o", output});
    EXPECT_EQ(answer.status, 2);
    EXPECT_THAT(answer.messages, HasSubstr("--overwrite"));
  }
  EXPECT_EQ(call({"batch", "a.png", "--op", "invert", "--out-dir", "."}).status, 2);
  EXPECT_EQ(rows_in("a.png"), (Rows{{1, 2}}));
  EXPECT_EQ(run("a.png", {"invert"}, {"-o", "a.png", "--overwrite"}).status, 0);
  EXPECT_EQ(rows_in("a.png"), (Rows{{254, 253}}));
  EXPECT_EQ(call({"batch", "a.png", "--op", "invert", "--out-dir", ".", "--overwrite"}).status, 0);
  EXPECT_EQ(rows_in("a.png"), (Rows{{1, 2}}));
  // Every item reads b.png, so the results would depend on their order.
  EXPECT_EQ(call({"batch", ".", "--op", "add:with=b.png", "--out-dir", ".", "--overwrite"}).status,
            2);
}

TEST_F(Meaning, BatchAccountsForEveryFile) {
  std::filesystem::create_directories("in/more");
  write_image("in/a.png", {1});
  folder.write("in/b.png.gz", gzip_file(contents_of("in/a.png")));
  for (const char* name : {"in/c.heic", "in/d.xcf", "in/.e.png"})
    folder.write(name, "not a picture");
  const Answer answer = call({"batch", "in", "--op", "invert", "--out-dir", "out", "--json"});
  const nlohmann::json json = answer.json();
  EXPECT_EQ(json["done"], 2);
  EXPECT_EQ(json["failed"], 1);
  std::vector<std::string> others;
  for (const auto& file : json["passed_over"]) others.push_back(file["file"]);
  EXPECT_THAT(others, ElementsAre("in/.e.png", "in/d.xcf", "in/more"));
  EXPECT_THAT(answer.messages, HasSubstr("passed over: in/d.xcf: its extension is not known"));
  EXPECT_THAT(call({"batch", "in", "--op", "invert", "--out-dir", "out"}).out,
              HasSubstr("3 passed over"));
}

/// The expected numbers are those that version 0.1.0 gives.
class FormatOne : public Meaning {
 protected:
  Rows result_of_session(const std::string& input, const std::string& steps) const {
    folder.write("old.warplight",
                 fmt::format(R"({{"warplight": 1, "inputs": [{{"path": "{}"}}], "steps": [{}]}})",
                             input, steps));
    return rows_of(saved("old.warplight", {}, "out.npy"));
  }
};

TEST_F(FormatOne, KeepsTheCanvasOfATurn) {
  write_image("a.png", {10, 20, 30});
  EXPECT_EQ(result_of_session("a.png", R"({"op": "rotate", "parameters": {"degrees": "90"}})"),
            (Rows{{0, 20, 0}}));
}

TEST_F(FormatOne, KeepsGreysAsOneMaskAndMasksSmooth) {
  write_image("a.png", {200, 90, 0, 160, 0, 0});
  EXPECT_EQ(result_of_session("a.png", R"({"op": "count"})"), Rows{{2}});
  EXPECT_EQ(result_of_session(
                "a.png", R"({"op": "label"}, {"op": "convert", "parameters": {"dtype": "u8"}})"),
            (Rows{{255, 255, 0, 255, 0, 0}}));
  EXPECT_EQ(
      result_of_session(
          "a.png",
          R"({"op": "threshold"}, {"op": "resize", "parameters": {"filter": "bilinear", "antialias": "false"}})"),
      (Rows{{128, 128, 0}}));
  EXPECT_EQ(
      result_of_session(
          "a.png", R"({"op": "flip"}, {"op": "compare", "parameters": {"raw": "true"}})")[0][0],
      200);
}

TEST_F(FormatOne, KeepsTheScaleOfItsFiles) {
  folder.write("u8.npy", npy_file("|u1", "(1, 2)", bytes_of<std::uint8_t>({1, 200})));
  EXPECT_EQ(result_of_session("u8.npy", R"({"op": "threshold", "parameters": {"value": "100"}})"),
            (Rows{{0, 255}}));
  write_image("a.png", {51, 255});
  EXPECT_THAT(result_of_session("a.png", R"({"op": "multiply", "with": "u8.npy"})")[0],
              Pointwise(DoubleNear(1e-4), {0.2, 200.0}));
  folder.write("i16.tif", tiff_file({{256, 2}, {257, 1}, {258, 16}, {262, 1}, {339, 2}},
                                    bytes_of<std::int16_t>({3000, 20000})));
  EXPECT_EQ(result_of_session("i16.tif", R"({"op": "threshold"})"), (Rows{{0, 255}}));
  EXPECT_THAT(result_of_session(
                  "i16.tif",
                  R"({"op": "median"}, {"op": "subtract", "in": "@input", "with": "@input"})")[0],
              Each(0));
}

TEST_F(FormatOne, KeepsTheFirstPageOfAStackAndDistancesInPixels) {
  const Facts calibrated{.placement = {.spacing = PixelSpacing{0.5, 0.5, 2, "um"}}};
  const auto sample = [](int x, int row, int c) { return x * (50 + 10 * row + c); };
  io::write_file(folder / "a.tif",
                 filled(Shape::image(DType::u8, 3, 1, 2).stacked(2, 3), sample, calibrated));
  EXPECT_EQ(result_of_session("a.tif", R"({"op": "invert"})"), (Rows{{255, 205, 155}}));
  EXPECT_EQ(result_of_session("a.tif", R"({"op": "distance"})"), (Rows{{0, 1, 2}}));
  write_image("b.png", {1, 1, 1});
  EXPECT_EQ(result_of_session("b.png", R"({"op": "add", "with": "a.tif"})"), (Rows{{1, 51, 101}}));
}

TEST_F(FormatOne, KeepsAnIterationThatWasCutShort) {
  EXPECT_EQ(
      result_of_session("sample:plate", R"({"op": "cg", "parameters": {"max_iterations": "2"}})")[0]
          .size(),
      1);
  EXPECT_EQ(run("sample:plate", {"cg:max_iterations=2"}, {}).status, 1);
}

TEST_F(FormatOne, MeasuresLabelsAsLabels) {
  write_foreign_labels();
  EXPECT_EQ(result_of_session("labels.tif", R"({"op": "flip"}, {"op": "count"})"), Rows{{3}});
}

}  // namespace
}  // namespace warplight::testing
