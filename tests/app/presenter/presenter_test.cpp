// The presenter in a real window: on the GPU where there is one, and otherwise on the CPU.

#include "app/presenter/presenter.hpp"

#include <nlohmann/json.hpp>

#include "app/cli/options.hpp"
#include "app/presenter/unattended.hpp"
#include "app/presenter/view/lectern.hpp"
#include "app/session/code.hpp"
#include "compute/core/value/noise.hpp"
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

Talk talk_of(const std::vector<std::string>& operands, const std::vector<std::string>& captions,
             const DeviceInfo* gpu, const std::vector<std::string>& inputs = {}) {
  return presenter::talk_of(outline_of(operands, captions), inputs, gpu);
}

/// A talk on the screen, which the test steers.
struct Room {
  explicit Room(const std::vector<std::string>& operands, bool is_hidden = true,
                const std::vector<std::string>& inputs = {})
      : screen({.size = kSize, .is_hidden = is_hidden, .waits_for_refresh = false}),
        show(talk_of(operands, {}, threads.gpu(), inputs), threads, false) {}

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
      for (const Stroke& stroke : room.screen.take_strokes()) {
        room.show.press(stroke.key.value());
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

TEST_F(Sessions, ASliderThatDoesNothingIsLeftOut) {
  const Talk talk =
      talk_of({write("a.warplight", R"({"op": "threshold", "parameters": {"method": "otsu"}},
                                                     {"op": "resize", "parameters": {"width": "200"}})")},
              {}, nullptr);
  EXPECT_THAT(talk[0].controls, ElementsAre(::testing::Field(&Parameter::name, "width")));
}

TEST_F(Sessions, ATalkIsSavedAndGivenWithItsTitleNotesAndTimer) {
  const std::string path = folder / "mine.wltalk";
  ASSERT_EQ(present({.operands = {"memory/banks:stride=32", "divergence"},
                     .captions = {"Mine"},
                     .saved_talk = path}),
            0);
  session::TalkFile saved = session::load_talk(path);
  saved.title = "Why a GPU is fast, and when it is not";
  saved.speaker = "A lecture in four slides";
  saved.items[0].notes = "Ask who has seen a bank conflict.\n\nThen drag the stride to 33.";
  std::swap(saved.items[0], saved.items[1]);
  session::save_talk(path, saved);

  Room room({path});
  ASSERT_EQ(room.show.talk().size(), 4);
  room.photograph("present-title");
  EXPECT_EQ(std::ranges::count(phrases_drawn(), "Alectureinfourslides", &Phrase::text), 1);
  room.theatre.settle_on(3);
  EXPECT_EQ(room.show.value_of(0), "32");
  EXPECT_EQ(room.show.slide().notice, "Mine");
  room.show.minutes = 20;
  {
    Lectern lectern(0, true);
    const Value notes = lectern.capture(room.show);
    EXPECT_THAT(lettering_faults(), IsEmpty());
    for (const char* text : {"Thendragthestrideto33.", "Thisisthelastslide."})
      EXPECT_EQ(std::ranges::count(phrases_drawn(), text, &Phrase::text), 1) << text;
    if (const char* place = std::getenv("WARPLIGHT_SCREENSHOTS"))
      io::write_file(std::filesystem::path(place) / "lectern.png", notes);
  }
  room.screen.make_current();
  EXPECT_GT(colours_in(room.theatre.capture()), 30);
  EXPECT_EQ(timer_text(3725), "1:02:05");
}

TEST_F(Sessions, EverySlideThatTakesAnInputShowsIt) {
  const std::vector<std::string> inputs = {folder / "picture.png", folder / "volume.tif",
                                           folder / "matrix.npy"};
  io::write_file(inputs[0],
                 noise_of(Shape::image(DType::u16, 90, 50, 4), 1, {.alpha = Alpha::straight}));
  io::write_file(inputs[1], noise_of(Shape::image(DType::u8, 20, 24, 2).stacked(2, 9), 1));
  io::write_file(inputs[2], noise_of(Shape::matrix(DType::f64, 40, 70), 1));
  std::vector<std::string> takers;
  for (const Slide& slide : all_scenes(nullptr)) {
    if (!slide.takes.empty()) takers.push_back(slide.name);
  }
  EXPECT_EQ(takers.size(), 14);
  Room room(takers, true, inputs);
  for (int position = 0; position < std::ssize(takers); ++position) {
    SCOPED_TRACE(takers[position]);
    room.show.go_to(position);
    for (int control = 0; control < std::ssize(room.show.slide().controls); ++control)
      room.show.move(control, 0.1);
    room.theatre.settle_on(position);
    EXPECT_TRUE(room.show.slide().input);
  }
  EXPECT_THAT(error_from([&] { talk_of({"memory"}, {}, nullptr, {inputs[2]}); }),
              HasSubstr("no slide of this talk takes a matrix"));
}

TEST_F(Sessions, AKernelIsEditedOnItsSlide) {
  const std::string path =
      folder.write("mine.cu", "float pixel(int x, int y, Texture a) {\n  return 0.2f;\n}\n");
  Room room({path});
  const auto level = [&] {
    room.theatre.settle_on(0);
    return room.theatre.capture().host().view().at(1020, 460, 1);
  };
  EXPECT_EQ(level(), 51);
  EXPECT_FALSE(room.show.type({.letter = 'q'}));
  room.show.press(Key::edit);
  for (const Edit edit : {Edit::down, Edit::end, Edit::left, Edit::left})
    room.show.type({.edit = edit});
  room.show.type({.letter = U'é'});
  EXPECT_EQ(level(), 51) << "the last good picture stays";
  EXPECT_THAT(room.show.board().contents[0].remark, HasSubstr("line 2"));
  room.show.type({.edit = Edit::erase_before});
  room.show.type({.edit = Edit::erase_before});
  room.show.type({.letter = '8'});
  EXPECT_EQ(level(), 204);
  room.show.press(Key::back);
  room.show.press(Key::reset);
  EXPECT_EQ(level(), 51);

  session::save_talk(folder / "theirs.wltalk", {.items = {{path}}});
  EXPECT_THAT(error_from([&] {
                present({.operands = {folder / "theirs.wltalk"}, .handout = folder / "t.html"});
              }),
              HasSubstr("--trust"));
}

TEST_F(Sessions, AKernelsSlideFitsEveryScreen) {
  Room room({folder.write("ripple.cu", session::Template{"ripple"}.source())});
  room.theatre.settle_on(0);
  room.show.press(Key::edit);
  room.photograph("present-kernel");
  EXPECT_EQ(room.show.slide().controls.size(), 2);
}

}  // namespace
}  // namespace warplight::testing
