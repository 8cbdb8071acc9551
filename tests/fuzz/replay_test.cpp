// Runs each fuzz target on its seeds, and on every input that once broke it.

#include "tests/fuzz/target.hpp"
#include "tests/support/fixtures.hpp"

namespace warplight::fuzz {
namespace {

TEST(Targets, AcceptTheirSeeds) {
  for (const Target& target : all_targets()) {
    const Seeds seeds = target.seeds();
    EXPECT_FALSE(seeds.empty()) << target.name;
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      EXPECT_EQ(testing::error_from([&] { target.parse(seeds[i]); }), "no error")
          << target.name << ' ' << i + 1;
    }
  }
}

TEST(Targets, SurviveTheirFindings) {
  namespace fs = std::filesystem;
  const std::vector<Target> targets = all_targets();
  for (const fs::directory_entry& folder :
       fs::directory_iterator(testing::source_folder() / "tests/fuzz/findings")) {
    const auto target =
        std::ranges::find(targets, folder.path().filename().string(), &Target::name);
    ASSERT_NE(target, targets.end()) << folder.path();
    for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
      // An exact allocation lets the address sanitizer see a read past the end.
      const std::string text = testing::contents_of(file);
      const std::vector<char> bytes(text.begin(), text.end());
      EXPECT_NO_THROW(target->run({bytes.data(), bytes.size()})) << file.path();
    }
  }
}

}  // namespace
}  // namespace warplight::fuzz
