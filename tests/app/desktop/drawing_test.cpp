// What is done on the picture itself, with the pointer and with keys.

#include <QDockWidget>
#include <QElapsedTimer>
#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTableView>

#include "app/desktop/widgets/chart_view.hpp"
#include "compute/core/value/noise.hpp"
#include "tests/app/desktop/window.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::StartsWith;

constexpr int kPitch = 64;

/// Purple nuclei in grainy pink tissue: in each square of 64 pixels, two that touch at x = 32.
Value stained_nuclei(int width, int height, int channels = 3) {
  const Shape shape = Shape::image(DType::u8, width, height, channels);
  const Value noise = noise_of(shape, 1);
  return filled(shape, [grain = noise.host().view()](int x, int y, int c) {
    const double away = std::hypot(std::abs(x % kPitch - 31.5) - 11, y % kPitch - 32);
    constexpr std::array<std::array<double, 3>, 3> kColours = {
        {{85, 55, 140}, {140, 95, 170}, {215, 160, 195}}};
    return kColours.at(away < 9.5 ? 0 : away < 12.5 ? 1 : 2).at(c) + grain.at(x, y, c) / 6;
  });
}

/// Discs with radii of 10, 12 and 14, at x = 30, 70 and 110, and two that have merged at y = 70.
Value discs() {
  return filled(Shape::image(DType::u8, 140, 100, 1), [](int x, int y, int) {
    const auto is_in = [&](int cx, int cy, int radius) {
      return std::hypot(x - cx, y - cy) < radius;
    };
    const bool is_lit = is_in(30, 25, 10) || is_in(70, 25, 12) || is_in(110, 25, 14) ||
                        is_in(58, 70, 15) || is_in(82, 70, 15);
    return is_lit ? 255 : 0;
  });
}

class Drawing : public Window {
 protected:
  void stroke(double x, double y, double to_x, double to_y) {
    drag(window->viewport(), point_of(x, y), point_of(to_x, to_y));
    settle();
  }

  void click(double x, double y) {
    QTest::mouseClick(&window->viewport(), Qt::LeftButton, {}, point_of(x, y));
    settle();
  }

  void push(const QString& button) {
    QTest::mouseClick(&find<QPushButton>(button), Qt::LeftButton);
    settle();
  }

  double result_at(int x, int y, int channel = 0) {
    return result().host().view().at(x, y, channel);
  }

  double setting(const std::string& key) {
    return std::stod(window->workspace().selected_step()->settings.at(key));
  }

  int rows() { return find<QTableView>("grid").model()->rowCount(); }

  void teach_nuclei() {
    command("Learn from strokes");
    find<QSpinBox>("Radius").setValue(4);
    stroke(82, 94, 86, 98);
    stroke(169, 157, 173, 163);
    pick("Class", "2 background");
    stroke(20, 60, 200, 66);
    stroke(60, 114, 130, 114);
    pick("Class", "3 border");
    find<QSpinBox>("Radius").setValue(1);
    stroke(95.5, 92, 95.5, 100);
    stroke(159.5, 156, 159.5, 164);
    stroke(82, 85, 87, 85);
    stroke(181.5, 157, 181.5, 163);
  }
};

TEST_F(Drawing, StainedNucleiAreCountedFromAFewStrokes) {
  start_on(stained_nuclei(5 * kPitch, 4 * kPitch), {}, "slide.png");
  teach_nuclei();
  EXPECT_EQ(result_at(277, 224), 1);
  EXPECT_EQ(result_at(256, 200), 2);
  EXPECT_EQ(result_at(288, 224), 3);
  photograph("draw-learn");
  const std::vector<std::string> taught = specs();
  for (int strokes = 0; strokes < 4; ++strokes) command("Undo");
  EXPECT_NE(result_at(288, 224), 3);
  for (int strokes = 0; strokes < 4; ++strokes) command("Redo");
  EXPECT_EQ(specs(), taught);

  command_with_file("Save model", folder / "nuclei");
  wait_for([&] { return fs::exists(folder / "nuclei.wlmodel"); });
  EXPECT_EQ(rows_of(result_of(stained_nuclei(5 * kPitch, 4 * kPitch), {"classify:with=m"},
                              {{"m", io::read_file(folder / "nuclei.wlmodel").value}})),
            rows_of(result()));
  push("Find objects");
  EXPECT_EQ(rows(), 40);
  photograph("draw-counted");

  // The strokes move with the session's folder, and teach for another file too.
  command_with_file("Save session", folder / "count");
  fs::create_directory(folder / "moved");
  for (const char* name : {"count.warplight", "slide.png"})
    fs::rename(folder / name, folder / "moved" / name);
  start({});
  command_with_file("Open", folder / "moved/count.warplight");
  EXPECT_EQ(rows(), 40);
  io::write_file(folder / "next.png", stained_nuclei(3 * kPitch, 2 * kPitch));
  command_with_file("Open", folder / "next.png");
  EXPECT_EQ(rows(), 12);
}

TEST_F(Drawing, TheNetworkLearnsTooAndTheEraserTakesStrokesBack) {
  start_on(stained_nuclei(4 * kPitch, 3 * kPitch), {}, "slide.png");
  teach_nuclei();
  pick("model", "mlp");
  EXPECT_EQ(result_at(213, 32), 1);
  photograph("draw-network");
  pick("model", "forest");
  command("Eraser");
  find<QSpinBox>("Radius").setValue(30);
  stroke(10, 60, 210, 60);
  stroke(40, 100, 200, 160);
  stroke(100, 114, 140, 114);
  EXPECT_THAT(specs(), ElementsAre(StartsWith("off learn"), StartsWith("off classify")));
}

TEST_F(Drawing, ObjectsAreCorrectedAndSeeded) {
  start_on(discs(), {"threshold", "label"});
  command("Correct objects");
  command("Split");
  stroke(70, 50, 70, 90);
  EXPECT_NE(result_at(58, 70), result_at(82, 70));
  command("Merge");
  stroke(30, 25, 70, 25);
  EXPECT_EQ(result_at(30, 25), result_at(70, 25));
  command("Delete");
  click(110, 25);
  EXPECT_EQ(result_at(110, 25), 0);
  command("Brush");
  stroke(82, 70, 120, 70);
  EXPECT_EQ(result_at(118, 70), result_at(82, 70));
  command("Eraser");
  click(58, 70);
  EXPECT_EQ(result_at(58, 70), 0);
  photograph("draw-correct");
  for (int marks = 0; marks < 5; ++marks) command("Undo");
  EXPECT_EQ(rows_of(result()), rows_of(result_of(discs(), {"threshold", "label"})));

  start_on(discs(), {"threshold"});
  command("Place seeds");
  EXPECT_EQ(result_at(110, 16), result_at(110, 34));
  click(110, 19);
  click(110, 31);
  EXPECT_NE(result_at(110, 16), result_at(110, 34));
  photograph("draw-seeds");
}

TEST_F(Drawing, RowsAndObjectsShowEachOther) {
  start_on(discs(), {"threshold", "label", "regions"});
  auto& grid = find<QTableView>("grid");
  const auto cell = [&](int row, int column) { return grid.model()->index(row, column); };
  click(70, 25);
  EXPECT_EQ(cell(grid.currentIndex().row(), 0).data().toInt(), 2);
  QHeaderView& header = *grid.horizontalHeader();
  for (int clicks = 0; clicks < 2; ++clicks) {
    QTest::mouseClick(header.viewport(), Qt::LeftButton, {},
                      {header.sectionViewportPosition(1) + 30, 8});
  }
  EXPECT_EQ(grid.model()->headerData(1, Qt::Horizontal), "area ↓");
  QTest::mouseClick(grid.viewport(), Qt::LeftButton, {}, grid.visualRect(cell(1, 0)).center());
  EXPECT_EQ(window->viewport().scene().highlight, (Region{97, 12, 27, 27}));
  photograph("objects-linked");
  pick("Colour", "area");
  EXPECT_NE(colour_at(30, 25), colour_at(58, 70));
  photograph("objects-coloured");

  window->workspace().edit("Filter", [](session::Document& document) {
    document.insert(parse_spec("filter:where=area > 500"));
  });
  settle();
  command("Keep the listed objects");
  EXPECT_EQ(result_at(70, 25), 0);
  EXPECT_GT(result_at(110, 25), 0);
}

TEST_F(Drawing, ShapesMeasureInRealUnitsAndLimitAStep) {
  Facts facts;
  facts.placement.spacing = PixelSpacing{.x = 0.5, .y = 0.5, .unit = "um"};
  start_on(discs().with_facts(facts), {"invert"}, "discs.tif");
  const auto shows = [&](const char* text) {
    const auto labels = [&] {
      QString all;
      for (const QLabel* label : find<QDockWidget>("Inspector").findChildren<QLabel*>())
        all += label->isVisible() ? label->text() + '\n' : "";
      return all;
    };
    EXPECT_TRUE(
        QTest::qWaitFor([&] { return labels().contains(QRegularExpression(text)); }, 20'000))
        << labels().toStdString();
  };
  command("Line");
  stroke(10, 10, 70, 90);
  shows("Length 50 µm");
  command("Region");
  pick("Shape", "Polygon");
  for (const auto& [x, y] : {std::pair{10, 10}, {90, 10}, {10, 70}}) click(x, y);
  shows(R"(Polygon\sArea 6[01][\d.]+ µm², perimeter (119|120))");
  photograph("shape-polygon");
  pick("Shape", "Ellipse");
  stroke(50, 5, 89, 44);
  shows(R"(Ellipse\sArea 31[\d.]+ µm², perimeter 62.8)");
  photograph("shape-ellipse");
  push("Limit the step to it");
  EXPECT_THAT(
      (std::array{result_at(70, 25), result_at(70, 8), result_at(30, 25), result_at(51, 6)}),
      ElementsAre(0, 255, 255, 0));
  command("Limit the step to an area");
  stroke(25, 25, 35, 25);
  EXPECT_EQ(result_at(30, 25), 0);
  photograph("draw-within");
}

TEST_F(Drawing, HandlesCropAndUnwarp) {
  start_on(discs());
  command("Region");
  stroke(20, 10, 119, 79);
  push("Crop to it");
  EXPECT_THAT(specs(), ElementsAre("crop:height=70,width=100,x=20,y=10"));
  command("Crop with handles");
  stroke(119.5, 79.5, 99.5, 69.5);
  stroke(60, 40, 70, 45);
  EXPECT_THAT(specs(), ElementsAre("crop:height=60,width=80,x=30,y=15"));
  pick("Aspect", "1:1");
  stroke(99.5, 45, 109.5, 45);
  EXPECT_THAT(specs(), ElementsAre("crop:height=70,width=70,x=40,y=10"));
  photograph("draw-crop");
  push("Done");
  EXPECT_EQ(window->viewport().scene().main.picture->shape().cols, 70);

  start_on(discs());
  command("Perspective with handles");
  stroke(14, 10, 30, 25);
  stroke(126, 10, 110, 25);
  photograph("draw-perspective");
  push("Done");
  EXPECT_EQ(result_at(1, 1), 255);
  EXPECT_EQ(result_at(result().shape().cols / 2, 1), 255);
  EXPECT_EQ(result_at(result().shape().cols / 4, 1), 0);
}

TEST_F(Drawing, KeysAloneDrawAndChooseTheTools) {
  start_on(discs(), {}, "discs.png");
  window->activateWindow();
  wait_for([&] { return window->viewport().hasFocus(); });
  press("Shift+L ] Space Space Left Space C Down Down Down Down Down Down Down Down Space Left");
  press("Space");
  const Marks marks = session::marks_of(*window->workspace().selected_step());
  ASSERT_EQ(marks.size(), 2U);
  EXPECT_THAT((std::array<double, 3>{1.0 * marks[0].value, 1.0 * marks[1].value, marks[0].radius}),
              ElementsAre(1, 2, 4));
  EXPECT_EQ(result_at(58, 70), 2);
  press("Ctrl+Z Ctrl+Z Ctrl+Z");
  EXPECT_THAT(specs(), IsEmpty());

  press("Esc Shift+R");
  pick("Aspect", "1:1");
  const double left = setting("x");
  press("Space Space Right Right Space");
  EXPECT_GT(setting("x"), left);
}

TEST_F(Drawing, AFolderOfPhotographsIsStraightenedGradedAndExported) {
  // A grey card in warm light, beside a horizon that falls by 1 in 10.
  fs::create_directory(folder / "roll");
  const Value coffee = session::read_sample("sample:coffee").value;
  for (const int shot : {1, 2, 3}) {
    io::write_file(folder / "roll" / fmt::format("{}.png", shot),
                   filled(Shape::image(DType::u8, 600, 400, 3), [&](int x, int y, int c) {
                     return y < 60 + x / 10.0 ? 190 - 25 * c
                                              : coffee.host().view().at(x, y - shot, c) / 2;
                   }));
  }
  start({});
  command_with_file("Open", folder / "roll/1.png");
  command("Straighten");
  stroke(50, 65, 550, 115);
  EXPECT_NEAR(std::abs(setting("degrees")), 5.71, 0.1);
  command("Pick a white");
  click(250, 10);
  EXPECT_NEAR(result_at(20, 10, 0), result_at(20, 10, 2), 1);
  const double grey = result_at(20, 10);
  add_step("curves");
  auto& curve = find<QWidget>("curve");
  drag(curve, curve.rect().center(), curve.rect().center() - QPoint(0, 25));
  settle();
  EXPECT_GT(result_at(20, 10), grey + 15);
  photograph("photo-curves");
  for (const char* step : {"shadows", "saturation"}) add_step(step);
  command("Crop with handles");
  pick("Aspect", "16:9");
  push("Done");
  window->workspace().edit("Fit", [](session::Document& document) {
    document.insert(parse_spec("resize:width=320,height=320,fit=inside"));
  });
  settle();
  photograph("photo-graded");

  command("Apply to a folder");
  find<QPushButton>("Start").click();
  wait_for([&] { return find<QLabel>("summary").text().startsWith("3 done and 0 failed"); });
  EXPECT_EQ(rows_of(io::read_file(folder / "roll/results/1.png").value), rows_of(result()));
  const Value last = io::read_file(folder / "roll/results/3.png").value;
  EXPECT_EQ(last.shape(), Shape::image(DType::u8, 320, 180, 3));
  const auto horizon_at = [sky = last.host().view()](int x) {
    int y = 0;
    while (y < sky.height && std::abs(sky.at(x, y, 2) - sky.at(x, 0, 2)) < 20) ++y;
    return y;
  };
  EXPECT_GT(horizon_at(10), 5);
  EXPECT_NEAR(horizon_at(10), horizon_at(310), 1);
}

TEST_F(Drawing, SolversOverlayOnTheConvergenceCurve) {
  start_on(result_of(Value(), {"poisson:size=40"}), {"cg"}, "plate.mtx");
  auto& view = dynamic_cast<desktop::ChartView&>(find<QWidget>("convergence"));
  const auto curves = [&] { return std::get<render::LineChart>(*view.chart()).curves.size(); };
  EXPECT_EQ(curves(), 1U);
  command("Compare solvers");
  EXPECT_EQ(curves(), 4U);
  photograph("solvers");
}

// It prints the figures that docs/performance.md gives.
TEST_F(Drawing, EachStrokeGivesANewLargePicture) {
  if (test_gpu() == nullptr) GTEST_SKIP() << "needs a GPU";
  for (const int channels : {1, 3}) {
    start_on(stained_nuclei(2048, 2048, channels), {}, "large.tif");
    command("Learn from strokes");
    find<QSpinBox>("Radius").setValue(5);
    stroke(100, 130, 1900, 130);
    pick("Class", "2 background");
    stroke(100, 288, 1900, 288);
    for (int row = 6; const char* model : {"forest", "mlp"}) {
      pick("model", model);
      std::vector<double> times;
      for (int strokes = 0; strokes < 9; ++strokes) {
        const desktop::FramePointer before = window->evaluator().frame();
        const double y = kPitch * row++ + 32;
        drag(window->viewport(), point_of(700, y), point_of(1100, y));
        QElapsedTimer timer;
        timer.start();
        while (!window->is_up_to_date()) QCoreApplication::processEvents();
        times.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
        EXPECT_NE(window->evaluator().frame(), before);
        EXPECT_FALSE(window->evaluator().frame()->failure);
      }
      std::ranges::sort(times);
      fmt::print("{} channels, {}: median {:.1f} ms, slowest {:.1f} ms\n", channels, model,
                 times[4], times[8]);
      photograph(fmt::format("draw-large-{}-{}", channels, model).c_str());
    }
  }
}

}  // namespace
}  // namespace warplight::testing
