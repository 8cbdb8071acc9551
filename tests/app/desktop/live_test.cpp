#include <QClipboard>
#include <QListWidget>
#include <QPushButton>

#include "app/api/live/show.hpp"
#include "app/desktop/files/live_documents.hpp"
#include "tests/app/desktop/window.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

using namespace desktop;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// The window listens in a folder of its own, to this process.
class Live : public Window {
 protected:
  Live() {
    qputenv("XDG_RUNTIME_DIR", folder.path().c_str());
    start({});
    window->listen();
  }

  void send(const std::string& name, const Value& value) {
    api::show(name, {.held = {value}}, nullptr, true);
    api::flush_shown();
    QCoreApplication::processEvents();
    settle();
  }

  static Value grey(int level) {
    return filled(Shape::image(DType::u8, 40, 30, 1), [=](int, int, int) { return level; });
  }

  void choose(int row) {
    find<QListWidget>("files").setCurrentRow(row);
    settle();
  }

  int level() { return colour_at(4, 25).red(); }
};

TEST_F(Live, EachNameUpdatesInPlaceAndKeepsItsStepsAndItsZoom) {
  send("layer 1/a", grey(10));
  send("b", grey(99));
  add_step("invert");
  window->viewport().zoom_by(0.5);
  const ViewState view = window->view();
  send("layer 1/a", grey(20));
  EXPECT_EQ(level(), 235);
  EXPECT_EQ(window->view(), view);

  choose(1);
  EXPECT_THAT(specs(), IsEmpty());
  EXPECT_EQ(level(), 99);
  EXPECT_TRUE(window->viewport().is_fitting());
  choose(0);
  EXPECT_THAT(specs(), ElementsAre("invert"));
  EXPECT_EQ(window->view(), view);
  command("Copy as Python");
  EXPECT_THAT(QGuiApplication::clipboard()->text().toStdString(),
              HasSubstr("\"invert\",\n)\nresult = pipeline(x)"));
}

TEST_F(Live, AnotherProgramsFirstNameTakesTheScreenAndAllAreListedInView) {
  send("old", grey(10));
  for (const auto& [name, value] : {std::pair{"new", 20}, {"newer", 30}, {"newest", 40}})
    find<LiveDocuments>().receive(name, grey(value), getpid() + 1);
  settle();
  EXPECT_EQ(level(), 20);
  window->resize(1366, 700);
  window->reset_layout();
  photograph("live_names");
  const auto& list = find<QListWidget>("files");
  EXPECT_TRUE(list.viewport()->rect().contains(list.visualItemRect(list.item(3))));
}

TEST_F(Live, AFrameCanBeHeldKeptComparedAndSaved) {
  send("a", grey(10));
  find<QCheckBox>("pause").click();
  send("a", grey(70));
  EXPECT_EQ(level(), 10);
  find<QPushButton>("keep").click();
  find<QCheckBox>("pause").click();
  settle();
  EXPECT_EQ(level(), 70);

  window->view_bar().set_comparison(
      {render::Arrangement::difference, {.source = "live:a (copy 1)"}});
  send("a", grey(75));
  EXPECT_EQ(window->evaluator().frame()->main.picture->summary.extent.high, 65);
  photograph("live_compared");
  window->exporter().export_result(folder.path() / "a.png");
  settle();
  EXPECT_EQ(io::read_file(folder.path() / "a.png").value.host().view().at(0, 0), 75);
}

TEST_F(Live, ABatchIsASheetOnWhichANanStandsOut) {
  send("weights",
       filled(Shape::image(DType::f32, 8, 8, 6).stacked(4, 1), [](int x, int row, int c) {
         return row == 12 && x == 4 && c == 2 ? NAN : std::sin(x * (c + 1) * 0.3 + row);
       }).with_facts({.role = Role::measurement}));
  const render::Picture& picture = *window->evaluator().frame()->main.picture;
  ASSERT_TRUE(picture.sheet);
  EXPECT_EQ(picture.shape().cols, 6 * 9 - 1);
  EXPECT_EQ(picture.shape().rows, 4 * 9 - 1);
  const QColor colour = colour_at(2 * 9 + 4, 9 + 4);
  EXPECT_GT(std::min(colour.red(), colour.blue()), colour.green() + 100);
  EXPECT_NE(colour_at(2 * 9 + 3, 9 + 4), colour);
  photograph("live_sheet");
}

TEST_F(Live, NumbersBecomeACurve) {
  for (int step = 0; step < 200; ++step)
    api::show("loss", {.held = {matrix_of({{1.0 / (step + 1)}})}}, nullptr, true);
  send("loss", matrix_of({{0}}));
  const render::Picture& picture = *window->evaluator().frame()->main.picture;
  EXPECT_TRUE(picture.is_vector());
  EXPECT_EQ(picture.shape().rows, 201);
  photograph("live_curve");
}

}  // namespace
}  // namespace warplight::testing
