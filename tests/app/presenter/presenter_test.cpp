// The presenter in a real window: on the GPU where there is one, and otherwise on the CPU.

#include "app/presenter/presenter.hpp"

#include <nlohmann/json.hpp>

#include "app/cli/options.hpp"
#include "app/presenter/unattended.hpp"
#include "compute/cuda/machine/devices.hpp"
#include "compute/io/io.hpp"
#include "tests/render/lettering.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

using namespace presenter;

constexpr instruments::WindowSize kSize{1280, 720};
// A slide scales with its pixels, whatever the desktop's scale factor. Old projectors are 4:3.
constexpr std::pair<const char*, instruments::WindowSize> kScreens[] = {
    {"1366x768", {1366, 768}}, {"1920x1080", {1920, 1080}}, {"1024x768", {1024, 768}}};

/// A talk on the screen, which the test steers.
struct Room {
  explicit Room(const std::vector<std::string>& operands, bool is_hidden = true)
      : screen({.size = kSize, .is_hidden = is_hidden, .waits_for_refresh = false}),
        show(talk_of(operands, {}, threads.gpu()), threads, false) {}

  /// Checks the lettering on each screen and in both themes, and saves the pictures if
  /// WARPLIGHT_SCREENSHOTS names a folder.
  void photograph(const std::string& name) {
    const char* place = std::getenv("WARPLIGHT_SCREENSHOTS");
    if (place != nullptr && show.live() != nullptr) theatre.settle_on(show.position(), 1.2);
    for (const auto& [size_name, size] : kScreens) {
      for (int theme = 0; theme < 2; ++theme, show.press(Key::theme)) {
        const Value picture =
            Screen::capture(size, [&, size = size] { projector.draw(show, size); });
        const std::string view = fmt::format(
            "{}-{}-{}", size_name, show.palette == &render::kDarkPalette ? "dark" : "light", name);
        EXPECT_THAT(lettering_faults(), ::testing::IsEmpty()) << view;
        if (place != nullptr)
          io::write_file(std::filesystem::path(place) / (view + ".png"), picture);
      }
    }
  }

  void click(double x, double y) {
    for (const bool is_down : {false, true, false}) projector.draw(show, kSize, {x, y, is_down});
  }

  session::OpenDevice device = session::open_device({});
  TaskThreads threads{device};
  Screen screen;
  Projector projector{device.gpu.get()};
  Show show;
  Theatre theatre{screen, projector, show};
};

std::size_t colours_in(const Value& image) {
  std::set<std::array<double, 3>> colours;
  const ConstView view = image.host().view();
  for (int y = view.height / 6; y < view.height * 5 / 6; y += 3) {
    for (int x = 0; x < view.width; ++x)
      colours.insert({view.at(x, y, 0), view.at(x, y, 1), view.at(x, y, 2)});
  }
  return colours.size();
}

class EveryScene : public ::testing::TestWithParam<const char*> {};

TEST_P(EveryScene, FillsItsPanesOrSaysWhatIsMissing) {
  Room room({GetParam()});
  for (int position = 0; position < std::ssize(room.show.talk()); ++position) {
    room.theatre.settle_on(position);
    const Slide& slide = room.show.slide();
    SCOPED_TRACE(slide.name);
    EXPECT_FALSE(slide.controls.empty());
    EXPECT_THAT(slide.notice, ::testing::MatchesRegex("([^.]|\\.[0-9])+\\. ([^.]|\\.[0-9])+\\."))
        << "two sentences";
    for (const PaneContent& content : room.show.board().contents) {
      if (!std::holds_alternative<std::monostate>(content.body)) continue;
      EXPECT_EQ(room.threads.gpu(), nullptr) << content.remark;
      EXPECT_THAT(content.remark, HasSubstr("GPU"));
    }
    const auto entries = room.show.live()->entries();
    ASSERT_FALSE(entries.empty());
    for (const auto& [label, entry] : entries) EXPECT_GT(entry.ms.least, 0) << label;
    EXPECT_GT(colours_in(room.theatre.capture()), 30);
    room.photograph(fmt::format("scene-{}-{}", GetParam(), position + 1));

    for (int control = 0; control < std::ssize(slide.controls); ++control)
      room.show.move(control, 0);
    room.theatre.settle_on(position);
  }
}

INSTANTIATE_TEST_SUITE_P(Talk, EveryScene,
                         ::testing::Values("race", "transfers", "crossover", "ladder", "textures",
                                           "volumes", "memory", "divergence", "precision",
                                           "montecarlo", "sparse"),
                         [](const auto& named) { return named.param; });

TEST(Talk, TakesScenesSlidesControlsAndCaptions) {
  std::ostringstream out;
  const std::vector<std::string> line = {"present",   "ladder:side=256", "--caption",     "Mine",
                                         "race/heat", "montecarlo",      "--caption=Last"};
  const cli::Options options = cli::parse_options(line, out).value();
  const Talk talk = talk_of(options.operands, options.captions, nullptr);
  ASSERT_EQ(talk.size(), 4);
  EXPECT_EQ(talk[1].name, "ladder/blur");
  EXPECT_EQ(talk[1].settings.at("side"), "256");
  EXPECT_EQ(talk[1].notice, "Mine");
  EXPECT_THAT(talk[2].notice, HasSubstr("bandwidth"));
  EXPECT_EQ(talk[3].notice, "Last");

  for (const auto& [operand, message] :
       {std::pair{"rase", "did you mean \"race\""},
        {"race/heat:speed=1", "it has side and steps"},
        {"race/heat:steps=0", "from 1 to 128"},
        {"gone.warplight", "gone.warplight: it cannot be opened"}}) {
    EXPECT_THAT(
        error_from([name = operand] { talk_of(std::vector<std::string>{name}, {}, nullptr); }),
        HasSubstr(message));
  }
}

TEST(Talk, IsSizedToTheCard) {
  const auto bodies_on = [](double gigaflops) {
    const DeviceInfo card{
        .memory_bytes = std::size_t{8} << 30, .l2_bytes = 4 << 20, .peak_f32_gigaflops = gigaflops};
    for (const Slide& slide : all_scenes(&card))
      EXPECT_NO_THROW(Arguments(slide.controls, {})) << slide.name;
    return talk_of(std::vector<std::string>{"race/nbody"}, {}, &card)[0].controls[0].default_text;
  };
  EXPECT_EQ(bodies_on(60'000), "32768");
  EXPECT_EQ(bodies_on(15'000), "16384");
  EXPECT_EQ(bodies_on(100), "4096");
}

TEST(Show, FollowsTheClickerTheKeysAndThePointer) {
  Room room({"memory/banks", "memory/constant"}, false);
  const auto type = [&](const std::string& keys, int count) {
    ASSERT_EQ(std::system(("xdotool mousemove 300 300 key " + keys).c_str()), 0);
    for (const Stopwatch watch; count > 0 && watch.elapsed_ms() < 10'000; room.screen.wait(0.01)) {
      for (const Key key : room.screen.take_keys()) {
        room.show.press(key);
        --count;
      }
    }
  };
  type("Next Next", 2);
  EXPECT_EQ(room.show.position(), 1);
  type("Left plus", 2);
  room.theatre.settle_on(room.show.position());
  EXPECT_EQ(room.show.board().contents[0].readout, "1 turn") << "a stride of 9";
  room.click(1161, 665);
  EXPECT_EQ(room.show.value_of(0), "33");

  type("period", 1);
  EXPECT_EQ(colours_in(room.theatre.capture()), 1);
  type("Next h", 2);
  EXPECT_EQ(room.show.position(), 0) << "the first key only brings the screen back";
  room.photograph("present-help");
  type("l t", 2);
  room.photograph("present-list");
  room.click(300, 160);
  EXPECT_EQ(room.show.position(), 1);
  EXPECT_EQ(room.show.cover, Show::Cover::none);
}

TEST(Show, PausesAndGoesOn) {
  Room room({"race/heat:side=256"});
  room.theatre.settle_on(0);
  room.show.press(Key::pause);
  room.theatre.settle_on(0, 0.5);
  const std::uint64_t revision = room.show.board().revision;
  room.theatre.settle_on(0, 0.2);
  EXPECT_EQ(room.show.board().revision, revision);
  room.show.press(Key::pause);
  room.theatre.settle_on(0, 0.5);
  EXPECT_GT(room.show.board().revision, revision);
}

class Sessions : public ::testing::Test {
 protected:
  std::string write(const std::string& name, const std::string& steps) {
    return folder.write(
        name, R"({"warplight": 1, "inputs": [{"path": "sample:cat"}], "steps": [)" + steps + "]}");
  }

  int present(Launch launch) {
    launch.script.size = kSize;
    return run(launch, out, messages);
  }

  TemporaryFolder folder;
  std::ostringstream out;
  std::ostringstream messages;
};

TEST_F(Sessions, CodeRunsOnlyOnceItIsTrusted) {
  const std::string path = write(
      "theirs.warplight",
      R"({"op": "gaussian"}, {"op": "gone", "enabled": false}, {"op": "expr", "parameters": {"code": "0.2"}})");
  EXPECT_THAT(error_from([&] { present({.operands = {path}, .handout = folder / "t.html"}); }),
              HasSubstr("--trust"));
  Room room({path});
  EXPECT_EQ(room.show.live(), nullptr);
  room.photograph("present-trust");
  for (const Key key : {Key::next, Key::back, Key::reset, Key::help, Key::trust, Key::back})
    room.show.press(key);
  EXPECT_EQ(room.show.live(), nullptr);
  room.show.press(Key::trust);
  room.theatre.settle_on(0);
  EXPECT_EQ(room.theatre.capture().host().view().at(400, 330, 1), 51);
  EXPECT_EQ(room.show.slide().controls.at(0).name, "sigma");
}

TEST_F(Sessions, TheKeysScrollLongCodeToItsEnd) {
  std::string code;
  for (int line = 0; line < 60; ++line) code += "a +\\n";
  Room room({write("long.warplight",
                   R"({"op": "expr", "parameters": {"code": ")" + code + R"(last"}})")});
  const auto shows_the_end = [&] {
    room.projector.draw(room.show, kSize);
    return std::ranges::count(phrases_drawn(), "last", &Phrase::text) == 1;
  };
  EXPECT_FALSE(shows_the_end());
  for (int turn = 0; turn < 4; ++turn) room.show.press(Key::more);
  EXPECT_TRUE(shows_the_end());
  room.show.press(Key::less);
  EXPECT_FALSE(shows_the_end());
}

TEST_F(Sessions, AHandoutHasPicturesSourceAndTimingsWithDeviceAndDate) {
  const std::string path =
      write("<b>&.warplight", R"({"op": "gaussian", "parameters": {"sigma": "3"}})");
  ASSERT_EQ(present({.operands = {path, "divergence/collatz"},
                     .captions = {"<script>alert(1)</script>"},
                     .handout = folder / "talk.html"}),
            0);
  const std::string html = contents_of(folder / "talk.html");
  for (const char* markup : {"<script", "<b>"}) EXPECT_THAT(html, Not(HasSubstr(markup)));
  for (const char* part : {"data:image/jpeg;base64,/9j/", "gaussian:sigma=3",
                           "__global__ void collatz_lengths", " ms</td>"})
    EXPECT_NE(html.find(part), std::string::npos) << part;
  EXPECT_THAT(html.substr(html.find("Measured on"), 200),
              ::testing::ContainsRegex("threads.*, 20[0-9][0-9]-[01][0-9]-"));
}

TEST_F(Sessions, ARehearsalNamesTheSlideThatFails) {
  const std::string path = write("broken.warplight", R"({"op": "matmul", "with": "gone.npy"})");
  EXPECT_EQ(
      present(
          {.operands = {path, "divergence/branch"}, .script = {.json = true}, .rehearses = true}),
      1);
  const auto slides = nlohmann::json::parse(out.str())["slides"];
  EXPECT_THAT(slides[0]["verdict"].get<std::string>(), HasSubstr("gone.npy"));
  EXPECT_EQ(slides[1]["ok"], true);
}

TEST_F(Sessions, FramesAndScreenshotsNeedNobody) {
  const std::string path = write("blur.warplight", R"({"op": "gaussian"})");
  ASSERT_EQ(present({.operands = {path},
                     .script = {.screenshot = folder / "shot.png", .frames = 5, .json = true}}),
            0);
  const auto json = nlohmann::json::parse(out.str());
  EXPECT_EQ(json["display"] == "cpu", test_gpu() == nullptr);
  EXPECT_EQ(json["frames"], 5);
  EXPECT_EQ(json["parameter"], "sigma");
  EXPECT_GT(json["latency_ms"]["median"], 0);
  EXPECT_GT(colours_in(io::read_file(folder / "shot.png").value), 1000);
  EXPECT_THAT(error_from([&] { present({.monitor = 9}); }),
              HasSubstr("there is no monitor 9; 1 is "));
}

}  // namespace
}  // namespace warplight::testing
