#include "app/cli/help/help.hpp"

#include "compute/core/text/text.hpp"
#include "tests/app/cli/command_line.hpp"

namespace warplight::testing {
namespace {

class Help : public CommandLine {
 protected:
  static std::vector<std::string> completions_of(const std::string& line) {
    std::vector<std::string> found = split(call(split("--complete " + line, ' ')).out, '\n');
    std::erase(found, "");
    return found;
  }
};

TEST_F(Help, CompletesCommandsFlagsOperationsAndValues) {
  EXPECT_THAT(completions_of("b"), ElementsAre("batch", "bench"));
  EXPECT_THAT(completions_of("run --o"), ElementsAre("--op", "--output", "--overwrite"));
  EXPECT_THAT(completions_of("a.png --scr"), ElementsAre("--screenshot"));
  EXPECT_THAT(completions_of("run a.png --op gau"), ElementsAre("gaussian"));
  EXPECT_THAT(completions_of("--op gaussian:s"), ElementsAre("gaussian:sigma="));
  EXPECT_THAT(completions_of("--op gaussian:sigma=2,border=m"),
              ElementsAre("gaussian:sigma=2,border=mirror"));
  EXPECT_THAT(completions_of("--op matmul:variant="), Contains("matmul:variant=cublas"));
  EXPECT_THAT(completions_of("check sob"), ElementsAre("sobel"));
  EXPECT_THAT(completions_of("info sample:cof"), ElementsAre("sample:coffee"));
}

TEST_F(Help, LeavesFilesToTheShell) {
  for (const char* line : {"run ", "run -o ", "run --op nothing:", "run --op add:with=", "photo"})
    EXPECT_THAT(completions_of(line), IsEmpty()) << line;
}

TEST_F(Help, TheManualPageAndTheDocsHaveEveryFlag) {
  std::string page = call({"--manual"}).out;
  std::erase(page, '\\');
  std::string docs;
  for (const auto& file : std::filesystem::directory_iterator(source_folder() / "docs"))
    docs += file.path().extension() == ".md" ? contents_of(file) : "";
  for (const cli::CommandHelp& command : cli::describe_commands()) {
    EXPECT_THAT(page, HasSubstr(command.summary));
    for (const cli::FlagHelp& flag : command.flags) {
      EXPECT_NE(page.find(flag.names.back()), std::string::npos) << flag.names.back();
      EXPECT_TRUE(flag.is_operand || docs.find(flag.names.back()) != std::string::npos)
          << flag.names.back();
    }
  }
}

}  // namespace
}  // namespace warplight::testing
