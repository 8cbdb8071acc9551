#include "app/session/batch/batch.hpp"

#include "compute/cuda/machine/devices.hpp"
#include "tests/app/cli/command_line.hpp"
#include "tests/support/pipelines.hpp"
#include "tests/support/stack.hpp"

namespace warplight::testing {
namespace {

namespace fs = std::filesystem;

class Batch : public CommandLine {
 protected:
  Batch() { fs::create_directory("in"); }

  static std::set<std::string> names_in(const char* place) {
    std::set<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(place))
      names.insert(entry.path().filename());
    return names;
  }
};

TEST_F(Batch, GoesOnPastABadFileAndGivesEachInputItsOwnOutput) {
  write_image("in/a.png", {1});
  write_image("in/A.tif", {2});
  write_image("in/a-png.png", {3});
  folder.write("in/bad.png", "not a picture");
  const Answer answer = call({"batch", "in", "in/a.png", "--op", "invert", "--out-dir", "out",
                              "--format", "png", "--json"});
  EXPECT_EQ(answer.status, 1);
  EXPECT_EQ(answer.json()["done"], 3);
  EXPECT_THAT(answer.messages, HasSubstr("failed: in/bad.png"));
  EXPECT_THAT(names_in("out"), ElementsAre("A-tif.png", "a-png-2.png", "a-png.png"));
  EXPECT_EQ(rows_in("out/a-png-2.png"), (Rows{{254}}));
  EXPECT_EQ(rows_in("out/a-png.png"), (Rows{{252}}));
}

TEST_F(Batch, NeverOverwritesAnInput) {
  write_image("in/a.png", {1});
  folder.write("in/m.csv", "1,2\n");
  fs::create_directory_symlink("in", "alias");
  for (const std::vector<std::string>& where : {std::vector<std::string>{"--out-dir", "in"},
                                                {"--out-dir", "alias"},
                                                {"--table", "in/m.csv"}}) {
    const Answer answer = call({"batch", "in", "--op", "invert", where[0], where[1]});
    EXPECT_EQ(answer.status, 2);
    EXPECT_THAT(answer.messages, HasSubstr("would be overwritten"));
  }
  EXPECT_EQ(rows_in("in/a.png"), (Rows{{1}}));
  EXPECT_EQ(contents_of("in/m.csv"), "1,2\n");
}

TEST_F(Batch, TheSheetHasARowForEveryPageEmptyImageAndFailure) {
  fs::current_path("in");
  write_image("=cmd.png", {0, 0, 0});
  folder.write("in/stack.tif", tiff_stack({std::string("a\0c\0", 4), "aaaa"}));
  folder.write("in/torn.png", "\x89PNG");
  const Answer answer = call({"batch", "=cmd.png", "stack.tif", "torn.png", "--page", "all", "--op",
                              "label", "--op", "regions:measures=basic", "--table", "sheet.csv"});
  EXPECT_EQ(answer.status, 1);
  std::vector<std::string> lines;
  std::istringstream sheet(contents_of("sheet.csv"));
  for (std::string line; std::getline(sheet, line);) lines.push_back(line);
  EXPECT_THAT(
      lines,
      ElementsAre("file,page,label,area,centroid_x,centroid_y,mean_intensity,error",
                  ::testing::ContainsRegex("^\"?'=cmd.png\"?,1,,,,,,$"), "stack.tif,1,1,1,0,0,97,",
                  "stack.tif,1,2,1,2,0,99,", "stack.tif,2,1,4,1.5,0,97,",
                  ::testing::AllOf(StartsWith("torn.png,1,,,,,,"), HasSubstr("torn.png:"))));
}

TEST_F(Batch, TheSheetKeepsLabelsAndCellsAsTheyWereRead) {
  folder.write("in/t.csv", ",id,day,price\nq,9007199254740993,1 Mar 2024,-$7.50\n");
  call({"batch", "in/t.csv", "--op", "sort:by=day", "--table", "sheet.csv"});
  EXPECT_EQ(contents_of("sheet.csv"),
            "file,page,row,id,day,price,error\nin/t.csv,1,q,9007199254740993,1 Mar 2024,-$7.50,\n");
}

TEST_F(Batch, ShardsCoverEveryFileOnceFromZeroOrOne) {
  for (int i = 0; i < 7; ++i) write_image("in/" + std::to_string(i) + ".png", {1});
  for (const auto& shards : {std::array{"1/3", "2/3", "3/3"}, {"0/3", "1/3", "2/3"}}) {
    fs::remove_all("out");
    int done = 0;
    for (const char* shard : shards)
      done +=
          call({"batch", "in", "--op", "invert", "--out-dir", "out", "--shard", shard, "--json"})
              .json()["done"]
              .get<int>();
    EXPECT_EQ(done, 7);
    EXPECT_EQ(names_in("out"), names_in("in"));
  }
  EXPECT_EQ(call({"batch", "in", "--op", "invert", "--out-dir", "out", "--shard", "4/3"}).status,
            2);
}

TEST_F(Batch, SeveralGpusShareTheFiles) {
  EXPECT_THAT(session::parse_device("gpu:2,0").ordinals, ElementsAre(2, 0));
  for (const char* wrong : {"gpu:", "gpu:0,", "gpu:0,x", "gpu:-1", "gpu:0;1", "gpus"})
    EXPECT_EQ(call({"run", "--op", "identity", "--device", wrong}).status, 2) << wrong;
  if (cuda::inventory().gpus.empty()) GTEST_SKIP() << "no GPU";

  for (int i = 0; i < 60; ++i) write_image("in/" + std::to_string(i) + ".png", {1.0 * i, 0});
  const nlohmann::json json = call({"batch", "in", "--op", "kmeans:k=2", "--op", "expr:code=1-a",
                                    "--out-dir", "out", "--device", "gpu:0,0", "--json"})
                                  .json();
  EXPECT_EQ(json["device"], "gpu:0,0");
  std::set<int> used;
  for (const nlohmann::json& file : json["files"]) used.insert(file["gpu"].get<int>());
  EXPECT_THAT(used, ElementsAre(0, 1));
  for (int i = 0; i < 60; ++i)
    EXPECT_EQ(rows_in("out/" + std::to_string(i) + ".png"), (Rows{{255.0 - i, 255}}));
}

TEST_F(Batch, ACancelledRunLeavesOnlyWholeFiles) {
  for (int i = 0; i < 200; ++i) write_image("in/" + std::to_string(i) + ".png", {1});
  std::stop_source stop;
  const session::BatchPlan plan(
      {.inputs = {"in"}, .steps = steps_of({"invert"}), .out_dir = "out"});
  const auto results = session::run_batch(plan, {}, stop.get_token(),
                                          [&](const auto&, int) { stop.request_stop(); });
  EXPECT_EQ(results.back().error, "cancelled");
  EXPECT_EQ(std::ranges::count(results, "", &session::BatchResult::error),
            std::ssize(names_in("out")));
  for (const std::string& name : names_in("out")) EXPECT_EQ(rows_in("out/" + name), (Rows{{254}}));
}

}  // namespace
}  // namespace warplight::testing
