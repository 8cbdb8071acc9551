#include <QDockWidget>
#include <QPushButton>

#include "app/desktop/dialogs/talk_editor.hpp"
#include "app/desktop/panels/pipeline_panel.hpp"
#include "app/session/samples.hpp"
#include "compute/core/value/noise.hpp"
#include "tests/app/desktop/window.hpp"

namespace warplight::testing {
namespace {

TEST_F(Window, APurposeFindsARecipeWhoseStepsGetThumbnails) {
  start({.sources = {{"sample:nuclei"}}});
  add_step("nuclei");
  EXPECT_THAT(specs(), ElementsAre("gaussian:sigma=2", "threshold:method=otsu", "label:min_area=10",
                                   "regions"));
  const desktop::PipelineModel& model = window->pipeline_panel().model();
  wait_for([&] { return !model.thumbnail_of(2).isNull(); });
  EXPECT_TRUE(model.thumbnail_of(1).allGray());
  EXPECT_FALSE(model.thumbnail_of(2).allGray());
  window->resize(1366, 700);
  settle();
  photograph("recipe");

  window->workspace().select_step(window->workspace().document().steps[1].id);
  settle();
  EXPECT_FALSE(window->findChild<QWidget*>("form")->findChild<QWidget*>("value")->isEnabled());
  photograph("idle-slider");
  pick("method", "fixed");
  EXPECT_TRUE(find<QWidget>("value").isEnabled());
  command("Undo");
  command("Undo");
  EXPECT_THAT(specs(), IsEmpty());
}

TEST_F(Window, ARecipeCountsTheNucleiOfAStackWithSeveralStains) {
  start({.sources = {{"sample:embryo"}}});
  add_step("count cells that touch");
  EXPECT_EQ(specs().front(), "pick:c=0");
  EXPECT_EQ(result().shape().rows, 90);
  EXPECT_THAT(window->banner().message(), HasSubstr("channel 0, nuclei"));
  photograph("recipe-stain");
}

TEST_F(Window, TheSampleAndItsStepsMakeWayForAFile) {
  start(session::document_of(session::samples().front()));
  io::write_file(folder / "a.png", noise_of(Shape::image(DType::u8, 64, 64, 3), 1));
  window->opener().open({folder / "a.png"});
  settle();
  EXPECT_THAT(specs(), IsEmpty());
  EXPECT_EQ(window->workspace().document().sources.size(), 1);
}

TEST_F(Window, SteppingThroughPicturesSkipsNotesAndLeavesNoOldError) {
  start_on(noise_of(Shape::image(DType::u8, 64, 64, 3), 1), {}, "a.png");
  folder.write("b.txt", "Bring the long lens.");
  folder.write("c.png", "cut off");
  std::filesystem::copy(folder / "a.png", folder / "d.png");
  command("Next file in folder");
  EXPECT_THAT(window->banner().message(), HasSubstr("c.png"));
  command("Next file in folder");
  EXPECT_EQ(window->workspace().document().current_source()->path, folder / "d.png");
  EXPECT_EQ(window->banner().message(), "");
}

TEST_F(Window, TheTimesAndTheLegendLieBesideThePicture) {
  start_on(filled(Shape::image(DType::f32, 64, 64, 1), [](int, int, int) { return 0.5; }),
           {"invert"}, "flat.tif");
  window->viewport().zoom_by(16);
  const QImage pixels = window->viewport().pixels();
  const render::Box stage = window->viewport().scene().stage();
  ASSERT_GT(stage.y, 0);
  for (const QPoint corner : {QPoint(stage.width - 20, stage.y + 6),
                              QPoint(stage.width - 20, stage.y + stage.height - 6)})
    EXPECT_EQ(pixels.pixel(corner), pixels.pixel(8, stage.y + stage.height / 2));
}

TEST_F(Window, TimingsShrinkAgainAfterTheEditor) {
  start_on(noise_of(Shape::image(DType::u8, 64, 64, 1), 1), {"gaussian"}, "a.png");
  command("New formula");
  EXPECT_GT(find<QDockWidget>("Editor").height(), window->height() * 2 / 5);
  command("Undo");
  wait_for([&] { return find<QDockWidget>("Timings").height() < window->height() / 4; });
}

class Previews : public Window {
 protected:
  /// What the next edit shows first.
  render::Preview after(const QString& strength) {
    std::optional<render::Preview> first;
    const QObject listener;
    QObject::connect(&window->evaluator(), &desktop::Evaluator::previewed, &listener,
                     [&](const render::Preview& preview) {
                       first = preview;
                       photograph("preview");
                     });
    type_number("strength", strength);
    EXPECT_FALSE(window->viewport().scene().main.preview) << "the whole follows";
    return first.value();
  }
};

TEST_F(Previews, SlowFiltersShowWhatIsInViewFirstAndExactly) {
  start_on(noise_of(Shape::image(DType::u8, 2600, 2000, 1), 1), {"nlmeans:search_radius=4", "box"},
           "noise.png");
  command("CPU");
  const render::Preview small = after("0.3");
  EXPECT_EQ(small.shrink, 2);
  EXPECT_EQ(small.picture->shape().cols, 1300);

  window->viewport().set_camera(render::Camera{{900, 700}, 4});
  const render::Preview part = after("0.4");
  ASSERT_EQ(part.shrink, 1);
  const Region seen = window->viewport().sight().cells;
  const Value whole = result();
  const ConstView patch = part.picture->value.host().view();
  int wrong = 0;
  for (int y = seen.y; y < seen.y + seen.height; ++y) {
    for (int x = seen.x; x < seen.x + seen.width; ++x)
      wrong += patch.at(x - part.cells.x, y - part.cells.y) == whole.host().view().at(x, y) ? 0 : 1;
  }
  EXPECT_EQ(wrong, 0);
}

TEST_F(Window, ATalkIsPutTogetherReorderedAndReopened) {
  start({});
  command("Put a talk together");
  auto& editor = dynamic_cast<desktop::TalkEditor&>(find<QDialog>());
  wait_for([&] { return editor.findChild<QAction*>("The race: two galaxies") != nullptr; });
  editor.findChild<QAction*>("The race: two galaxies")->trigger();
  editor.findChild<QAction*>("A title")->trigger();
  QTest::keyClicks(&find<QLineEdit>("Title"), "Why GPUs are fast");
  QTest::keyClicks(&find<QPlainTextEdit>("Notes"), "Begin with a question.");
  find<QPushButton>("Up").click();
  const std::string path = folder / "mine.wltalk";
  ASSERT_TRUE(editor.save_file(path.c_str()));
  photograph("talk-editor", &editor);
  editor.reject();
  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);

  window->opener().open({path});
  EXPECT_EQ(dynamic_cast<desktop::TalkEditor&>(find<QDialog>()).talk(),
            (session::TalkFile{.title = "Why GPUs are fast",
                               .items = {{.title = "A title", .notes = "Begin with a question."},
                                         {"race/nbody"}}}));
}

}  // namespace
}  // namespace warplight::testing
