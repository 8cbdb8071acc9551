#include "compute/ops/sampling/inspection.hpp"
#include "tests/compute/ops/pattern.hpp"

namespace warplight::testing {
namespace {

// From Pillow's Image.resize, away from the edges, where it has no border.
TEST(Resize, MatchesPillow) {
  const auto four_from = [](int first, const std::string& settings) {
    const auto row = rows_after(pattern_image(DType::f32, 40, 1), "resize:height=1," + settings)[0];
    return std::vector(row.begin() + first, row.begin() + first + 4);
  };
  EXPECT_THAT(four_from(5, "width=15,filter=bilinear"),
              is_near({13.907, 18.6512, 15.3095, 5.48837}));
  EXPECT_THAT(four_from(5, "width=15"), is_near({13.4411, 19.2545, 15.8453, 4.23091}));
  EXPECT_THAT(four_from(5, "width=15,filter=lanczos"),
              is_near({13.3567, 19.469, 16.0994, 3.68235}));
  EXPECT_THAT(four_from(20, "width=70"), is_near({19.7577, 19.7577, 15.8759, 10.2331}));
  EXPECT_THAT(four_from(20, "width=70,filter=lanczos"), is_near({20.485, 20.485, 15.274, 10.1835}));
}

TEST(Resize, OneSideKeepsTheAspect) {
  const Value image = pattern_image(DType::u8, 40, 30);
  EXPECT_EQ(size_text(result_of(image, {"resize"}).shape()), "20×15");
  EXPECT_EQ(size_text(result_of(image, {"resize:width=8"}).shape()), "8×6");
  EXPECT_EQ(size_text(result_of(image, {"resize:height=60"}).shape()), "80×60");
  EXPECT_EQ(size_text(result_of(image, {"resize:scale=0.001"}).shape()), "1×1");
}

TEST(Resize, EveryVariantGivesTiesToTheLaterPixel) {
  const Value ramp = row_image(DType::u8, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
  for (const std::string variant : {"cpu", "global", "texture", "tuned"}) {
    const std::string spec = "resize:filter=nearest,variant=" + variant;
    EXPECT_EQ(rows_after(ramp, spec), (Rows{{1, 3, 5, 7, 9}})) << variant;
    EXPECT_EQ(rows_after(ramp, spec + ",width=3"), (Rows{{1, 5, 8}})) << variant;
  }
}

TEST(Resize, AntialiasingAndMipmapsTurnFineStripesGrey) {
  const Value stripes =
      filled(Shape::image(DType::u8, 72, 72, 1), [](int x, int, int) { return x % 2 * 200; });
  const std::string spec = "resize:width=8,border=wrap,filter=";
  EXPECT_THAT(rows_after(stripes, spec + "mipmap"), Each(Each(100)));
  EXPECT_THAT(rows_after(stripes, spec + "lanczos"), Each(Each(100)));
  EXPECT_THAT(rows_after(stripes, spec + "lanczos,antialias=false")[0],
              ElementsAre(0, 200, 0, 200, 0, 200, 0, 200));
}

TEST(Resize, NaNStaysWhereItHasWeight) {
  const Value image = row_image(DType::f32, {1, 2, NAN, 4, 5});
  EXPECT_THAT(rows_after(image, "resize:scale=1")[0], ElementsAre(1, 2, ::testing::IsNan(), 4, 5));
}

// From scipy.ndimage.rotate(image, 30, reshape=False, order=1, mode=...).
TEST(Rotate, MatchesSciPy) {
  const auto top_row = [](const std::string& settings) {
    return rows_after(pattern_image(DType::f32, 5, 4), "rotate:degrees=30" + settings)[0];
  };
  EXPECT_THAT(top_row(""), is_near({1.39952, 3.66747, 14.7536, 14.5803, 4.97879}));
  EXPECT_THAT(top_row(",border=clamp"), is_near({6.9641, 5.23205, 14.7536, 14.5803, 9.6125}));
  EXPECT_THAT(top_row(",border=wrap"), is_near({2.385, 7.40295, 14.7536, 14.5803, 10.5673}));
}

TEST(Rotate, QuarterTurnsAreExact) {
  const Value square = matrix_of({{1, 2}, {3, 4}});
  for (const std::string filter : {"nearest", "bilinear", "bicubic", "lanczos", "mipmap"}) {
    const std::string spec = "rotate:filter=" + filter + ",degrees=";
    EXPECT_EQ(rows_after(square, spec + "90"), (Rows{{2, 4}, {1, 3}})) << filter;
    EXPECT_EQ(rows_after(square, spec + "-180"), (Rows{{4, 3}, {2, 1}})) << filter;
    EXPECT_EQ(rows_after(square, spec + "630"), (Rows{{3, 1}, {4, 2}})) << filter;
  }
}

TEST(CropAndFlip, CopyPixels) {
  const Value image = matrix_of({{1, 2, 3}, {4, 5, 6}});
  EXPECT_EQ(rows_after(image, "flip"), (Rows{{3, 2, 1}, {6, 5, 4}}));
  EXPECT_EQ(rows_after(image, "flip:direction=vertical"), (Rows{{4, 5, 6}, {1, 2, 3}}));
  EXPECT_EQ(rows_after(image, "crop:x=1,height=1"), (Rows{{2, 3}}));
  EXPECT_THAT(refusal_of(image, "crop:x=2,width=2"), HasSubstr("past the edge of the 3×2 image"));
}

TEST(Affine, MovesTheSourceByItsMatrix) {
  const Value image = matrix_of({{1, 2, 3}, {4, 5, 6}});
  EXPECT_EQ(rows_after(image, "affine:matrix=1 0 1;0 1 -1"), (Rows{{0, 4, 5}, {0, 0, 0}}));
  EXPECT_EQ(rows_after(image, "affine:matrix=0 1 0;1 0 0,width=2,height=3"),
            (Rows{{1, 4}, {2, 5}, {3, 6}}));
  EXPECT_THAT(rows_after(image, "affine:matrix=1 0 1e300;0 1 0"), Each(Each(0)));
  EXPECT_THAT(refusal_of(image, "affine:matrix=1 2 0;2 4 0"), HasSubstr("inverse"));
  EXPECT_THAT(refusal_of(image, "affine:matrix=1 2"), HasSubstr("2 rows of 3 numbers"));
}

/// Each pixel holds its own position, so a bilinear warp of it shows where it reads.
Value position_image(int side) {
  return filled(Shape::image(DType::f32, side, side, 2),
                [](int x, int y, int c) { return (c == 0 ? x : y) + 0.5; });
}

std::vector<double> read_position(const std::string& spec, int x, int y) {
  const std::vector<double> row = rows_after(position_image(40), spec)[y];
  return {row[2 * x], row[2 * x + 1]};
}

TEST(Perspective, TakesTheCentreFromWhereTheDiagonalsCross) {
  EXPECT_THAT(read_position("perspective:corners=0.25 0;0.75 0;1 1;0 1,width=1,height=1", 0, 0),
              is_near({20, 40.0 / 3}));
  EXPECT_THAT(refusal_of(position_image(4), "perspective:corners=0 0;1 1;1 0;0 1"),
              HasSubstr("convex"));
}

TEST(RadialWarps, ReadWhereTheirFormulasSay) {
  // Pixel (29, 19) is at (9.5, -0.5) from the centre.
  const double lens = 1 + 0.4 * 90.5 / 800;
  EXPECT_THAT(read_position("lens:strength=0.4", 29, 19),
              is_near({20 + 9.5 * lens, 20 - 0.5 * lens}));
  const double turned = std::atan2(-0.5, 9.5) + M_PI / 2 * std::pow(1 - std::sqrt(90.5) / 20, 2);
  EXPECT_THAT(
      read_position("swirl:degrees=90", 29, 19),
      is_near({20 + std::sqrt(90.5) * std::cos(turned), 20 + std::sqrt(90.5) * std::sin(turned)}));
  const double angle = 2 * M_PI * 9.5 / 40;
  EXPECT_THAT(read_position("polar", 9, 20),
              is_near({20 + 10.25 * std::cos(angle), 20 - 10.25 * std::sin(angle)}));
  const Rows back = rows_of(result_of(position_image(40), {"polar", "polar:inverse=true"}));
  EXPECT_THAT((std::vector{back[12][2 * 15], back[12][2 * 15 + 1]}), is_near({15.5, 12.5}, 0.05));
}

/// Inspects the last step, whose input stays on the GPU if there is one.
ops::Inspection inspect_last(const engine::Outcome& outcome, int x, int y) {
  const engine::StepOutcome& step = outcome.steps.back();
  return ops::inspect(*step.node->binding.operation, step.node->binding.request, step.inputs[0], x,
                      y, test_gpu());
}

TEST(Inspection, ExplainsTheResultOfEverySampling) {
  for (const std::string spec :
       {"resize:scale=0.3", "resize:scale=2,filter=bilinear", "resize:scale=0.2,filter=mipmap",
        "rotate", "rotate:filter=lanczos,border=wrap", "crop", "flip", "affine:filter=nearest",
        "perspective:filter=bicubic", "lens:filter=mipmap,strength=3", "polar", "swirl"}) {
    SCOPED_TRACE(spec);
    const engine::Outcome outcome =
        outcome_of(pattern_image(DType::f32, 31, 22, 3), {"flip", spec});
    const ConstView result = outcome.result.host().view();
    for (const auto& [x, y] : {std::pair{0, 0}, {result.width / 2, result.height - 2}}) {
      const ops::Inspection inspection = inspect_last(outcome, x, y);
      for (int c = 0; c < 3; ++c) EXPECT_NEAR(inspection.exact[c], result.at(x, y, c), 1e-4);
      if (!inspection.hardware) continue;
      EXPECT_NEAR((*inspection.hardware)[2], inspection.exact[2], 0.2);
    }
  }
}

TEST(Inspection, ListsTapsBeyondTheBorderAndWeightsByAlpha) {
  const Value image = row_image(DType::u8, {200, 255, 90, 0}, 2, {.alpha = Alpha::straight});
  const engine::Outcome outcome = outcome_of(image, {"affine:matrix=1 0 -0.25;0 1 0"});
  const ops::Inspection first = inspect_last(outcome, 0, 0);
  EXPECT_EQ(first.filter, "bilinear");
  EXPECT_EQ(first.x, 0.75);
  EXPECT_THAT(first.exact, is_near({200, 191.25, 0, 0}));
  EXPECT_EQ(first.hardware.has_value(), test_gpu() != nullptr);
  EXPECT_THAT(first.hardware.value_or(first.exact), is_near({200, 191.25, 0, 0}));

  const ops::Inspection last = inspect_last(outcome, 1, 0);
  ASSERT_EQ(last.taps.size(), 4);
  EXPECT_EQ(last.taps[0].value[0], 90);
  EXPECT_EQ(last.taps[1].x, 2);
  EXPECT_EQ(last.taps[1].source_x, -1);
  EXPECT_EQ(last.taps[1].weight, 0.25);
  EXPECT_THAT(error_from([&] { inspect_last(outcome, 2, 0); }), HasSubstr("outside"));
  EXPECT_FALSE(
      ops::is_inspectable(*outcome_of(image, {"invert"}).steps[0].node->binding.operation));
}

}  // namespace
}  // namespace warplight::testing
