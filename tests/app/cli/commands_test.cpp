#include "compute/cuda/machine/devices.hpp"
#include "tests/app/cli/command_line.hpp"
#include "tests/support/stack.hpp"

namespace warplight::testing {
namespace {

TEST_F(CommandLine, RunMultipliesMatricesAndReportsEachStep) {
  folder.write("a.csv", "1,2,3\n4,5,6\n");
  folder.write("b.csv", "2,3\n4,5\n6,7\n");
  const Answer answer =
      call({"run", "a.csv", "--op", "matmul:with=b.csv", "-o", "c.npy", "--json"});
  ASSERT_EQ(answer.status, 0) << answer.messages;
  EXPECT_EQ(rows_in("c.npy"), (Rows{{28, 34}, {64, 79}}));
  const nlohmann::json json = answer.json();
  EXPECT_EQ(json["device"], cuda::inventory().gpus.empty() ? "cpu" : "gpu:0");
  EXPECT_EQ(json["transfers"].size(), cuda::inventory().gpus.empty() ? 0 : 3);
  EXPECT_EQ(json["steps"][0]["op"], "matmul");
  EXPECT_GT(json["steps"][0]["kernels"][0]["ms"], 0);
  EXPECT_EQ(json["result"]["sum"], 205);
  EXPECT_EQ(json["result"]["kind"], "matrix");
}

TEST_F(CommandLine, RunNeedsNoFileForAGenerator) {
  const nlohmann::json result =
      call({"run", "--op", "random:rows=300,cols=200,seed=4", "--json"}).json()["result"];
  EXPECT_EQ(result["cols"], 200);
  EXPECT_NEAR(result["frobenius"], std::sqrt(60'000), 3);
}

TEST_F(CommandLine, InfoScalesIntegersAndSkipsNan) {
  write_image("a.png", {0, 51, 255});
  const nlohmann::json image = call({"info", "a.png", "--json"}).json();
  EXPECT_EQ(image["dtype"], "u8");
  EXPECT_EQ(image["width"], 3);
  EXPECT_DOUBLE_EQ(image["mean"][0], 0.4);
  io::write_file("m.npy", matrix_of({{0, 1}, {NAN, 0.5}}));
  const nlohmann::json matrix = call({"info", "m.npy", "--json"}).json();
  EXPECT_EQ(matrix["non_finite"], 1);
  EXPECT_EQ(matrix["sum"], 1.5);
}

TEST_F(CommandLine, ATerminalIsNeverGivenAFilesControlCodes) {
  folder.write("t.csv", "name,x\n\x1b[2Jgone,1\nb,2\n");
  EXPECT_THAT(call({"info", "t.csv"}).out, HasSubstr("\\x1b[2Jgone"));
  EXPECT_THAT(call({"info", "\x1b[2J.csv"}).messages, HasSubstr("\\x1b[2J.csv"));
}

TEST_F(CommandLine, ReadsAPageOrProjectsAStack) {
  folder.write("s.tif", tiff_stack({"ad", "cb"}));
  EXPECT_THAT(call({"info", "s.tif"}).messages, HasSubstr("--axes"));
  call({"run", "s.tif", "--page", "2", "-o", "page.png"});
  EXPECT_EQ(rows_in("page.png"), (Rows{{'c', 'b'}}));
  call({"run", "s.tif", "--project", "max", "-o", "max.png"});
  EXPECT_EQ(rows_in("max.png"), (Rows{{'c', 'd'}}));
  EXPECT_THAT(call({"run", "s.tif", "--page", "1-2"}).messages, HasSubstr("--project"));
}

TEST_F(CommandLine, AWrongCallIsTwoAndFailedWorkIsOne) {
  write_image("a.png", {1, 2});
  folder.write("cut.png", contents_of("a.png").substr(0, 40));
  folder.write("m.csv", "1,2,3\n4,5,6\n");
  folder.write("kept.npy", "precious");
  const std::vector<std::tuple<std::vector<std::string>, int, std::string>> faults = {
      {{"run", "a.png", "--op", "gausian"}, 2, "did you mean \"gaussian\"?"},
      {{"run", "a.png", "--op", "gaussian:sigma=-1"}, 2, "sigma must be a number from 0.1 to 64"},
      {{"run", "a.png", "--op", "gaussian:radius=1"}, 2, "no parameter \"radius\""},
      {{"run", "a.png", "--op", "gaussian:variant=best"}, 2, "no variant \"best\""},
      {{"run", "a.png", "--op", "matmul"}, 2, "second input"},
      {{"run", "a.png", "--op", "multiply:with=@x"}, 2, "no step before it is called \"x\""},
      {{"run", "a.png", "-o", "a.xyz"}, 2, "xyz"},
      {{"run", "a.png", "--device", "tpu"}, 2, "--device must be"},
      {{"run", "--op", "invert"}, 2, "no input"},
      {{"run", "--colour"}, 2, "--colour"},
      {{"rnu"}, 2, "no command or file \"rnu\""},
      {{"run", "missing.png", "-o", "kept.npy"}, 1, "missing.png"},
      {{"run", "cut.png", "-o", "kept.npy"}, 1, "cut.png"},
      {{"run", "a.png", "--device", "gpu:77"}, 1, "GPU"},
      {{"run", "m.csv", "--op", "matmul:with=m.csv", "-o", "kept.npy"},
       1,
       "matmul: cannot multiply 2×3 by 2×3"},
  };
  for (const auto& [arguments, status, message] : faults) {
    const Answer answer = call(arguments);
    EXPECT_EQ(answer.status, status) << message;
    EXPECT_THAT(answer.messages, HasSubstr(message));
    EXPECT_EQ(answer.out, "");
  }
  EXPECT_EQ(contents_of("kept.npy"), "precious");
}

TEST_F(CommandLine, AutoSaysWhenThereIsNoGpu) {
  write_image("a.png", {1});
  const bool none = cuda::inventory().gpus.empty();
  EXPECT_EQ(call({"run", "a.png", "--op", "invert"}).messages.find("no GPU") != std::string::npos,
            none);
  EXPECT_EQ(call({"run", "a.png", "--op", "invert", "--device", "gpu"}).status, none ? 1 : 0);
  EXPECT_EQ(call({"devices", "--json"}).json()["problem"].is_string(), none);
}

TEST_F(CommandLine, CheckNeverCountsASkippedCaseAsPassed) {
  const nlohmann::json json = call({"check", "invert", "--device", "cpu", "--json"}).json();
  EXPECT_GT(json["passed"], 20);
  EXPECT_EQ(json["skipped"], json["passed"]);
  EXPECT_EQ(json["variants"][1]["passed"], 0);
}

TEST_F(CommandLine, BenchSweepsAParameter) {
  const nlohmann::json rows = call({"bench", "sample:camera", "--op", "invert", "--op", "gaussian",
                                    "--sweep", "sigma=1,3", "--device", "cpu", "--json"})
                                  .json()["results"];
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[2]["sweep"]["sigma"], "3");
  EXPECT_LE(rows[2]["min_ms"], rows[2]["ms"]);
  EXPECT_GE(rows[2]["runs"], 3);
}

TEST_F(CommandLine, BenchTimesEachStepAloneAndThePipelineAsItIsFused) {
  const nlohmann::json json = call({"bench", "sample:camera", "--op", "levels", "--op", "gamma",
                                    "--device", "cpu", "--json"})
                                  .json();
  EXPECT_EQ(json["results"][0]["kernels"][0]["name"], "levels");
  EXPECT_GT(json["total_ms"], 0);
}

TEST_F(CommandLine, PrintsAPlanWithoutRunningIt) {
  const nlohmann::json nodes = call({"run", "sample:camera", "--op", "gaussian:sigma=2", "--op",
                                     "levels", "--op", "invert", "--plan", "--json", "-o", "a.png"})
                                   .json()["nodes"];
  ASSERT_EQ(nodes.size(), 2);
  EXPECT_EQ(nodes[0]["inputs"][0]["needs"], "13×13");
  EXPECT_EQ(nodes[1]["op"], "levels + invert");
  EXPECT_EQ(nodes[1]["inputs"][0]["from"], "node 1");
  EXPECT_FALSE(std::filesystem::exists(folder / "a.png"));
  EXPECT_EQ(call({"run", "sample:camera", "--op", "channel:index=2", "--plan"}).status, 1);
}

TEST_F(CommandLine, RunsASessionWithFurtherSteps) {
  write_image("a.png", {10, 20});
  folder.write("s.warplight",
               R"({"warplight": 1, "inputs": [{"path": "a.png"}], "steps": [{"op": "invert"}]})");
  EXPECT_EQ(call({"run", "s.warplight", "--op", "transpose", "-o", "b.png"}).status, 0);
  EXPECT_EQ(rows_in("b.png"), (Rows{{245}, {235}}));
}

TEST_F(CommandLine, OpsDescribesEveryOperation) {
  const nlohmann::json gaussian = call({"ops", "gaussian", "--json"}).json()[0];
  EXPECT_EQ(gaussian["family"], "filter");
  EXPECT_EQ(gaussian["parameters"][0]["default"], 2);
  EXPECT_EQ(gaussian["variants"],
            nlohmann::json({"cpu", "naive", "texture", "shared", "tuned", "tensor"}));
  EXPECT_GT(call({"ops", "--json"}).json().size(), 8);
}

TEST_F(CommandLine, TheReferencePageIsCurrent) {
  EXPECT_TRUE(contents_of(source_folder() / "docs/operations.md") ==
              call({"ops", "--markdown"}).out)
      << "run: scripts/run ops --markdown > docs/operations.md";
}

}  // namespace
}  // namespace warplight::testing
