#include <fstream>

#include "app/desktop/panels/stack_bar.hpp"
#include "compute/core/facts/clip.hpp"
#include "tests/app/desktop/audit.hpp"
#include "tests/app/desktop/window.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

using namespace desktop;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Clips : public Window {
 protected:
  /// 50 frames, each five levels brighter than the last, with a black bar down the middle.
  void start_on_ramp(const std::vector<std::string>& specs, double step_s = 0.04) {
    const Value ramp = filled(Shape::image(DType::u8, 320, 180, 3).stacked(50, 1),
                              [](int x, int row, int) { return x / 32 == 5 ? 0 : row / 180 * 5; });
    start_on(ramp.with_facts({.placement = {.time_step_s = step_s}}), specs, "ramp.mp4");
  }

  const Frame& frame() { return *window->evaluator().frame(); }
  void go_to(int time) {
    find<QSlider>("T").setValue(time);
    settle();
  }
  std::string reading() {
    return find<QSlider>("T").parentWidget()->findChildren<QLabel*>().back()->text().toStdString();
  }
};

TEST_F(Clips, ScrubbingAndSingleFramesShowTheRightOneAndAnEditKeepsIt) {
  start_on_ramp({"median", "invert"});
  for (const int time : {40, 7, 49}) {
    go_to(time);
    EXPECT_NEAR(colour_at(20, 90).red(), 255 - 5 * time, 2);
  }
  QTest::keyClick(&window->viewport(), Qt::Key_Less);
  settle();
  EXPECT_NEAR(colour_at(20, 90).red(), 255 - 5 * 48, 2);
  EXPECT_EQ(reading(), "48 / 49, 1.92 s");
  add_step("sobel");
  settle();
  EXPECT_TRUE(frame().report.steps.at(0).cached);
  EXPECT_EQ(frame().clip->counts->by_gpu > 0, test_gpu() != nullptr);
  EXPECT_EQ(frame().input_frame.is_at(Location::host), test_gpu() == nullptr);
}

TEST_F(Clips, ItPlaysByTheClockAndCountsWhatItDrops) {
  start_on_ramp({"resize:scale=4", "gaussian"}, 0.001);
  std::vector<int> shown = {0};
  QObject::connect(&window->evaluator(), &Evaluator::frame_ready, window.get(), [&] {
    if (shown.back() < 49) shown.push_back(*frame().clip_frame);
    if (shown.back() == 49) window->stack_bar().stop();
  });
  command("Play or pause");
  wait_for([&] { return shown.back() == 49; });
  EXPECT_TRUE(std::ranges::is_sorted(shown));
  EXPECT_THAT(reading(), HasSubstr(fmt::format("· {} dropped", 50 - shown.size())));
  EXPECT_LT(shown.size(), 50);
  window.reset();
}

TEST_F(Clips, StepsOverTimeAndTablesAreOfTheFrameOnShowAndExportsOfAll) {
  start_on_ramp(
      {"pick:t=10-39", "frame_difference:lag=20", "grayscale", "threshold:value=0.2", "regions"});
  EXPECT_EQ(std::pair(find<QSlider>("T").minimum(), find<QSlider>("T").maximum()),
            std::pair(10, 39));
  EXPECT_EQ(result().shape().rows, 0);
  go_to(35);
  EXPECT_EQ(result().shape().rows, 2);
  EXPECT_GT(frame().report.steps.at(1).ms(), 0);
  window->exporter().export_result(folder / "all.csv");
  settle();
  EXPECT_EQ(io::read_file(folder / "all.csv").value.shape().rows, 2 * 19);
}

TEST_F(Clips, AVideoIsExportedWholeAndAPictureAsTheFrameOnShow) {
  start_on_ramp({"invert"});
  go_to(20);
  for (const char* name : {"all.mkv", "one.png"}) window->exporter().export_result(folder / name);
  settle();
  EXPECT_EQ(io::read_file(folder / "all.mkv").value.shape().times, 50);
  EXPECT_NEAR(io::read_file(folder / "one.png").value.host().view().at(20, 90), 155, 2);
}

TEST_F(Clips, TheRaceAndTheWipeGoOnWhileItPlays) {
  start(session::document_of(
      {"sample:orbits", "", {"crop:x=100,y=50,width=1080,height=620", "flow:top_speed=10"}}));
  go_to(30);
  window->view_bar().set_comparison({.arrangement = render::Arrangement::wipe});
  if (test_gpu() != nullptr) command("Race");
  command("Play or pause");
  wait_for([&] { return frame().clip_frame > 60 && window->timings().scoreboard().cpu_ms; });
  EXPECT_EQ(frame().view_problem, "");
  EXPECT_EQ(size_text(frame().other.picture->shape()), "1080×620");
  EXPECT_TRUE(test_gpu() == nullptr || window->timings().scoreboard().agreement->within_rounding);
  EXPECT_THAT(geometry_faults(*window, window->size()), IsEmpty());
  EXPECT_THAT(label_faults(*window), IsEmpty());
  photograph("clip_playing");
}

TEST_F(Clips, ACameraPlaysThroughAUsersKernelAndSurvivesUnplugging) {
  const std::filesystem::path plug = folder / "plug";
  qputenv("CAMERA_STAND_IN", plug.c_str());
  std::ofstream(plug) << "YUYV";
  start(session::document_of({"camera:77", "", {"running_mean", "expr:code=1-a"}}));
  wait_for([&] { return frame().clip_frame > 20; });
  EXPECT_NEAR(colour_at(50, 24).green(), 255, 2);
  photograph("clip_camera");

  std::filesystem::remove(plug);
  wait_for([&] { return !window->stack_bar().plays_a_clip(); });
  EXPECT_THAT(window->banner().message(), HasSubstr("unplugged"));
  photograph("clip_unplugged");

  std::ofstream(plug) << "YUYV";
  const int last = *frame().clip_frame;
  command("Play or pause");
  wait_for([&] { return frame().clip_frame > last + 5; });
  EXPECT_EQ(window->banner().message(), "");
}

}  // namespace
}  // namespace warplight::testing
