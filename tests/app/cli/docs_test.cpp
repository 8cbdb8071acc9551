// The manual is held against the program.

#include <regex>

#include <wordexp.h>

#include "app/cli/options.hpp"
#include "compute/core/text/text.hpp"
#include "compute/ops/operations.hpp"
#include "tests/app/cli/command_line.hpp"

namespace warplight::testing {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> pages() {
  std::vector all = {source_folder() / "README.md"};
  for (const fs::path& file : fs::directory_iterator(source_folder() / "docs")) {
    if (file.extension() == ".md") all.push_back(file);
  }
  return all;
}

/// The first group of each match of `pattern` within a line.
std::vector<std::string> matches_in(const std::string& text, const char* pattern) {
  const std::regex expression(pattern);
  std::vector<std::string> found;
  for (const std::string& line : split(text, '\n')) {
    for (std::sregex_iterator match(line.begin(), line.end(), expression), end; match != end;
         ++match)
      found.push_back((*match)[1]);
  }
  return found;
}

std::vector<std::string> anchors_of(const fs::path& page) {
  std::vector<std::string> anchors;
  for (const std::string& heading : matches_in(contents_of(page), "^#+ (.*)")) {
    std::string& anchor = anchors.emplace_back();
    for (const unsigned char letter : heading) {
      if (std::isalnum(letter) != 0 || letter == '_')
        anchor += static_cast<char>(std::tolower(letter));
      if (letter == ' ' || letter == '-') anchor += '-';
    }
  }
  return anchors;
}

TEST(Docs, EveryLinkLeadsSomewhere) {
  int links = 0;
  for (const fs::path& page : pages()) {
    for (const std::string& link : matches_in(contents_of(page), R"(\]\(([^):]+)\))")) {
      const std::vector<std::string> parts = split(link, '#');
      const fs::path target = parts[0].empty() ? page : page.parent_path() / parts[0];
      ASSERT_TRUE(fs::exists(target)) << page << " links to " << link;
      if (parts.size() > 1) {
        EXPECT_THAT(anchors_of(target), ::testing::Contains(parts[1])) << page;
      }
      ++links;
    }
  }
  EXPECT_GT(links, 30);
}

TEST(Docs, EveryCommandHasValidFlagsAndSteps) {
  int commands = 0;
  for (const fs::path& page : pages()) {
    const std::string text = std::regex_replace(contents_of(page), std::regex("\\\\\n"), "");
    // Lines with brackets or bars show a syntax, not a command.
    for (const std::string& line :
         matches_in(text, R"(^(?:warplight|scripts/run) ([^\[|#]+)(?:#.*)?$)")) {
      SCOPED_TRACE(line);
      wordexp_t words{};
      ASSERT_EQ(wordexp(line.c_str(), &words, WRDE_NOCMD), 0);
      const std::vector<std::string> arguments(words.we_wordv, words.we_wordv + words.we_wordc);
      wordfree(&words);
      std::ostringstream unused;
      const cli::Options options = cli::parse_options(arguments, unused).value();
      for (const std::string& spec : options.specs) {
        const Step step = parse_spec(spec);
        // The parameters of a kernel are in its file.
        if (!step.settings.contains("file")) ops::catalog().validate(step);
      }
      ++commands;
    }
  }
  EXPECT_GT(commands, 20);
}

}  // namespace
}  // namespace warplight::testing
