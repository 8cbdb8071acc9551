#include "compute/core/value/statistics.hpp"
#include "tests/compute/ops/pattern.hpp"

namespace warplight::testing {
namespace {

TEST(ToneCurves, FollowTheirFormulas) {
  const Value bytes = row_image(DType::u8, {0, 65, 129, 255});
  EXPECT_EQ(rows_after(bytes, "levels:black=0.2,white=0.6"), (Rows{{0, 35, 195, 255}}));
  EXPECT_EQ(rows_after(bytes, "exposure:stops=1"), (Rows{{0, 130, 255, 255}}));
  EXPECT_EQ(rows_after(bytes, "gamma:gamma=2"), (Rows{{0, 129, 181, 255}}));
  const Value light = row_image(DType::f32, {-4, 0, 1, 9}, 1, {.colour = {.is_linear = true}});
  EXPECT_THAT(rows_after(light, "gamma:gamma=2")[0], is_near({-2, 0, 1, 3}));
  EXPECT_THAT(rows_after(light, "tonemap:method=reinhard")[0], is_near({0, 0, 0.5, 0.9}));
  EXPECT_THAT(rows_after(light, "tonemap")[0], is_near({0, 0, 2.54 / 3.16, 1}));
  EXPECT_THAT(rows_after(row_image(DType::f32, {NAN, INFINITY}), "tonemap")[0],
              ElementsAre(IsNan(), 1));
}

TEST(ToneCurves, GammaMatchesPowOverTheWholeRange) {
  std::vector<double> values;
  for (int exponent = -60; exponent < 60; ++exponent) values.push_back(std::pow(4.13, exponent));
  const std::vector<double> raised =
      rows_after(row_image(DType::f32, values), "gamma:gamma=2.5")[0];
  for (std::size_t i = 0; i < values.size(); ++i) {
    EXPECT_NEAR(raised[i] / std::pow(values[i], 0.4), 1, 1e-5) << values[i];
  }
  EXPECT_THAT(rows_after(row_image(DType::f32, {0, 1, 1e30, -INFINITY, NAN}), "gamma:gamma=0.5")[0],
              ElementsAre(0, 1, INFINITY, -INFINITY, IsNan()));
}

TEST(ToneCurves, LeaveAlphaAndSeeThroughPremultiplication) {
  const Value premultiplied =
      row_image(DType::f32, {0.125, 0.5, 1, 0}, 2, {.alpha = Alpha::premultiplied});
  EXPECT_THAT(rows_after(premultiplied, "gamma:gamma=2")[0], is_near({0.25, 0.5, 1, 0}));
  // Large enough to go through a table on the CPU.
  const Value straight = filled(Shape::image(DType::u8, 700, 2, 2),
                                [](int, int, int) { return 65; }, {.alpha = Alpha::straight});
  const std::vector<double> row = rows_after(straight, "gamma:gamma=2")[1];
  EXPECT_THAT(std::vector(row.end() - 2, row.end()), ElementsAre(129, 65));
}

TEST(Grayscale, WeighsColoursAndDropsAlpha) {
  const Value colours = row_image(DType::u8, {255, 0, 0, 0, 255, 0, 255, 255, 255}, 3);
  EXPECT_EQ(rows_after(colours, "grayscale"), (Rows{{54, 182, 255}}));
  EXPECT_EQ(rows_after(colours, "grayscale:weights=rec601"), (Rows{{76, 150, 255}}));
  EXPECT_EQ(rows_after(colours, "channel:index=1"), (Rows{{0, 255, 255}}));
  EXPECT_THAT(refusal_of(colours, "channel:index=3"), HasSubstr("no channel 3"));
  EXPECT_EQ(rows_after(row_image(DType::u8, {200, 51}, 2, {.alpha = Alpha::straight}), "grayscale"),
            (Rows{{40}}));
  EXPECT_EQ(rows_after(row_image(DType::f32, {NAN, 7}, 2), "channel:index=1"), (Rows{{7}}));
}

TEST(Convert, KeepsWhiteAndTheMetadataRight) {
  const Facts tagged{.alpha = Alpha::straight,
                     .colour = {.profile = std::make_shared<std::vector<std::uint8_t>>(4)}};
  const Value image = row_image(DType::u8, {128, 128, 255, 255}, 2, tagged);
  const Value deep = result_of(image, {"convert:dtype=u16"});
  EXPECT_EQ(rows_of(deep), (Rows{{32896, 32896, 65535, 65535}}));
  EXPECT_NE(deep.facts().colour.profile, nullptr);

  const Value linear = result_of(image, {"convert:space=linear"});
  EXPECT_THAT(rows_of(linear)[0], is_near({0.2158605, 128 / 255.0, 1, 1}, 1e-6));
  EXPECT_TRUE(linear.facts().colour.is_linear);
  EXPECT_EQ(linear.facts().colour.profile, nullptr);
  EXPECT_EQ(rows_after(linear, "convert:space=linear"), rows_of(linear));
  EXPECT_EQ(rows_after(linear, "convert:space=srgb,dtype=u8"), rows_of(image));
}

TEST(Convert, ChangesTheTypeOfAMatrix) {
  const Value matrix = matrix_of({{0.2, -3}});
  EXPECT_EQ(result_of(matrix, {"convert"}).shape(), Shape::matrix(DType::f32, 1, 2));
  EXPECT_EQ(rows_after(matrix, "convert:dtype=same"), (Rows{{0.2, -3}}));
  EXPECT_EQ(rows_after(matrix, "convert:dtype=u8"), (Rows{{51, 0}}));
  EXPECT_THAT(refusal_of(result_of(matrix, {"convert:dtype=c64"}), "convert"),
              HasSubstr("abs or real"));
}

TEST(ImageArithmetic, CountsIntegersAsShares) {
  const Value image = row_image(DType::u8, {255, 51, 0, 102, 204, 153}, 3);
  const NamedValues others = {{"same", image},
                              {"mask", row_image(DType::u16, {65535, 0})},
                              {"short", row_image(DType::u8, {1})}};
  EXPECT_EQ(rows_after(image, "multiply:with=same", others), (Rows{{255, 10, 0, 41, 163, 92}}));
  EXPECT_EQ(rows_after(image, "add:with=same", others), (Rows{{255, 102, 0, 204, 255, 255}}));
  EXPECT_EQ(rows_after(image, "divide:with=same", others), (Rows{{255, 255, 0, 255, 255, 255}}));
  EXPECT_EQ(rows_after(image, "multiply:with=mask", others), (Rows{{65535, 13107, 0, 0, 0, 0}}));
  EXPECT_EQ(rows_after(image, "subtract:value=0.4"), (Rows{{153, 0, 0, 0, 102, 51}}));
  EXPECT_THAT(refusal_of(image, "add:with=short", others), HasSubstr("2×1 and 1×1"));
}

TEST(Blend, FollowsTheModeAndTheSecondAlpha) {
  const Value under = row_image(DType::f32, {0.25, 0.75});
  const NamedValues others = {
      {"over", row_image(DType::f32, {0.6, 1, 0.6, 0.5}, 2, {.alpha = Alpha::straight})}};
  const auto blended = [&](const std::string& settings) {
    return rows_after(under, "blend:with=over," + settings, others)[0];
  };
  EXPECT_THAT(blended("opacity=0.5"), is_near({0.425, 0.7125}));
  EXPECT_THAT(blended("opacity=1,mode=screen"), is_near({0.7, 0.825}));
  EXPECT_THAT(blended("opacity=1,mode=overlay"), is_near({0.3, 0.775}));
  EXPECT_THAT(blended("opacity=1,mode=difference"), is_near({0.35, 0.45}));
}

TEST(AddNoise, HasItsSigmaAndFollowsItsSeed) {
  const Value zeros =
      filled(Shape::image(DType::f32, 300, 300, 1), [](int, int, int) { return 0; });
  for (const std::string distribution : {"normal", "uniform"}) {
    const Value noisy = result_of(zeros, {"noise:sigma=2,distribution=" + distribution});
    const ChannelStatistics statistics = statistics_of(noisy.host())[0];
    EXPECT_NEAR(statistics.mean(), 0, 0.03);
    EXPECT_NEAR(statistics.norm / 300, 2, 0.02);
    EXPECT_EQ(statistics.most > 7, distribution == "normal");
  }
  const Value salted = result_of(zeros, {"noise:distribution=salt_pepper,density=0.2"});
  EXPECT_NEAR(statistics_of(salted.host())[0].mean(), 0.1, 0.005);
  EXPECT_EQ(rows_after(zeros, "noise:seed=3"), rows_after(zeros, "noise:seed=3"));
  EXPECT_NE(rows_after(zeros, "noise:seed=3"), rows_after(zeros, "noise:seed=4"));
}

/// 64×48 pixels of `sample(p²)`, where p is the pattern modulo 251.
Value skewed_image(DType dtype, double (*sample)(int)) {
  return filled(Shape::image(dtype, 64, 48, 1), [=](int x, int y, int) {
    return sample(pattern_at(x, y, 251) * pattern_at(x, y, 251));
  });
}

Value skewed_bytes() {
  return skewed_image(DType::u8, [](int square) { return std::floor(square / 251.0); });
}

TEST(Threshold, OtsuMatchesScikitImage) {
  const auto level = [](const Value& image) {
    return figure_of(outcome_of(image, {"threshold:method=otsu"}), "threshold");
  };
  EXPECT_EQ(level(skewed_bytes()), 104);
  EXPECT_EQ(level(skewed_image(DType::u16, [](int square) { return square + 300.0; })), 26544);
  EXPECT_NEAR(level(skewed_image(DType::f32, [](int square) { return square / 1000.0 - 3; })),
              23.245117, 1e-5);
  EXPECT_EQ(level(row_image(DType::u8, {7, 7})), 7);
  EXPECT_EQ(rows_after(row_image(DType::f32, {0, NAN, 5, INFINITY}), "threshold:method=otsu"),
            (Rows{{0, 0, 255, 255}}));
  EXPECT_EQ(rows_after(row_image(DType::f32, {NAN}), "threshold:method=otsu"), (Rows{{0}}));
}

TEST(Threshold, SelectsWhatIsStrictlyAbove) {
  const Value image = row_image(DType::u8, {51, 51, 51, 52, 52, 52}, 3);
  EXPECT_EQ(rows_after(image, "threshold:value=0.2"), (Rows{{0, 255}}));
  EXPECT_EQ(rows_after(image, "threshold:value=0.2,invert=true"), (Rows{{255, 0}}));
}

// From skimage.filters.threshold_local(image, 7, "mean", offset=2.55, mode="nearest").
TEST(Threshold, AdaptiveMatchesScikitImage) {
  const Value mask = result_of(pattern_image(DType::u8, 64, 48, 1, 251),
                               {"threshold:method=adaptive,radius=3,offset=0.01"});
  EXPECT_EQ(statistics_of(mask.host())[0].non_zero, 1525);
}

TEST(Equalize, GivesEachValueItsRank) {
  EXPECT_EQ(rows_after(row_image(DType::u16, {10, 500, 11, 11, 10, 90}), "equalize"),
            (Rows{{0, 65535, 32768, 32768, 0, 49151}}));
  EXPECT_THAT(rows_after(row_image(DType::f32, {-1, NAN, 3, 2}), "equalize")[0],
              ElementsAre(0, IsNan(), 1, 0.5));
  EXPECT_THAT(rows_after(row_image(DType::u16, {9, 9}), "equalize"), Each(Each(9)));
  EXPECT_EQ(rows_after(row_image(DType::u8, {10, 10, 10, 90, 100, 100}, 3), "equalize"),
            (Rows{{0, 0, 0, 247, 255, 255}}));
}

// From cv::createCLAHE(2, {4, 4}), which rounds each tile's curve before it blends them.
TEST(Clahe, MatchesOpenCV) {
  const std::vector<double> row = rows_after(skewed_bytes(), "clahe:tiles=4")[20];
  std::vector<double> picked;
  for (int x = 0; x < 64; x += 9) picked.push_back(row[x]);
  EXPECT_THAT(picked, is_near({157, 107, 233, 196, 20, 8, 112, 97}, 1));
}

}  // namespace
}  // namespace warplight::testing
