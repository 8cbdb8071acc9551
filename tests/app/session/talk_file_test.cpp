#include "app/session/talk_file.hpp"

#include "tests/support/fixtures.hpp"

namespace warplight::testing {
namespace {

namespace fs = std::filesystem;

TEST(TalkFile, MovesWithItsFolder) {
  const TemporaryFolder folder;
  const fs::path home = fs::canonical(folder.path());
  const auto talk_in = [](const fs::path& place) {
    return session::TalkFile{"Été",
                             "A \"guest\"",
                             20,
                             {{"race/nbody:dt=0.002", "", "", "Two\nlines"},
                              {"ladder", "Mine", "Look", "", place / "a b.png"},
                              {place / "cells.warplight"},
                              {place / "x:y.cu"},
                              {.show = "video", .input = "camera:0"},
                              {.title = "Thanks"}}};
  };
  fs::create_directory(home / "old");
  session::save_talk(home / "old/talk.wltalk", talk_in(home / "old"));
  fs::rename(home / "old", home / "new");
  EXPECT_EQ(session::load_talk(home / "new/talk.wltalk"), talk_in(home / "new"));
}

TEST(TalkFile, AMistakeIsNamed) {
  for (const auto& [text, message] :
       {std::pair{R"({"warplight": 2})", "it is not a talk"},
        {R"({"warplight_talk": 2})", "update to open it"},
        {R"({"warplight_talk": 1, "minutes": -1})", "from 0 to 1440"},
        {R"({"warplight_talk": 1, "slides": [{"show": "race"}, {"show": "race", "note": ""}]})",
         "slide 2: there is no key \"note\""},
        {R"({"warplight_talk": 1, "slides": [{}]})", "slide 1: it needs"},
        {"{\"warplight_talk\": 1,\n\"slides\": [,]}", "line 2"}}) {
    EXPECT_THAT(error_from([json = text] { session::talk_from_json(json); }), HasSubstr(message));
  }
}

}  // namespace
}  // namespace warplight::testing
