#include "tests/app/cli/command_line.hpp"

namespace warplight::testing {
namespace {

constexpr const char* kDoubling =
    "float gain = 2;  // @slider 0 4\r\nfloat\u00A0pixel(int x, int y, Texture a) { return gain * "
    "a.at(x, y).x; }\r\n";

TEST_F(CommandLine, RunsAFormulaAndAKernelFile) {
  io::write_file("a.npy", matrix_of({{1, 2}, {3, 4}}));
  folder.write("my.cu", std::string("\xEF\xBB\xBF") + kDoubling);
  call({"run", "a.npy", "--op", "expr:code=a*b,with=a.npy", "--op", "kernel:file=my.cu,gain=3",
        "-o", "out.npy"});
  EXPECT_EQ(rows_in("out.npy"), (Rows{{3, 12}, {27, 48}}));

  const Answer missing = call({"run", "a.npy", "--op", "kernel:file=none.cu"});
  EXPECT_EQ(missing.status, 1);
  EXPECT_THAT(missing.messages, HasSubstr("none.cu cannot be read"));
  const Answer wrong = call({"run", "a.npy", "--op", "expr:code=a*q"});
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.messages, HasSubstr("line 1, column 3"));
}

TEST_F(CommandLine, ASessionsCodeRunsOnlyWithTrust) {
  io::write_file("a.npy", matrix_of({{1, 2}}));
  folder.write("my.cu", kDoubling);
  folder.write(
      "s.warplight",
      R"({"warplight": 1, "inputs": [{"path": "a.npy"}], "steps": [{"op": "kernel", "parameters": {"file": "my.cu"}}]})");
  for (std::vector<std::string> arguments :
       {std::vector<std::string>{"run", "s.warplight", "--op", "transpose"},
        {"bench", "s.warplight"},
        {"batch", "a.npy", "--session", "s.warplight", "--out-dir", "out"}}) {
    const Answer refused = call(arguments);
    EXPECT_NE(refused.status, 0);
    EXPECT_THAT(refused.messages, HasSubstr("--trust"));
    arguments.emplace_back("--trust");
    EXPECT_EQ(call(arguments).status, 0) << arguments[0];
  }
  EXPECT_EQ(rows_in("out/a.npy"), (Rows{{2, 4}}));
}

}  // namespace
}  // namespace warplight::testing
