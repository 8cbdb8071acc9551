// A tour of every view, on each kind of screen and in both themes.

#include <QDialog>
#include <QDockWidget>
#include <QLineEdit>
#include <QMenuBar>
#include <QProcess>

#include "app/desktop/dialogs/palette.hpp"
#include "app/desktop/editor/code_docks.hpp"
#include "app/desktop/measure/instruments.hpp"
#include "app/desktop/widgets/theme.hpp"
#include "app/desktop/window/status_bar.hpp"
#include "compute/ops/operations.hpp"
#include "tests/app/desktop/audit.hpp"
#include "tests/app/desktop/window.hpp"
#include "tests/render/lettering.hpp"
#include "tests/support/pipelines.hpp"
#include "tests/support/stack.hpp"

namespace warplight::testing {
namespace {

using namespace desktop;

struct Display {
  const char* name;
  QSize pixels;
  double scale;

  /// What a title bar and the desktop's own panel leave for a window.
  QSize room() const { return pixels / scale - QSize(0, 64); }
  friend std::ostream& operator<<(std::ostream& out, const Display& display) {
    return out << display.name;
  }
};

constexpr const char* kLongName =
    "2024_plate07_wellB12_DAPI_40x_flatfield_corrected_and_registered_to_the_first_frame.tif";

/// A layout that changes asks its parent's to change in the next round.
void finish_layouts() {
  for (int round = 0; round < 4; ++round)
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
}

class Look : public Window, public ::testing::WithParamInterface<Display> {
 protected:
  void TearDown() override { apply_theme(render::kDarkPalette); }

  /// Qt reads its scale factor once, so another one takes another process.
  static void run_again_at(double scale) {
    const ::testing::TestInfo& test = *::testing::UnitTest::GetInstance()->current_test_info();
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    ASSERT_NE(environment.value("QT_SCALE_FACTOR"), QString::number(scale)) << "it has no effect";
    environment.insert("QT_SCALE_FACTOR", QString::number(scale));
    QProcess child;
    child.setProcessEnvironment(environment);
    child.setProcessChannelMode(QProcess::MergedChannels);
    child.start(QCoreApplication::applicationFilePath(),
                {QString("--gtest_filter=%1.%2").arg(test.test_suite_name(), test.name())});
    child.waitForFinished(-1);
    const QByteArray output = child.readAll();
    EXPECT_TRUE(output.contains("[  PASSED  ] 1 test")) << output.toStdString();
  }

  void open_window(bool is_light) {
    window.reset();
    window = std::make_unique<MainWindow>(session::open_device({}), session::Session{}, false);
    window->setGeometry({{0, 0}, GetParam().room()});
    window->reset_layout();
    if (is_light) find<QAction>("Light theme").trigger();
    focus_seen_.clear();
    window->show();
    settle();
  }

  void open(const std::string& path, const std::vector<std::string>& specs) {
    window->sessions().open_sample({path, "", specs});
    settle();
  }

  void measure(const QString& what) {
    command(what);
    wait_for([&] { return !window->instruments().is_measuring(); });
  }

  static std::string name_of(const std::string& view) {
    const bool is_light = &theme() == &render::kLightPalette;
    return fmt::format("{}-{}-{}", GetParam().name, is_light ? "light" : "dark", view);
  }

  /// Checks the main window or a dialog, and photographs it.
  void visit(const std::string& view, QWidget* dialog = nullptr) {
    const std::string name = name_of(view);
    SCOPED_TRACE(name);
    QWidget& shown = dialog != nullptr ? *dialog : *window;
    if (shown.windowType() != Qt::Popup && !shown.isActiveWindow()) {
      shown.activateWindow();
      wait_for([&] { return shown.isActiveWindow(); });
    }
    wait_for([&] { return !window->evaluator().is_active(); });
    QCoreApplication::processEvents();
    finish_layouts();
    if (dialog == nullptr && window->viewport().isVisible()) {
      EXPECT_FALSE(phrases_drawn().empty() && window->timings().scoreboard().is_visible);
      EXPECT_THAT(lettering_faults(), IsEmpty());
    }
    photograph(name.c_str(), dialog);
    finish_layouts();
    EXPECT_THAT(geometry_faults(shown, GetParam().room()), IsEmpty());
    EXPECT_THAT(text_faults(shown), IsEmpty());
    EXPECT_THAT(label_faults(shown), IsEmpty());
    EXPECT_THAT(keyboard_faults(shown), IsEmpty());
    EXPECT_THAT(focus_faults(shown, focus_seen_), IsEmpty());
  }

  void visit_dialog(const std::string& view, const QString& opener) {
    command(opener);
    auto& dialog = find<QDialog>();
    visit(view, &dialog);
    EXPECT_THAT(shortcut_faults(dialog), IsEmpty()) << view;
    dialog.reject();
  }

  void tour_empty_views() {
    visit("empty");
    for (const char* panel : {"Editor", "Source", "Timeline", "Compare"}) {
      measure(QString("Go to ") + panel);
      visit(std::string("empty-") + panel);
    }
    command("Reset layout");
  }

  void tour_images() {
    open("sample:cat", {"gaussian:sigma=2", "rotate:degrees=20,border=mirror"});
    visit("image");
    EXPECT_THAT(shortcut_faults(*window), IsEmpty());
    if (test_gpu() != nullptr) {
      command("Race");
      wait_for([&] { return window->timings().scoreboard().agreement.has_value(); });
      visit("race");
      command("GPU");
    }
    command("Go to Display");
    for (const auto& [arrangement, view] : {std::pair{"Wipe", "wipe"},
                                            {"Side by side", "side-by-side"},
                                            {"Difference", "difference"}}) {
      command(arrangement);
      visit(view);
    }
    command("Single");
    command("Line");
    visit("tool");
    const QPoint middle = window->viewport().rect().center();
    drag(window->viewport(), middle + QPoint(-90, 60), middle + QPoint(90, 20));
    command("Texels");
    QTest::mouseClick(&window->viewport(), Qt::LeftButton, {}, middle - QPoint(60, 30));
    QTest::keyClick(&window->viewport(), Qt::Key_Space);
    visit("marks");
    window->viewport().clear_marks();
    command("Pan");
    command("Reset layout");
    const auto height_of = [&](const char* dock) { return find<QDockWidget>(dock).height(); };
    EXPECT_GT(height_of("Inspector"), height_of("Parameters") / 2);
    EXPECT_GT(window->viewport().height(), window->height() * 11 / 20);
  }

  void tour_instruments() {
    open("sample:camera", {"gaussian:sigma=2", "sobel"});
    command("Show source");
    visit("source");
    for (const auto& [what, view] : {std::pair{"Timeline", "timeline"},
                                     {"Roofline", "roofline"},
                                     {"Compare variants", "compare"},
                                     {"Device", "device"}}) {
      measure(what);
      visit(view);
    }
    command("Go to Compare");
    window->workspace().select_step(window->workspace().document().steps[0].id);
    find<QLineEdit>("swept values").setText("1, 2, 4");
    measure("Sweep");
    visit("sweep");
    command("New kernel");
    visit("editor");
    find<QPlainTextEdit>("code").insertPlainText("float oops = missing;\n");
    settle();
    visit("editor-mistake");
    window->sessions().open_session(folder.write(
        "theirs.warplight",
        R"({"warplight": 1, "inputs": [{"path": "sample:cat"}], "steps": [{"op": "expr", "parameters": {"code": "a * 2"}}]})"));
    settle();
    visit("editor-trust");
  }

  void tour_matrices_and_tables() {
    open("sample:ripples", {"transpose"});
    command("Reset layout");
    command("Grid of cells");
    visit("dense");
    command("Grid of cells");
    open("sample:cat", {"gaussian:sigma=4,as=soft", "subtract:in=@input,with=@soft",
                        "multiply:value=3", "add:with=@soft", "unsharp"});
    visit("branches");
    open("sample:mesh", {"reorder"});
    visit("sparse");
    open("sample:mesh", {"cg"});
    visit("solver");
    if (test_gpu() != nullptr) {
      command("Race");
      wait_for([&] { return window->timings().scoreboard().solver.has_value(); });
      visit("solver-race");
      command("GPU");
    }
    open("sample:spirals", {"boost:target=arm,trees=4"});
    visit("table");
    open("sample:spirals", {"boost:target=arm,trees=4,take=importance"});
    visit("bars");
    open("sample:spirals", {"filter:where=east>9"});
    visit("no-rows");
    open("sample:network", {"communities"});
    visit("graph");
  }

  void tour_messages() {
    open(folder.write(kLongName, tiff_stack({"ad", "cb", "bb"})),
         {std::string("matmul:with=") + kLongName});
    visit("failure");
    window->banner().complain_of_all(std::vector<std::string>(40, kLongName));
    visit("long-message");
    window->banner().offer("Warplight did not close properly last time. Your work was saved.",
                           "Recover", [] {});
    find<StatusBar>().show_progress(std::string("Opening ") + kLongName, 0.4);
    visit("progress");
  }

  void tour_dialogs() {
    open("sample:cat", {"gaussian", "sobel"});
    command("Add a step");
    visit("palette", &find<Palette>());
    find<Palette>().close();
    visit_dialog("batch", "Apply to a folder");
    visit_dialog("grid-editor", "New matrix");
    visit_dialog("talk", "Put a talk together");
    visit_dialog("keys", "Keys and mouse");
    visit_dialog("about", "About");
    for (const QAction* menu : window->menuBar()->actions()) {
      EXPECT_LE(menu->menu()->sizeHint().height(), window->height()) << menu->text().toStdString();
      photograph(name_of("menu-" + menu->text().remove('&').toStdString()).c_str(), menu->menu());
    }
    // This one is Qt's, or the desktop's.
    command("Open");
    photograph(name_of("open").c_str(), &find<QDialog>());
    find<QDialog>().reject();
  }

 private:
  std::set<std::string> focus_seen_;
};

TEST_F(Window, TheSettingsOfEveryOperationFitTheirPanel) {
  start({});
  auto& panel = find<QDockWidget>("Parameters");
  for (const std::string& name : ops::catalog().names()) {
    SCOPED_TRACE(name);
    window->workspace().edit("Try", [&](session::Document& document) {
      document.steps.clear();
      document.insert({.operation = name, .enabled = false});
    });
    QCoreApplication::sendPostedEvents();
    finish_layouts();
    ASSERT_TRUE(find<QWidget>("variant").isVisible());
    EXPECT_THAT(geometry_faults(panel, {300, window->height()}), IsEmpty());
    EXPECT_THAT(text_faults(panel), IsEmpty());
    EXPECT_THAT(label_faults(panel), IsEmpty());
  }
}

TEST_P(Look, NothingIsCutOffUnlabelledOrOutOfReach) {
  if (qApp->devicePixelRatio() != GetParam().scale) return run_again_at(GetParam().scale);
  for (const bool is_light : {false, true}) {
    open_window(is_light);
    tour_empty_views();
    tour_images();
    tour_instruments();
    tour_matrices_and_tables();
    tour_messages();
    tour_dialogs();
  }
}

INSTANTIATE_TEST_SUITE_P(Tour, Look,
                         ::testing::Values(Display{"1366x768", {1366, 768}, 1},
                                           Display{"1920x1080", {1920, 1080}, 1},
                                           Display{"scaled", {1920, 1080}, 1.5}),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace warplight::testing
