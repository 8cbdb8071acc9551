// The instruments and the presenter, from the real window.

#include <QProcess>
#include <QTextDocumentFragment>
#include <QToolTip>

#include "app/desktop/measure/instruments.hpp"
#include "compute/core/value/noise.hpp"
#include "tests/app/desktop/window.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

using namespace desktop;

class Measuring : public Window {
 protected:
  void start_on_noise(const char* name = "noise.npy") {
    const int side = test_gpu() != nullptr ? 3000 : 400;
    start_on(noise_of(Shape::image(DType::u8, side, side, 3), 1), {"gaussian:sigma=3", "sobel"},
             name);
  }

  void measure(const QString& what) {
    command(what);
    wait_for([&] { return !window->instruments().is_measuring(); });
  }

  std::vector<std::string> column_of(const QString& table, int column) {
    const auto& rows = find<QTreeWidget>(table + " table");
    std::vector<std::string> cells(rows.topLevelItemCount());
    for (int row = 0; row < std::ssize(cells); ++row)
      cells[row] = rows.topLevelItem(row)->text(column).toStdString();
    return cells;
  }

  void export_to(const QString& what, const std::filesystem::path& path) {
    command_with_file(what, path);
    wait_for([&] { return window->banner().message().find("Measuring") == std::string::npos; });
  }
};

TEST_F(Measuring, TheTimelineAndTheRooflineFollowTheEdits) {
  start_on_noise();
  measure("Roofline");
  EXPECT_THAT(column_of("roofline", 5), ::testing::Each(HasSubstr("Bound by")));
  photograph("roofline");
  add_step("grayscale");
  add_step("spectrum");
  measure("Timeline");
  EXPECT_THAT(column_of("timeline", 0), Contains(HasSubstr("spectrum")));
  photograph("timeline");

  auto& view = dynamic_cast<ChartView&>(find<QWidget>("timeline chart"));
  QTest::keyClick(&view, Qt::Key_Up);
  EXPECT_EQ(std::get<render::Timeline>(*view.chart()).view_from, 0.25);
  command_with_file("Export plot", folder / "plot.png");
  EXPECT_EQ(QImage((folder / "plot.png").c_str()).size(), 2 * view.size());
}

TEST_F(Measuring, ASpanOfTheTimelineTellsOfItselfAndZoomsToFit) {
  ChartView view;
  view.resize(600, 120);
  view.set_chart(render::Timeline{.lanes = {"Stream 7"},
                                  .spans = {{0, 0, 1, {}, "first"},
                                            {0, 4, 2, {}, "blur<b>"},
                                            {0, 5, 1, {}, "within"},
                                            {0, 9, 1, {}, "last"}}});
  view.show();
  const auto& timeline = std::get<render::Timeline>(*view.chart());
  const QPoint on_blur(300, 70);
  QHelpEvent help(QEvent::ToolTip, on_blur, view.mapToGlobal(on_blur));
  QCoreApplication::sendEvent(&view, &help);
  EXPECT_EQ(
      QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText().simplified().toStdString(),
      "blur<b> 2.00 ms, from 4.00 ms Stream 7 is busy for 40% of the view");

  QTest::mouseDClick(&view, Qt::LeftButton, {}, on_blur);
  EXPECT_NEAR(timeline.view_from, 0.3, 1e-9);
  EXPECT_NEAR(timeline.view_to, 0.7, 1e-9);
  QTest::keyClick(&view, Qt::Key_Home);
  EXPECT_EQ(timeline.view_to - timeline.view_from, 1);
}

TEST_F(Measuring, VariantsAndSweepsAreSetAgainstAPinnedBaseline) {
  start_on_noise();
  window->workspace().select_step(window->workspace().document().steps[0].id);
  find<QAction>("Compare variants").trigger();
  const auto& progress = find<QProgressBar>("sweep progress");
  wait_for([&] { return !window->instruments().is_measuring(); });
  EXPECT_EQ(progress.maximum(), 6);
  EXPECT_FALSE(progress.isVisible());
  EXPECT_THAT(column_of("sweep", 0),
              ::testing::ElementsAre("cpu", "naive", "texture", "shared", "tuned", "tensor"));
  auto& table = find<QTreeWidget>("sweep table");
  table.setCurrentItem(table.topLevelItem(0));
  find<QPushButton>("Pin as baseline").click();
  EXPECT_EQ(column_of("sweep", 5)[0], "as fast");
  photograph("compare");

  find<QLineEdit>("swept values").setText("0.5, 3, 12, 40");
  measure("Sweep");
  EXPECT_EQ(window->instruments().sweep_panel().sweep().baseline->name, "cpu");
  EXPECT_THAT(column_of("sweep", 5).at(3), HasSubstr(test_gpu() != nullptr ? "faster" : "slower"));
  photograph("sweep");
  EXPECT_THAT(specs(), Contains("gaussian:sigma=3"));
}

TEST_F(Measuring, ExportsMeasureFirstOrSayWhyNot) {
  start({});
  export_to("Export CSV", folder / "nothing.csv");
  EXPECT_THAT(window->banner().message(), HasSubstr("Nothing was exported"));
  EXPECT_FALSE(std::filesystem::exists(folder / "nothing.csv"));

  start_on_noise("=<i>.npy");
  for (const auto& [what, name, part] :
       {std::tuple{"Export HTML report", "r.html", "=&#60;i&#62;.npy"},
        {"Export CSV", "t.csv", ",'=<i>.npy,"},
        {"Export JSON", "t.json", "\"bound\""},
        {"Export Chrome trace", "c.json", "traceEvents"}}) {
    export_to(what, folder / name);
    EXPECT_THAT(contents_of(folder / name), HasSubstr(part));
  }
  if (const QString place = qEnvironmentVariable("WARPLIGHT_SCREENSHOTS"); !place.isEmpty())
    QFile::copy((folder / "r.html").c_str(), place + "/report.html");
}

TEST_F(Measuring, TheDevicePageNamesTheGpuOrWhatIsMissing) {
  start({});
  command("Device");
  EXPECT_THAT(column_of("device", 1).at(0),
              HasSubstr(test_gpu() != nullptr ? test_gpu()->info().name : "None: "));
  photograph("device");
}

TEST_F(Measuring, TheDemoMenuStartsThePresenter) {
  start_on_noise();
  command("Present this session");
  auto& presenter = find<QProcess>("presenter");
  int status = -1;
  QObject::connect(&presenter, &QProcess::finished, [&](int code) { status = code; });
  wait_for([] {
    return QProcess::execute("xdotool",
                             {"search", "--onlyvisible", "--name", "Warplight presenter"}) == 0;
  });
  QProcess::execute("xdotool", {"mousemove", "300", "300", "sleep", "0.5", "key", "q"});
  wait_for([&] { return status >= 0; });
  EXPECT_EQ(status, 0);
  EXPECT_EQ(window->banner().message(), "");
}

}  // namespace
}  // namespace warplight::testing
