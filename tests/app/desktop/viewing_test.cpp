#include <QAbstractItemModelTester>
#include <QDockWidget>
#include <QTableView>
#include <QTreeView>

#include "app/desktop/panels/statistics_table.hpp"
#include "app/desktop/widgets/series_view.hpp"
#include "compute/core/value/noise.hpp"
#include "tests/app/desktop/window.hpp"
#include "tests/render/lettering.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

using namespace desktop;

Value colour_ramp() {
  return filled(Shape::image(DType::u8, 100, 80, 3), [](int x, int y, int c) {
    return c == 0 ? 2 * x : c == 1 ? 3 * y : 40;
  });
}

template <class T>
T& named(QWidget& window, const char* name) {
  return dynamic_cast<T&>(*window.findChild<QWidget*>(name));
}

TEST_F(Window, ShowsTheStoredColoursByEachRoute) {
  const bool has_gpu = test_gpu() != nullptr;
  for (const bool interop : {true, false}) {
    qputenv("WARPLIGHT_INTEROP", interop ? "1" : "0");
    start_on(colour_ramp(), {"invert"});
    EXPECT_EQ(colour_at(10, 70), QColor(235, 45, 215));
    EXPECT_EQ(colour_at(90, 50), QColor(75, 105, 215));
    const render::DisplayStatus status = window->viewport().status();
    if (has_gpu && !interop) {
      EXPECT_EQ(status.route, render::Route::copy);
      EXPECT_THAT(find<QLabel>("machine").text().toStdString(), HasSubstr("WARPLIGHT_INTEROP=0"));
    }
    EXPECT_EQ(status.route == render::Route::cpu, !has_gpu);
    EXPECT_EQ(status.host_bytes > 0, status.route == render::Route::copy);
    EXPECT_EQ(window->evaluator().frame()->result.is_at(Location::host), !has_gpu);
  }
  qunsetenv("WARPLIGHT_INTEROP");
}

TEST_F(Window, IsCapturedUprightWithNothingOverThePicture) {
  start_on(
      filled(Shape::image(DType::u8, 400, 300, 3), [](int, int y, int) { return y / 100 * 90; }));
  for (int capture = 0; capture < 2; ++capture) {
    EXPECT_EQ(colour_at(200, 50), QColor(0, 0, 0));
    EXPECT_EQ(colour_at(200, 250), QColor(180, 180, 180));
  }
}

TEST_F(Window, PansZoomsAndReadsTheValueUnderThePointer) {
  start_on(colour_ramp());
  Viewport& viewport = window->viewport();
  const QPoint pointer = point_of(20, 60);
  QWheelEvent wheel(pointer, viewport.mapToGlobal(pointer), {}, {0, 120 * 10}, {}, {},
                    Qt::NoScrollPhase, false);
  QCoreApplication::sendEvent(&viewport, &wheel);
  EXPECT_THAT(find<QLabel>("reading").text().toStdString(), HasSubstr("x 20, y 60:  40  180  40"));
  photograph("values");

  const QPoint before = point_of(20, 60);
  drag(viewport, {300, 300}, {350, 280});
  EXPECT_LE((point_of(20, 60) - before - QPoint(50, -20)).manhattanLength(), 2);
  command("Actual size");
  EXPECT_EQ(viewport.scene().camera.zoom, 1);
  command("Fit");
  EXPECT_EQ(point_of(20, 60), pointer);
}

TEST_F(Window, ShowsAnImageWiderThanAnyTexture) {
  start_on(filled(Shape::image(DType::u8, 140'000, 3, 1), [](int x, int, int) { return x % 251; }),
           {"invert"}, "wide.png");
  window->viewport().set_camera(render::Camera{{139'000, 1.5}, 8});
  EXPECT_EQ(colour_at(139'000, 1).red(), 255 - 139'000 % 251);
}

TEST_F(Window, AMatrixIsAHeatMapWithNanInItsOwnColour) {
  start_on(matrix_of({{0, 1}, {NAN, 0.5}}));
  EXPECT_EQ(colour_at(-0.4, -0.4), QColor(0x44, 0x01, 0x54));
  EXPECT_EQ(colour_at(0.6, -0.4), QColor(0xFD, 0xE7, 0x25));
  EXPECT_EQ(colour_at(-0.4, 0.6), QColor(0xFF, 0x00, 0xCC));
  command("Grid of cells");
  const QAbstractItemModelTester tester(find<QTableView>("grid").model(),
                                        QAbstractItemModelTester::FailureReportingMode::Fatal);
  EXPECT_EQ(find<QTableView>("grid").model()->index(1, 1).data(), "0.5");
  photograph("heat-map");
}

TEST_F(Window, SolosAChannelExposesAndShowsAlpha) {
  start_on(filled(Shape::image(DType::u8, 100, 80, 4),
                  [](int x, int, int c) { return c < 3    ? 60 * (c + 1)
                                                 : x < 50 ? 255
                                                          : 0; },
                  {.alpha = Alpha::straight}),
           {}, "a.png");
  EXPECT_THAT(colour_at(80, 60).green(), ::testing::AnyOf(102, 133));
  window->findChild<QDockWidget*>("Display")->raise();
  photograph("display");
  pick("Channel", "Green");
  EXPECT_EQ(colour_at(80, 60), QColor(120, 120, 120));
  type_number("Exposure", "1");
  EXPECT_NEAR(colour_at(80, 60).red(), 165, 1);
  type_number("Exposure", "0");
  pick("Channel", "Alpha");
  pick("Colour map", "Inferno");
  EXPECT_EQ(colour_at(10, 60), QColor(0xFC, 0xFF, 0xA4));
}

TEST_F(Window, ComparesAnyTwoSteps) {
  start_on(colour_ramp(), {"invert", "invert"});
  command("Wipe");
  pick("Shown", "1. Invert");
  EXPECT_EQ(colour_at(10, 40), QColor(20, 120, 40));
  EXPECT_EQ(colour_at(60, 40), QColor(135, 135, 215));
  drag(window->viewport(), window->viewport().rect().center(), point_of(80, 40));
  EXPECT_EQ(colour_at(60, 50), QColor(120, 150, 40));

  command("Side by side");
  const std::vector<render::Pane> panes = window->viewport().scene().panes();
  EXPECT_EQ(panes.at(0).window, panes.at(1).window);
  command("Difference");
  EXPECT_EQ(window->evaluator().frame()->main.picture->summary.extent.high, 255);
  pick("Shown", "Result");
  EXPECT_THAT(window->evaluator().frame()->main.caption, HasSubstr("identical"));
}

TEST_F(Window, ComparesWithWhatTheStepsMakeOfAnotherOpenFile) {
  for (const auto& [name, level] : {std::pair{"a.png", 10}, {"b.png", 40}}) {
    io::write_file(folder / name, filled(Shape::image(DType::u8, 64, 48, 1),
                                         [grey = level](int x, int, int) { return grey + x; }));
  }
  start({.sources = {{folder / "a.png"}, {folder / "b.png"}},
         .steps = steps_of({"multiply:value=2"})});
  command("Difference");
  pick("Compared with", "b.png");
  const auto largest = [&] {
    return window->evaluator().frame()->main.picture->summary.channels[0].most;
  };
  EXPECT_EQ(largest(), 60);
  command("Wipe");
  photograph("two-files");

  command("Difference");
  command_with_file("Save session", folder / "pair.warplight");
  start({});
  window->sessions().open_session(folder / "pair.warplight");
  settle();
  EXPECT_EQ(find<QComboBox>("Compared with").currentText(), "b.png");
  EXPECT_EQ(largest(), 60);

  pick("Shown", "b.png");
  EXPECT_EQ(window->workspace().document().current, 1);
  EXPECT_EQ(largest(), 0);
}

TEST_F(Window, TheInspectorCountsObjects) {
  start_on(filled(Shape::image(DType::u8, 60, 8, 1),
                  [](int x, int, int) { return x % 20 < 5 ? 255 : 0; }),
           {"threshold", "label", "regions"}, "bars.png");
  const QList<QLabel*> labels = window->findChildren<QLabel*>();
  EXPECT_EQ(std::ranges::count(labels, "3 objects", &QLabel::text), 1);
  EXPECT_FALSE(window->findChild<QWidget*>("statistics")->isVisible());
  photograph("objects");
}

TEST_F(Window, MeasuresARegionAndALine) {
  start_on(colour_ramp());
  command("Region");
  drag(window->viewport(), point_of(10, 40), point_of(20, 50));
  const auto red = [&] { return named<StatisticsTable>(*window, "statistics").rows()[1]; };
  wait_for([&] { return red()[1] == "20" && red()[2] == "40"; });
  EXPECT_THAT(named<StatisticsTable>(*window, "statistics").rows()[2],
              ElementsAre("Green", "120", "150", "135", "9.487"));
  command("Line");
  drag(window->viewport(), point_of(30, 70), point_of(34, 70));
  std::vector<double> profile;
  for (const render::Point& point :
       named<SeriesView>(*window, "profile").chart().curves.at(0).points)
    profile.push_back(point.y);
  EXPECT_THAT(profile, ElementsAre(60, 62, 64, 66, 68));
}

TEST_F(Window, InspectsTheTexelsBehindAPixel) {
  start(session::document_of(session::samples()[1]));
  command("Texels");
  QTest::mouseClick(&window->viewport(), Qt::LeftButton, {}, point_of(171, 118));
  const StatisticsTable::Rows rows = named<StatisticsTable>(*window, "texels").rows();
  ASSERT_EQ(rows.size(), 4);
  EXPECT_NEAR(rows[1][1].toDouble(), result().host().view().at(171, 118), 1.5);
  EXPECT_EQ(rows[0].contains("texture unit"), test_gpu() != nullptr);
  photograph("texels");
}

TEST_F(Window, NoKernelIsGivenAShareOfAPeakThatItPasses) {
  const DeviceInfo gpu{.peak_gigabytes_per_second = 1000, .peak_f32_gigaflops = 10'000};
  TimingsModel model(&gpu);
  StepReport step;
  step.kernels = {{"ordinary", Activity::kernel, 1, {1e8, 5e9}},
                  {"tensor", Activity::kernel, 1, {1e8, 5e10}}};
  model.record(TimingsModel::Group{}, {&step, 1}, {});
  EXPECT_EQ(model.index(0, TimingsModel::kPeak).data().toString(), "50%");
  EXPECT_EQ(model.index(1, TimingsModel::kPeak).data().toString(), "tensor");
}

TEST_F(Window, TimesEveryStepAndThenRests) {
  start_on(noise_of(Shape::image(DType::u8, 300, 200, 3), 1), {"gaussian", "sobel"});
  QAbstractItemModel* model =
      window->findChild<QDockWidget*>("Timings")->findChild<QTreeView*>()->model();
  const QAbstractItemModelTester tester(model,
                                        QAbstractItemModelTester::FailureReportingMode::Fatal);
  wait_for([&] { return !window->evaluator().is_active(); });
  EXPECT_EQ(model->rowCount(), test_gpu() != nullptr ? 3 : 2);
  EXPECT_GT(window->timings().model().row(1).ms.counted(), 1);
  EXPECT_GT(model->index(0, TimingsModel::kBandwidth).data().toDouble(), 0);
  EXPECT_EQ(window->timings().scoreboard().gpu_ms.has_value(), test_gpu() != nullptr);

  QTest::qWait(200);
  int frames = 0;
  QObject::connect(&window->viewport(), &Viewport::shown, [&] { ++frames; });
  QTest::qWait(400);
  EXPECT_EQ(frames, 0);
  window.reset();
}

TEST_F(Window, TheFirstFrameOfEachScoreboardHasAllItsText) {
  start_on(colour_ramp(), {"sobel"});
  const auto text_with = [&](const render::Scoreboard& board) {
    window->viewport().set_scoreboard(board);
    window->viewport().pixels();
    std::string text;
    for (const Phrase& phrase : phrases_drawn()) text += phrase.text + ";";
    return text;
  };
  const std::string legend = text_with({.is_visible = false});
  ASSERT_FALSE(legend.empty());
  for (const bool is_race : {false, true}) {
    render::Scoreboard board;
    board.is_visible = true;
    board.is_race = is_race;
    board.gpu_ms = 1.5;
    EXPECT_THAT(text_with(board),
                ::testing::AllOf(::testing::HasSubstr(legend), ::testing::HasSubstr("GPUkernels")));
  }
}

TEST_F(Window, RacesTheCpuAndComparesVariants) {
  if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  start_on(noise_of(Shape::image(DType::u8, 2000, 1000, 3), 1), {"gaussian"});
  command("Race");
  wait_for([&] { return window->timings().scoreboard().agreement.has_value(); });
  const render::Scoreboard board = window->timings().scoreboard();
  EXPECT_TRUE(board.agreement->within_rounding);
  EXPECT_GT(board.cpu_ms, board.gpu_ms);
  EXPECT_GT(board.transfer_ms, 0);
  command("Difference");
  for (const char* other : {"Result on the CPU", "1. Gaussian blur, naive"}) {
    pick("Compared with", other);
    EXPECT_LE(window->evaluator().frame()->main.picture->summary.extent.high, 1);
  }
}

TEST(Race, ReportsTheCpuTimeAndTheLargestDifference) {
  auto frame = std::make_shared<Frame>();
  frame->input.value = matrix_of({{0.25, 0.5}}, DType::f32);
  frame->order.document.steps = steps_of({"transpose"});
  frame->report.steps.resize(1);
  frame->result = matrix_of({{0.25}, {0.625}}, DType::f32);
  Race race(std::nullopt);
  std::optional<RaceResult> result;
  QObject::connect(&race, &Race::measured, [&](const RaceResult& measured) { result = measured; });
  race.challenge(frame);
  ASSERT_TRUE(QTest::qWaitFor([&] { return result.has_value(); }, 60'000));
  EXPECT_GT(result->steps.at(0).ms(), 0);
  EXPECT_EQ(result->agreement->largest, 0.125);
  EXPECT_FALSE(result->agreement->within_rounding);
}

}  // namespace
}  // namespace warplight::testing
