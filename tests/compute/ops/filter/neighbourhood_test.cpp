// Known answers for the filters and for morphology. Unless a test says otherwise, they are rows of
// what scipy.ndimage makes of `sample_image`.

#include "compute/core/error.hpp"
#include "compute/core/value/noise.hpp"
#include "compute/engine/execute/execution.hpp"
#include "compute/ops/operations.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

Value sample_image(DType dtype = DType::f32) {
  return filled(Shape::image(dtype, 7, 5, 1),
                [](int x, int y, int) { return (x * x * 37 + y * 91 + x * y * 11) % 256; });
}

std::vector<double> filtered_row(const std::string& spec, int y, DType dtype = DType::f32) {
  return rows_of(result_of(sample_image(dtype), {spec}))[y];
}

TEST(Filters, KeepAConstantImageAtAnyRadius) {
  for (const DType dtype : {DType::u8, DType::u16}) {
    const double top = full_scale(dtype);
    const Value white = filled(Shape::image(dtype, 19, 7, 3), [&](int, int, int) { return top; });
    for (const std::string spec :
         {"box:radius=1", "box:radius=7", "box:radius=90", "box:radius=500", "median:radius=30",
          "bilateral", "nlmeans", "unsharp:amount=20", "convolve", "open:radius=300"}) {
      EXPECT_THAT(rows_of(result_of(white, {spec})), Each(Each(top))) << spec;
    }
  }
}

TEST(Filters, KeepANanAndAHugeSampleWithinTheirWindows) {
  const Value image = filled(Shape::image(DType::f32, 40, 60, 1), [](int x, int y, int) {
    return x == 5 && y == 5 ? NAN : x == 7 && y == 5 ? 1e30 : x == 9 && y == 5 ? INFINITY : 1;
  });
  for (const std::string spec : {"box", "median", "median:radius=5", "bilateral", "nlmeans",
                                 "unsharp", "convolve", "erode", "dilate"}) {
    const Rows rows = rows_of(result_of(image, {spec}));
    EXPECT_THAT(rows[20], Each(DoubleNear(1, 1e-6))) << spec;
    EXPECT_NEAR(rows[5][30], 1, 1e-6) << spec;
  }
  EXPECT_THAT(rows_of(result_of(image, {"canny"}))[20], Each(0));
}

TEST(Box, MatchesSciPy) {
  EXPECT_THAT(filtered_row("box:radius=2,border=mirror", 1),
              Pointwise(DoubleNear(1e-4), {92.48, 95.52, 111.84, 125.72, 121.44, 112.8, 113.6}));
}

TEST(Median, MatchesSciPyInEachType) {
  const Rows expected = {{91, 118, 118, 94, 94, 110, 110},
                         {87, 87, 91, 118, 110, 83, 83},
                         {77, 87, 91, 91, 94, 94, 80},
                         {88, 88, 88, 88, 88, 88, 88}};
  for (const DType dtype : {DType::u8, DType::u16, DType::f32}) {
    Rows found;
    for (const std::string radius : {"1", "2", "3", "5"}) {
      found.push_back(filtered_row("median:radius=" + radius, 1, dtype));
    }
    EXPECT_EQ(found, expected) << name_of(dtype);
  }
}

// Large enough that the tiles are sorted in several batches, with ties, slopes, steps and gaps.
TEST(Median, WideWindowsAreTheSameOnTheGpu) {
  if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  for (const DType dtype : {DType::u8, DType::u16, DType::f32}) {
    const Value image = filled(Shape::image(dtype, 1300, 700, 2),
                               [&](int x, int y, int c) -> double {
                                 if (dtype == DType::f32 && x % 611 == 7 && y % 450 == 300)
                                   return c == 0 ? NAN : -NAN;
                                 const double draw = hashed_fraction(c, y * 1300 + x);
                                 const std::array levels = {1.0, x / 1300.0, y / 700.0, draw,
                                                            x / 40 % 2 * 0.9 + draw / 10};
                                 return levels.at((x / 200 + y / 250) % 5) * full_scale(dtype);
                               },
                               {.role = Role::measurement});
    for (const std::string spec :
         {"median:radius=9", "median:radius=13", "median:radius=16,border=zero",
          "median:radius=48,border=mirror", "median:radius=100"}) {
      SCOPED_TRACE(fmt::format("{} of {}", spec, name_of(dtype)));
      const Value on_gpu = result_of(image, {spec + ",variant=tuned"});
      const Value on_cpu = result_of(image, {spec + ",variant=cpu"});
      const ConstView found = on_gpu.host().view();
      const ConstView expected = on_cpu.host().view();
      int differences = 0;
      for (int i = 0; i < found.samples(); ++i) {
        const auto at = [&](const ConstView& view) {
          return view.at(i / 2 % 1300, i / 2600, i % 2);
        };
        differences +=
            at(found) != at(expected) && !(std::isnan(at(found)) && std::isnan(at(expected)));
      }
      EXPECT_EQ(differences, 0);
    }
  }
}

TEST(Median, OrdersNegativeNumbers) {
  EXPECT_EQ(rows_of(result_of(matrix_of({{-3, 2, -1, -7, 5}}), {"median:radius=7,border=wrap"})),
            (Rows{{-1, -1, -1, -1, -1}}));
}

TEST(Morphology, MatchesSciPy) {
  const auto row = [](const std::string& spec) { return filtered_row(spec, 2, DType::u8); };
  EXPECT_THAT(row("erode:radius=1"), ElementsAre(17, 5, 5, 5, 47, 11, 11));
  EXPECT_THAT(row("dilate:radius=1"), ElementsAre(241, 241, 241, 231, 229, 229, 209));
  EXPECT_THAT(row("open:radius=1"), ElementsAre(17, 61, 61, 61, 61, 61, 47));
  EXPECT_THAT(row("close:radius=1"), ElementsAre(241, 241, 215, 215, 215, 209, 209));
  EXPECT_THAT(row("tophat:radius=1"), ElementsAre(165, 180, 57, 8, 33, 132, 63));
  EXPECT_THAT(row("tophat:radius=1,objects=dark"), ElementsAre(59, 0, 97, 146, 121, 16, 99));
}

TEST(Convolve, TurnsAndCentresItsKernelAsSciPyDoes) {
  const std::vector<double> expected = {-98, 195, 682, 1579, 582, 763, 1256};
  EXPECT_EQ(filtered_row("convolve:kernel=1 2 -3;0 5 4,border=wrap", 0, DType::u8), expected);
  EXPECT_EQ(rows_of(result_of(sample_image(), {"convolve:with=k,border=wrap"},
                              {{"k", matrix_of({{1, 2, -3}, {0, 5, 4}})}}))[0],
            expected);
  EXPECT_THAT(filtered_row("convolve:kernel=1 2 -3;0 5 4,border=wrap,keep_type=true", 0, DType::u8),
              ElementsAre(0, 195, 255, 255, 255, 255, 255));
}

TEST(Convolve, SaysWhatIsWrongWithAKernel) {
  const auto refusal = [](const std::string& spec) {
    return error_from([&] { result_of(sample_image(), {spec}, {{"k", matrix_of({{NAN}})}}); });
  };
  EXPECT_THAT(refusal("convolve:kernel=1 -1,normalize=true"), HasSubstr("add up to 0"));
  EXPECT_THAT(refusal("convolve:kernel=;"), HasSubstr("empty"));
  EXPECT_THAT(refusal("convolve:with=k"), HasSubstr("NaN"));
}

TEST(Laplacian, MatchesSciPy) {
  EXPECT_THAT(filtered_row("laplacian", 0, DType::u8),
              ElementsAre(128, 176, -325, 198, 209, -292, 262));
}

TEST(Unsharp, AddsTheDifferenceFromSciPysBlur) {
  EXPECT_THAT(
      filtered_row("unsharp:sigma=1,amount=1.5", 1),
      Pointwise(DoubleNear(1e-3), {86.358, 189.096, -154.67, 318.007, 340.972, -74.426, 333.71}));
}

// With radius 1, the other pixel of a pair is the right-hand column of the window.
TEST(Bilateral, WeighsByDistanceAndDifference) {
  const double other = std::exp(-2.0) * std::exp(-0.5);
  const Rows rows =
      rows_of(result_of(matrix_of({{0, 1}}), {"bilateral:sigma_space=0.5,sigma_range=1"}));
  EXPECT_NEAR(rows[0][0], other / (other + 1 + std::exp(-2.0)), 1e-6);
}

TEST(Denoising, RemovesNoiseAndKeepsAStep) {
  const Shape shape = Shape::image(DType::u16, 48, 32, 3);
  const auto step = [](int x, int, int) { return x < 24 ? 15'000 : 45'000; };
  const Value noisy = filled(shape, [&](int x, int y, int c) {
    return step(x, y, c) + 8'000 * (hashed_fraction(c, y * 48 + x) - 0.5);
  });
  const NamedValues clean = {{"clean", filled(shape, step)}};
  const auto rmse = [&](const std::string& spec) {
    return rows_of(result_of(noisy, {spec, "compare:with=clean"}, clean))[0][1];
  };
  const double noise = rmse("unsharp:amount=0");
  EXPECT_LT(rmse("bilateral"), noise / 4);
  EXPECT_LT(rmse("nlmeans"), noise / 4);
}

TEST(Denoising, IgnoresHiddenColour) {
  const Value image =
      filled(Shape::image(DType::u8, 2, 1, 2),
             [](int x, int, int c) { return x == 0 ? 100 + 155 * c : 110 - 110 * c; },
             {.alpha = Alpha::straight});
  for (const std::string spec : {"bilateral", "nlmeans"}) {
    EXPECT_THAT(rows_of(result_of(image, {spec}))[0], ElementsAre(100, 255, ::testing::_, 0));
  }
}

// From skimage.feature.canny(disc, 1.4, mode="nearest").
TEST(Canny, OutlinesADiscAsScikitImageDoes) {
  const Value disc = filled(Shape::image(DType::f32, 48, 40, 1), [](int x, int y, int) {
    return clamp_to(12.3 - std::hypot(x - 22.3, y - 19.6), 0.0, 1.0) / 2;
  });
  const Rows edges = rows_of(result_of(disc, {"canny"}));
  std::vector<std::vector<int>> columns(edges.size());
  int count = 0;
  for (int pixel = 0; pixel < 48 * 40; ++pixel) {
    if (edges[pixel / 48][pixel % 48] == 255) columns[pixel / 48].push_back(pixel % 48), ++count;
  }
  EXPECT_EQ(count, 86);
  EXPECT_THAT(columns[20], ElementsAre(11, 34));
  EXPECT_THAT(columns[12], ElementsAre(13, 14, 31, 32));
}

TEST(Canny, DrawsAStraightStepOnePixelWide) {
  const Value step =
      filled(Shape::image(DType::u8, 8, 5, 3), [](int x, int, int) { return x < 4 ? 20 : 200; });
  EXPECT_THAT(rows_of(result_of(step, {"canny"}))[2], ElementsAre(0, 0, 0, 255, 0, 0, 0, 0));
}

TEST(SlowFilters, StopWithinAStripWhenCancelled) {
  const Value strip = noise_of(Shape::image(DType::u16, 600, 8, 1), 1);
  for (const Step& step : steps_of({"nlmeans", "bilateral", "median:radius=9"})) {
    const std::stop_source source;
    const Monitor monitor{.stop = source.get_token(),
                          .progress = [&](double) { source.request_stop(); }};
    EXPECT_THROW(engine::execute(ops::catalog(), step, {&strip, 1}, {.monitor = monitor}, false),
                 Cancelled)
        << step.operation;
  }
}

}  // namespace
}  // namespace warplight::testing
