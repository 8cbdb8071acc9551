#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDockWidget>
#include <QLineEdit>

#include "app/desktop/panels/stack_bar.hpp"
#include "compute/core/facts/look.hpp"
#include "compute/core/memory/host_memory.hpp"
#include "tests/app/desktop/audit.hpp"
#include "tests/app/desktop/window.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

using namespace desktop;
using ::testing::IsEmpty;

/// 40×30×10 at 3 times. Each voxel tells its plane and its time.
Value counting_stack() {
  const Value stack =
      filled(Shape::image(DType::u8, 40, 30, 1).stacked(3, 10),
             [](int, int row, int) { return row / 300 * 80 + row / 30 % 10 * 5 + 10; });
  return stack.with_facts(
      {.placement = {.spacing = PixelSpacing{0.5, 0.5, 1, "um"}, .time_step_s = 2}});
}

double grey_of(const QColor& colour) { return colour.red(); }

TEST_F(Window, SlidersGoThroughPlanesAndTimesWithoutRunningTheStepsAgain) {
  start_on(counting_stack(), {"invert"}, "a.tif");
  const std::uint64_t result_id = window->evaluator().frame()->result.id();
  EXPECT_EQ(grey_of(colour_at(8, 15)), 255 - 35);
  find<QSlider>("Z").setValue(9);
  find<QSlider>("T").setValue(2);
  settle();
  EXPECT_EQ(grey_of(colour_at(8, 15)), 255 - 215);
  QTest::keyClick(&window->viewport(), Qt::Key_Comma);
  settle();
  EXPECT_EQ(grey_of(colour_at(8, 15)), 255 - 210);
  EXPECT_EQ(window->evaluator().frame()->result.id(), result_id);
  photograph("stack_series");

  find<QToolButton>("Play T").click();
  wait_for([&] { return window->evaluator().frame()->order.stack.time == 1; });
  window->back_out();
  EXPECT_FALSE(find<QToolButton>("Play T").isChecked());
}

TEST_F(Window, ThreePlanesAreLinkedAndTrueToScale) {
  start_on(counting_stack(), {}, "a.tif");
  find<QToolButton>("Three planes").click();
  settle();
  EXPECT_EQ(size_text(window->viewport().scene().main.picture->shape()), "61×51");
  EXPECT_EQ(grey_of(colour_at(41 + 15, 22)), 10 + 5 * 7);
  QTest::mouseClick(&window->viewport(), Qt::LeftButton, {}, point_of(6, 31 + 5));
  settle();
  const StackView view = window->view().stack;
  EXPECT_EQ(std::pair(view.column, view.plane), std::pair(6, 2));
  EXPECT_EQ(find<QSlider>("Z").value(), 2);
  EXPECT_EQ(grey_of(colour_at(12, 8)), 10 + 5 * 2);
}

TEST_F(Window, EachChannelHasItsOwnColourAndContrast) {
  const Look look{.channel_colours = {{255, 0, 0}, {0, 255, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 255}},
                  .channel_ranges = std::vector<Look::Range>(5, {0, 1000})};
  const Value stack = filled(Shape::image(DType::u16, 400, 300, 5).stacked(1, 2),
                             [](int, int, int c) { return 200 * (c + 1); });
  start_on(stack.with_facts({.look = std::make_shared<Look>(look)}), {}, "a.tif");
  EXPECT_EQ(colour_at(200, 150), QColor(51, 102, 255));
  window->findChild<QDockWidget*>("Display")->raise();
  QCoreApplication::processEvents();
  find<QCheckBox>("channel 4 shown").click();
  Q_EMIT find<NumberField>("channel 0 high").changed("250");
  EXPECT_EQ(colour_at(200, 150), QColor(204, 102, 0));

  const ViewState view = window->view();
  EXPECT_EQ(view_from(window->snapshot().view, window->workspace().document()), view);
}

TEST_F(Window, TheVolumeTurnsUnderTheMouseAndItsKernelIsTimed) {
  start({.sources = {{"sample:embryo"}}});
  window->findChild<QDockWidget*>("Display")->raise();
  settle();
  photograph("stack_channels");
  find<QToolButton>("3-D").click();
  settle();
  const QImage before = window->viewport().pixels();
  drag(window->viewport(), {100, 100}, {150, 100});
  settle();
  EXPECT_EQ(window->view().stack.rays.at("yaw"), "10");
  EXPECT_NE(window->viewport().pixels(), before);
  const Frame& frame = *window->evaluator().frame();
  EXPECT_EQ(frame.main.picture->shape().cols, window->viewport().scene().width);
  EXPECT_EQ(frame.view_steps.at(0).variant, test_gpu() != nullptr ? "texture" : "cpu");
  EXPECT_EQ(window->viewport().status().route,
            test_gpu() != nullptr ? render::Route::interop : render::Route::cpu);
  EXPECT_GT(window->timings().model().total_ms(
                [](const auto& row) { return row.group == TimingsModel::Group::view; }),
            0);
  pick("mode", "blend");
  settle();
  EXPECT_THAT(geometry_faults(*window, window->size()), IsEmpty());
  EXPECT_THAT(label_faults(*window), IsEmpty());
  EXPECT_EQ(view_from(window->snapshot().view, window->workspace().document()).stack,
            window->view().stack);
  photograph("stack_3d");
}

TEST_F(Window, WithoutAGpuAMovingVolumeIsCoarseUntilItRests) {
  if (test_gpu() != nullptr) GTEST_SKIP() << "a GPU needs no coarse pictures";
  const auto moving = [](const Value& volume, int side) {
    Frame frame{.order = {.stack = {StackView::Form::rendering},
                          .width = side,
                          .height = side,
                          .is_changing = true}};
    return StackPictures().rendering(volume, frame, {})->shape().cols;
  };
  EXPECT_EQ(moving(counting_stack(), 100), 100);
  EXPECT_LT(moving(session::read_source({"sample:embryo"}).value, 4000), 2000);
}

TEST_F(Window, AFileLargerThanMemoryIsReadOnlyWhereItIsLookedAt) {
  io::write_file(folder / "a.npy",
                 filled(Shape::image(DType::u8, 256, 256, 1).stacked(1, 600),
                        [](int x, int row, int) { return row / 256 % 200 + x % 2; }));
  const std::size_t budget = host_memory_budget();
  set_host_memory_budget(100'000'000);
  start({.sources = {{folder / "a.npy"}}, .steps = steps_of({"dilate:radius=2"})});
  EXPECT_EQ(grey_of(colour_at(128, 128)), 103);
  find<QToolButton>("3-D").click();
  settle();
  const FramePointer frame = window->evaluator().frame();
  set_host_memory_budget(budget);
  EXPECT_TRUE(frame->main.picture->is_rendering) << frame->view_problem;
  EXPECT_NE(frame->input.value.source(), nullptr);
  EXPECT_NE(frame->result.source(), nullptr);
}

TEST_F(Window, AStepCanTakeThePlanesOfAVolumeAlone) {
  start_on(counting_stack(), {"dilate:radius=2"}, "a.tif");
  EXPECT_EQ(grey_of(colour_at(8, 15)), 40);
  QCoreApplication::processEvents();  // The form of the overload for volumes appears.
  find<QCheckBox>("planes").click();
  settle();
  QCoreApplication::processEvents();
  EXPECT_EQ(grey_of(colour_at(8, 15)), 35);
  EXPECT_TRUE(find<QCheckBox>("planes").isChecked());
}

TEST_F(Window, AFormSaysHowAFileIsRead) {
  start_on(
      filled(Shape::image(DType::u8, 40, 30, 1).stacked(1, 6), [](int x, int, int) { return x; }));
  command("Axes, spacing and pages");
  find<QLineEdit>("axes").setText("TYX");
  find<QLineEdit>("spacing").setText("2");
  Q_EMIT find<QDialogButtonBox>().accepted();
  photograph("stack_reading", &find<QDialog>());
  find<QLineEdit>("spacing").setText("2,3");
  Q_EMIT find<QDialogButtonBox>().accepted();
  settle();
  EXPECT_EQ(result().shape().axes(), "TYX");
  EXPECT_EQ(result().facts().placement.spacing->x, 3);
}

}  // namespace
}  // namespace warplight::testing
