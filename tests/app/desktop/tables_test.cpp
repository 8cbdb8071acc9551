// An analyst's work with tables, models and graphs.

#include "tests/support/tables.hpp"

#include <QLabel>
#include <QMenu>
#include <QTableView>

#include "app/desktop/desktop.hpp"
#include "render/plot/framing.hpp"
#include "tests/app/desktop/window.hpp"

namespace warplight::testing {
namespace {

using render::Plot;

class Tables : public Window {
 protected:
  void start_sample(const std::string& name, const std::vector<std::string>& steps) {
    start(session::document_of({"sample:" + name, "", steps}));
  }

  const Plot& plot() { return *window->viewport().scene().main.picture->plot; }

  /// The colour at a point of the unit square, just clear of any rule through it.
  QRgb colour_in_plot(float x, float y) {
    const render::Scene& scene = window->viewport().scene();
    const render::Projection projection = render::projection_of(scene.panes().back(), scene.scale);
    return window->viewport().pixels().pixel(
               static_cast<int>(projection.x_of(x)) + 1,
               scene.panes().back().box.y + static_cast<int>(projection.y_of(y)) - 2) &
           0xFFFFFF;
  }

  void wait_until_laid_out() {
    wait_for([&] { return !window->evaluator().is_moving(); });
  }
};

TEST_F(Tables, DotsLieAtTheirValuesInTheirClassesColours) {
  start_on(table_from("x,y,z,kind\n0,0,5,low\n3,10,0,high\n10,5,10,low\n"), {}, "input.csv");
  EXPECT_EQ(plot().x.name, "x");
  ASSERT_EQ(plot().key.classes.size(), 2);
  const auto colour_of = [&](const std::string& name) {
    return plot().colour_of(
        std::ranges::find(plot().key.classes, name, &Plot::Key::Class::name)->shade);
  };
  EXPECT_EQ(colour_in_plot(0, 0), colour_of("low"));
  EXPECT_EQ(colour_in_plot(0.3F, 1), colour_of("high"));
  EXPECT_NE(colour_in_plot(0.3F, 0), colour_of("high"));

  pick("Up", "z");
  EXPECT_EQ(colour_in_plot(0.3F, 0), colour_of("high"));
  const session::Session saved = window->snapshot();
  EXPECT_EQ(desktop::view_from(saved.view, saved.document).axes.y, "z");
  EXPECT_EQ(find<QTableView>("grid").model()->rowCount(), 3);
}

TEST_F(Tables, AFilterThatLeavesNothingShowsAnEmptyGrid) {
  start_sample("spirals", {"filter:where=east>9"});
  EXPECT_EQ(find<QTableView>("grid").model()->rowCount(), 0);
  EXPECT_FALSE(window->viewport().isVisible());
}

TEST_F(Tables, AModelShowsItsRegionsLossesAndImportance) {
  start_sample("spirals", {"boost:target=arm,trees=20"});
  EXPECT_THAT(find<QLabel>("figures").text().toStdString(), HasSubstr("hold-out accuracy: 0.9"));
  EXPECT_TRUE(plot().regions);
  EXPECT_THAT((std::array{plot().x.name, plot().y.name}),
              ::testing::UnorderedElementsAre("east", "north"));
  photograph("table-regions");

  pick("Across", "prediction");
  EXPECT_FALSE(plot().regions);
  pick("Across", "Automatic");
  pick("take", "importance");
  ASSERT_EQ(plot().form, Plot::Form::bars);
  EXPECT_EQ(plot().bars.back().name, "noise");
  photograph("table-importance");
}

TEST_F(Tables, AGraphUnfoldsAndStaysPutWhenOnlyItsColoursChange) {
  start_on(table_from("from,to\na,b\nb,c\nc,a\nc,d\nd,e\ne,f\nf,d\n"), {"pagerank"}, "edges.csv");
  ASSERT_EQ(plot().form, Plot::Form::network);
  EXPECT_TRUE(window->evaluator().is_moving());
  const float early = plot().labels.front().at.x;
  wait_until_laid_out();
  const render::Dot settled = plot().labels.front().at;
  EXPECT_NE(settled.x, early);
  EXPECT_EQ(colour_in_plot(settled.x, settled.y), plot().colour_of(settled.shade));

  add_step("communities");
  EXPECT_FALSE(window->evaluator().is_moving());
  EXPECT_EQ(plot().labels.front().at.x, settled.x);
  EXPECT_EQ(plot().key.classes.size(), 2);
  EXPECT_EQ(find<QTableView>("grid").model()->headerData(5, Qt::Vertical), "f");
  photograph("graph-small");
}

TEST_F(Tables, ChangingTheDeviceKeepsTheWorkAndItsHistory) {
  start_sample("spirals", {"kmeans:k=3"});
  type_number("k", "5");
  desktop::allow_device_changes(window, true);
  const auto choose = [&](const QString& start) {
    QMenu& menu = *window->findChild<QMenu*>("devices");
    Q_EMIT menu.aboutToShow();
    const QList<QAction*> actions = menu.actions();
    (*std::ranges::find_if(actions, [&](QAction* action) {
      return action->text().startsWith(start);
    }))->trigger();
  };
  const bool has_gpu = window->gpu() != nullptr;
  const auto replaced_by = [&](const std::function<void()>& change) {
    window->setObjectName("old");
    change();
    wait_for([&] { return window->objectName() != "old"; });
    settle();
  };
  replaced_by(
      [&] { has_gpu ? choose("CPU") : window->change_device(session::parse_device("cpu")); });
  EXPECT_EQ(window->device().id(), "cpu");
  EXPECT_EQ(plot().key.classes.size(), 5);
  if (has_gpu) {
    replaced_by([&] { choose("GPU"); });
    EXPECT_TRUE(window->evaluator().frame()->report.steps.front().on_gpu);
  }
  EXPECT_EQ(window->banner().message(), "");
  command("Undo");
  EXPECT_EQ(plot().key.classes.size(), 3);

  window->change_device(session::parse_device("gpu:77"));
  wait_for([&] { return !window->banner().message().empty(); });
  EXPECT_THAT(window->banner().message(), HasSubstr("GPU"));
}

}  // namespace
}  // namespace warplight::testing
