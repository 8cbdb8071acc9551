// Work with no mouse. Keys go to the window, and from there to whatever has the focus.

#include <QApplication>
#include <QDockWidget>
#include <QTableView>

#include "app/desktop/panels/statistics_table.hpp"
#include "tests/app/desktop/window.hpp"

namespace warplight::testing {
namespace {

using namespace desktop;

class Keyboard : public Window {
 protected:
  void start_on_ramp(const std::vector<std::string>& steps) {
    start_on(filled(Shape::image(DType::u8, 21, 201, 1), [](int x, int, int) { return 10 * x; }),
             steps, "ramp.png");
    window->activateWindow();
    wait_for([&] { return window->viewport().hasFocus(); });
  }

  /// The name of the control in focus, after each of so many presses of a key.
  std::vector<std::string> stops_of(const QString& key, int presses) {
    std::vector<std::string> names(presses);
    for (std::string& name : names) {
      press(key);
      const QWidget& control = *window->focusWidget();
      name = (control.accessibleName().isEmpty() ? control.objectName() : control.accessibleName())
                 .toStdString();
    }
    return names;
  }

  const render::Scene& scene() { return window->viewport().scene(); }
};

TEST_F(Keyboard, GoesThroughPanelsAndControlsInTheOrderOfTheLayout) {
  start_on_ramp({"gaussian"});
  EXPECT_THAT(stops_of("F6", 7), ElementsAre("Parameters", "Inspector", "Timings", "Shown",
                                             "Open files", "Pipeline", "Picture"));
  EXPECT_THAT(stops_of("Tab", 5), ElementsAre("Parameters", "sigma", "sigma", "border", "in"));
  EXPECT_THAT(stops_of("Shift+F6", 2), ElementsAre("Picture", "Pipeline"));

  window->findChild<QDockWidget*>("Display")->hide();
  command("Go to Display");
  EXPECT_THAT(stops_of("Tab", 1), ElementsAre("low"));
  window->findChild<QDockWidget*>("Display")->hide();
  EXPECT_TRUE(window->viewport().hasFocus());
  EXPECT_THAT(stops_of("Ctrl+Shift+T", 1), ElementsAre("timeline chart"));
}

TEST_F(Keyboard, ResizesMovesAndFloatsPanels) {
  start_on_ramp({"gaussian"});
  press("Alt+Shift+Up");
  EXPECT_THAT(window->banner().message(), HasSubstr("Go to a panel first"));
  press("Esc");

  command("Go to Pipeline");
  auto& dock = find<QDockWidget>("Pipeline");
  const QSize first = dock.size();
  press("Alt+Shift+Right Alt+Shift+Right Alt+Shift+Left Alt+Shift+Down");
  EXPECT_EQ(dock.size(), first + QSize(40, -40));
  press("Alt+Shift+Up");
  EXPECT_EQ(dock.height(), first.height());

  for (const char* name : {"Timings", "Inspector"}) {
    command(QString("Go to ") + name);
    const int height = find<QDockWidget>(name).height();
    press("Alt+Shift+Up");
    EXPECT_EQ(find<QDockWidget>(name).height(), height + 40) << name;
  }

  command("Go to Pipeline");
  press("Alt+V H");
  photograph("arrange-panel", QApplication::activePopupWidget());
  press("R");
  EXPECT_EQ(window->dockWidgetArea(&dock), Qt::RightDockWidgetArea);
  photograph("panel-moved");
  const int docked_x = dock.mapToGlobal(QPoint()).x();
  for (const bool floats : {true, false}) {
    press("Ctrl+Shift+P");
    EXPECT_EQ(dock.isFloating(), floats);
    EXPECT_EQ(dock.mapToGlobal(QPoint()).x(), floats ? docked_x - 40 : docked_x);
    wait_for([&] { return dock.isAncestorOf(QApplication::focusWidget()); });
  }
}

TEST_F(Keyboard, ReordersAndChangesSteps) {
  start_on_ramp({"invert", "box:radius=1"});
  command("Go to Pipeline");
  press("End Ctrl+Up F6 F6 Tab Right");
  EXPECT_THAT(specs(), ElementsAre("box:radius=2", "invert"));
}

TEST_F(Keyboard, PansZoomsAndWipes) {
  start_on_ramp({"invert"});
  const render::Camera fitted = scene().camera;
  press("= Down Ctrl+2 Shift+Right");
  EXPECT_EQ(scene().camera.zoom, 2 * fitted.zoom);
  EXPECT_GT(scene().camera.centre.y, fitted.centre.y);
  EXPECT_DOUBLE_EQ(scene().wipe, 0.54);
}

TEST_F(Keyboard, ReadsValuesAndMarksARegionALineAndAPixel) {
  start_on_ramp({});
  window->viewport().set_camera(render::Camera{{10.5, 100.5}, 20});
  press("Space Right");
  EXPECT_THAT(find<QLabel>("reading").text().toStdString(), HasSubstr("x 11, y 100:  110"));

  press("R Space Right Right Down Space Left");
  const auto& statistics = dynamic_cast<StatisticsTable&>(find<QWidget>("statistics"));
  wait_for([&] { return statistics.rows()[1].mid(1, 2) == QStringList{"110", "130"}; });
  EXPECT_EQ(scene().region->height, 2);
  press("L Space Up Up Space");
  EXPECT_EQ(scene().line, std::pair(render::Point{12.5, 101.5}, render::Point{12.5, 99.5}));
  press("T Space");
  EXPECT_EQ(scene().probe, (render::Point{12, 99}));

  press("Esc");
  EXPECT_FALSE(scene().key_pointer);
  EXPECT_TRUE(scene().region);
  press("Esc");
  EXPECT_FALSE(scene().region);
}

TEST_F(Keyboard, TurnsTheGridsPages) {
  start_on_ramp({});
  press("G Tab Down PgDown");
  EXPECT_GT(find<QTableView>("grid").currentIndex().row(), 3);
  EXPECT_EQ(window->banner().message(), "") << "it did not look for the folder's next file";
}

}  // namespace
}  // namespace warplight::testing
