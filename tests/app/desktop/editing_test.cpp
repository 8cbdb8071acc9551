#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QDockWidget>
#include <QListWidget>

#include "app/desktop/dialogs/grid_editor.hpp"
#include "app/desktop/dialogs/palette.hpp"
#include "app/desktop/panels/pipeline_panel.hpp"
#include "app/desktop/widgets/number_field.hpp"
#include "compute/core/value/noise.hpp"
#include "compute/ops/operations.hpp"
#include "tests/app/desktop/window.hpp"
#include "tests/support/pipelines.hpp"
#include "tests/support/stack.hpp"

namespace warplight::testing {
namespace {

using namespace desktop;

Value flat_image(double level) {
  return filled(Shape::image(DType::u8, 8, 6, 1), [=](int, int, int) { return level; });
}

TEST_F(Window, AddsReordersSwitchesOffAndRemovesSteps) {
  start_on(flat_image(10), {}, "a.png");
  auto& list = find<QTreeView>("pipeline");
  const QAbstractItemModelTester tester(list.model(),
                                        QAbstractItemModelTester::FailureReportingMode::Fatal);
  add_step("invert");
  add_step("blur gauss");
  add_step("sobel");
  command("Move step up");
  EXPECT_THAT(specs(), ElementsAre("invert", "sobel", "gaussian"));

  const std::unique_ptr<QMimeData> dragged(list.model()->mimeData({list.model()->index(0, 0)}));
  list.model()->dropMimeData(dragged.get(), Qt::MoveAction, 3, 0, {});
  list.model()->setData(list.model()->index(0, 0), Qt::Unchecked, Qt::CheckStateRole);
  settle();
  EXPECT_THAT(specs(), ElementsAre("off sobel", "gaussian", "invert"));
  EXPECT_EQ(rows_of(result())[0][0], 245);

  command("Remove step");
  EXPECT_THAT(specs(), ElementsAre("gaussian", "invert"));
  for (int i = 0; i < 7; ++i) command("Undo");
  EXPECT_THAT(specs(), ElementsAre());
  command("Redo");
  EXPECT_THAT(specs(), ElementsAre("invert"));
}

TEST_F(Window, TheResultFollowsASliderAndADragIsOneEdit) {
  start_on(noise_of(Shape::image(DType::u8, 64, 48, 3), 1), {"gaussian"});
  const Rows before = rows_of(result());
  auto& slider = *find<NumberField>("sigma").findChild<QSlider*>();
  slider.setSliderDown(true);
  for (const int position : {250, 300, 350}) {
    const Rows last = rows_of(result());
    slider.setValue(position);
    settle();
    EXPECT_NE(rows_of(result()), last);
  }
  slider.setSliderDown(false);
  command("Undo");
  EXPECT_THAT(specs(), ElementsAre("gaussian"));
  EXPECT_EQ(rows_of(result()), before);

  type_number("sigma", "1000");
  EXPECT_THAT(window->banner().message(), HasSubstr("sigma must be a number from 0.1 to 64"));
  type_number("sigma", "2,5");
  EXPECT_THAT(specs(), ElementsAre("gaussian:sigma=2.5"));
}

TEST_F(Window, EveryOperationGetsWidgetsAndIsFoundByName) {
  start_on(noise_of(Shape::image(DType::u8, 24, 24, 1), 1), {}, "a.png");
  for (const std::string& name : ops::catalog().names()) {
    SCOPED_TRACE(name);
    EXPECT_EQ(session::search(name).front().name, name);
    window->workspace().add_step(name);
    for (const Parameter& parameter : ops::catalog().overloads(name).front()->parameters) {
      if (parameter.type == Parameter::Type::text && session::holds_code({.operation = name}))
        continue;                                // These are in the editor.
      if (parameter.name == "planes") continue;  // It comes with a volume.
      EXPECT_NE(window->findChild<QWidget*>("form")->findChild<QWidget*>(parameter.name.c_str()),
                nullptr)
          << parameter.name;
    }
    window->workspace().undo();
  }
}

TEST_F(Window, ASecondInputIsPickedFromEarlierSteps) {
  start_on(matrix_of({{1, 2, 3}, {4, 5, 6}}), {"transpose"});
  add_step("matmul");
  EXPECT_EQ(result().shape().rows, 3);
  pick("with", "1. Transpose");
  EXPECT_THAT(specs(), ElementsAre("transpose:as=transpose", "matmul:with=@transpose"));
  EXPECT_THAT(window->banner().message(), HasSubstr("cannot multiply 3×2 by 3×2"));
  photograph("failure");
  pick("in", "The input");
  EXPECT_EQ(rows_of(result()), (Rows{{14, 32}, {32, 77}}));
  EXPECT_EQ(window->banner().message(), "");
}

TEST_F(Window, AKernelIsTypedIntoAGrid) {
  start_on(matrix_of({{1, 0, 0}}), {"convolve:kernel=1,normalize=false,border=zero"});
  find<QPushButton>("kernel").click();
  auto& editor = find<GridEditor>();
  editor.findChild<QSpinBox*>("Columns")->setValue(3);
  auto& cells = *editor.findChild<QTableWidget*>();
  cells.setItem(0, 1, new QTableWidgetItem("1/2"));
  cells.setItem(0, 2, new QTableWidgetItem("3"));
  photograph("grid-editor", &editor);
  editor.accept();
  settle();
  EXPECT_EQ(rows_of(result()), (Rows{{0.5, 3, 0}}));
  command("Undo");
  EXPECT_EQ(rows_of(result()), (Rows{{1, 0, 0}}));
}

TEST_F(Window, ABadFileChangesNothing) {
  start_on(flat_image(10), {"invert"}, "a.png");
  const session::Document before = window->workspace().document();
  for (const char* name : {"<b>torn.png", "torn.warplight"}) {
    command_with_file("Open", folder.write(name, contents_of(folder / "a.png").substr(0, 50)));
    EXPECT_THAT(window->banner().message(), HasSubstr(name));
    EXPECT_EQ(window->workspace().document(), before);
    EXPECT_EQ(colour_at(4.3, 4.3).red(), 245);  // Beside the number in the cell.
  }
}

TEST_F(Window, OpensDroppedFilesAndStepsThroughTheirFolder) {
  start_on(flat_image(1), {"invert"}, "1.png");
  io::write_file(folder / "2.png", flat_image(2));
  folder.write("3.png", "torn");
  io::write_file(folder / "10.png", flat_image(10));

  QMimeData files;
  files.setUrls({QUrl::fromLocalFile((folder / "2.png").c_str())});
  QDragEnterEvent enter({400, 300}, Qt::CopyAction, &files, Qt::LeftButton, {});
  QDropEvent drop({400, 300}, Qt::CopyAction, &files, Qt::LeftButton, {});
  QCoreApplication::sendEvent(window.get(), &enter);
  QCoreApplication::sendEvent(window.get(), &drop);
  settle();
  EXPECT_EQ(find<QListWidget>("files").count(), 2);
  EXPECT_EQ(rows_of(result())[0][0], 253);

  command("Next file in folder");
  EXPECT_THAT(window->banner().message(), HasSubstr("3.png"));
  command("Next file in folder");
  EXPECT_EQ(rows_of(result())[0][0], 245);
  EXPECT_THAT(SessionKeeper::recent(), ElementsAre(QString((folder / "2.png").c_str())));
}

TEST_F(Window, ReloadsAFileThatChangesOnDisk) {
  start_on(flat_image(1), {"invert"}, "a.png");
  for (const int level : {100, 200}) {
    io::write_file(folder / "a.png", flat_image(level));
    wait_for([&] { return window->is_up_to_date() && rows_of(result())[0][0] == 255 - level; });
  }
  EXPECT_EQ(colour_at(3.7, 3.7).red(), 55) << "beside the number in the cell";
}

TEST_F(Window, TurnsPagesAndProjectsAStack) {
  start({.sources = {{folder.write("s.tif", tiff_stack({"ad", "cb", "bb"}))}}});
  EXPECT_EQ(result().shape().axes(), "TYX");
  pick("projection", "One page");
  find<QSlider>("page").setValue(2);
  settle();
  EXPECT_EQ(rows_of(result()), (Rows{{'c', 'b'}}));
  photograph("stack");
  pick("projection", "Maximum projection");
  EXPECT_EQ(rows_of(result()), (Rows{{'c', 'd'}}));
}

TEST_F(Window, CopiesAndPastesImagesAndNumbers) {
  start_on(flat_image(10), {"invert"}, "a.png");
  command("Copy result");
  command("Paste");
  settle();
  EXPECT_EQ(rows_of(result())[0][0], 10);
  EXPECT_EQ(window->workspace().document().sources.size(), 2);

  command("Remove step");
  QGuiApplication::clipboard()->setText("1\t2\n3\t4\n");
  command("Paste");
  settle();
  EXPECT_EQ(rows_of(result()), (Rows{{1, 2}, {3, 4}}));
}

TEST_F(Window, RemembersItsLayoutAndItsLastSession) {
  start_on(flat_image(1), {}, "a.png");
  add_step("sobel");
  find<QDockWidget>("Timings").hide();
  window->close();
  start({});
  EXPECT_TRUE(window->findChild<QDockWidget*>("Timings")->isHidden());
  EXPECT_EQ(window->banner().message(), "");
  photograph("empty");
  window->sessions().open_session(Autosave::last_session(), SessionKeeper::Origin::autosave);
  EXPECT_THAT(specs(), ElementsAre("sobel"));
}

}  // namespace
}  // namespace warplight::testing
