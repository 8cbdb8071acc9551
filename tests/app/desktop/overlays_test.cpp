// What is drawn over or beside a result lies where the result's pixels do.

#include <QAction>

#include "tests/app/desktop/window.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

class Overlays : public Window {
 protected:
  /// Three bright discs on a slope.
  static Value lopsided() {
    return filled(Shape::image(DType::u8, 160, 100, 1), [](int x, int y, int) {
      const auto is_near = [&](int cx, int cy, int radius) {
        return std::hypot(x - cx, y - cy) < radius;
      };
      return is_near(40, 30, 16) || is_near(110, 35, 9) || is_near(70, 70, 12) ? 250 - x / 4
                                                                               : x / 3 + y / 4;
    });
  }

  static std::vector<std::string> geometries() {
    return {"flip", "crop:margin=0.15", "rotate:degrees=90", "rotate:degrees=25,size=fit",
            "resize:width=90,height=120"};
  }

  const render::Scene& scene() { return window->viewport().scene(); }

  static Rows rows_in(const render::PicturePointer& picture) {
    picture->value.fetch(Location::host, test_gpu());
    return rows_of(picture->value);
  }
};

TEST_F(Overlays, AStepWithinAFusedChainCanBeShown) {
  start_on(lopsided(), {"exposure:stops=-1", "invert", "gamma"}, "input.png");
  const desktop::TimingsModel& timings = window->timings().model();
  EXPECT_THAT(timings.row(0).step, HasSubstr("1–3. Fused"));
  EXPECT_EQ(timings.row(0).last.name, "exposure + invert + gamma");
  photograph("fused");
  window->view_bar().set_comparison({.main = {window->workspace().document().steps[1].id}});
  settle();
  EXPECT_EQ(rows_in(scene().main.picture),
            rows_of(result_of(lopsided(), {"exposure:stops=-1", "invert"})));
  EXPECT_EQ(timings.row(0).last.name, "exposure + invert");
}

TEST_F(Overlays, TheDocksArePaintedWhileAPictureIsOnItsWay) {
  struct Witness : QObject {
    bool has_seen_paint = false;
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
      has_seen_paint = has_seen_paint || event->type() == QEvent::Paint;
      return false;
    }
  } witness;
  start_on(lopsided(), {"resize:scale=40"}, "input.png");
  window->workspace().edit("Slow", [](session::Document& document) {
    document.steps = steps_of({"resize:scale=40", "nlmeans:search_radius=14,variant=cpu"});
  });
  window->view_bar().installEventFilter(&witness);
  window->view_bar().update();
  QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
  EXPECT_FALSE(witness.has_seen_paint);
  wait_for([&] { return witness.has_seen_paint; });
  EXPECT_TRUE(window->evaluator().is_busy());
}

TEST_F(Overlays, ATableIsShownBesideTheImageThatItsStepRead) {
  start_on(lopsided(), {"threshold:as=mask", "sobel", "count:in=@mask"});
  EXPECT_EQ(rows_in(scene().main.picture), rows_of(result_of(lopsided(), {"threshold"})));
}

TEST_F(Overlays, OutlinesLieOverTheMovedImage) {
  for (const std::string& geometry : geometries()) {
    const Rows moved = rows_of(result_of(lopsided(), {geometry}));
    for (const auto& specs : {std::vector<std::string>{geometry, "threshold", "label"},
                              {"threshold", "label", geometry, "regions"}}) {
      start_on(lopsided(), specs, "input.png");
      ASSERT_NE(scene().main.underlay, nullptr) << geometry;
      EXPECT_EQ(rows_in(scene().main.underlay), moved) << geometry;
    }
    if (geometry.ends_with("fit")) photograph("overlay-outlines");
  }
}

TEST_F(Overlays, TheWipeAndTheDifferenceLineUp) {
  for (const std::string& geometry : geometries()) {
    start_on(lopsided(), {geometry, "invert"}, "input.png");
    command("Wipe");
    EXPECT_EQ(rows_in(scene().other.picture), rows_of(result_of(lopsided(), {geometry})))
        << geometry;
    if (geometry.ends_with("fit")) photograph("overlay-wipe");
    start_on(lopsided(), {"invert", "invert", geometry}, "input.png");
    command("Difference");
    EXPECT_THAT(scene().main.caption, HasSubstr("identical")) << geometry;
  }
}

TEST_F(Overlays, TheWipeShowsAResizeAgainstAllOfTheOriginal) {
  start_on(lopsided(), {"resize:scale=0.25"}, "input.png");
  command("Wipe");
  EXPECT_EQ(scene().other.picture->shape().cols, 160);
}

TEST_F(Overlays, ManyChannelsShowTheirFirstThree) {
  start_on(filled(Shape::image(DType::u8, 90, 60, 6),
                  [](int x, int y, int c) { return (x + y * c) % 256; }),
           {"gaussian"}, "input.tif");
  EXPECT_EQ(result().shape().channels, 6);
  EXPECT_EQ(render::shading_of(*scene().main.picture, {}).stains->size(), 3);
  EXPECT_EQ(scene().main.picture->summary.channels.size(), 6);
  photograph("many-channels");
}

using Reading = Window;

TEST_F(Reading, AnAmbiguousTableOpensToBeSettled) {
  start({});
  command_with_file("Open", folder.write("prices.csv", "item;price\na;1,234\nb;2,500\n"));
  command("Decimal mark: comma");
  EXPECT_EQ(rows_of(result())[0][1], 1.234);
  command("Decimal mark: point");
  EXPECT_EQ(rows_of(result())[0][1], 1234);
}

TEST_F(Reading, AnExportNeverReplacesAnInput) {
  start_on(filled(Shape::image(DType::u8, 2, 2, 1), [](int, int, int) { return 9; }), {"invert"},
           "input.png");
  const std::string before = contents_of(folder / "input.png");
  window->exporter().export_result(folder / "input.png");
  window->exporter().finish_writing();
  EXPECT_EQ(contents_of(folder / "input.png"), before);
}

}  // namespace
}  // namespace warplight::testing
