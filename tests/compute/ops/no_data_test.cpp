// Known answers for images with gaps. property_test.cpp has the law that these are cases of.

#include <bit>

#include <fmt/format.h>

#include "tests/compute/ops/pattern.hpp"

namespace warplight::testing {
namespace {

constexpr double kLowest = std::numeric_limits<float>::lowest();

Value flat_with(double level, double outlier, int side = 64) {
  return filled(Shape::image(DType::f32, side, side, 1),
                [=](int x, int y, int) { return x == 30 && y == 30 ? outlier : level; },
                {.role = Role::measurement});
}

int count_in(const Value& image, const std::function<bool(double)>& test) {
  int count = 0;
  for (const std::vector<double>& row : rows_of(image))
    count += static_cast<int>(std::ranges::count_if(row, test));
  return count;
}

int nans_in(const Value& image) {
  return count_in(image, [](double sample) { return std::isnan(sample); });
}

TEST(NoData, FillsItsWindowAndNoMore) {
  const NamedValues ones = {{"k", matrix_of(Rows(15, std::vector<double>(15, 1)))}};
  for (const std::string variant : {",variant=cpu", ",variant=auto"}) {
    for (const auto& [spec, window] : {std::pair{"convolve:with=k", 225},
                                       {"box:radius=7", 225},
                                       {"erode:radius=7", 225},
                                       {"dilate:radius=1", 9},
                                       {"median:radius=1", 9},
                                       {"median:radius=3", 49},
                                       {"median:radius=4", 81},
                                       {"median:radius=5", 121},
                                       {"median:radius=7", 225},
                                       {"median:radius=9", 19 * 19},
                                       {"median:radius=16", 33 * 33},
                                       {"bilateral:sigma_space=1", 25},
                                       {"laplacian:neighbours=4", 5},
                                       {"bandpass:low=0", 1},
                                       {"deconvolve:sigma=1", 1},
                                       {"resize:scale=0.5,filter=bilinear", 4},
                                       {"resize:scale=3,filter=nearest", 9},
                                       // Every third result is one pixel alone.
                                       {"resize:scale=3,filter=bilinear", 25},
                                       {"resize:scale=3,filter=bicubic", 81}}) {
      SCOPED_TRACE(spec + variant);
      EXPECT_EQ(nans_in(result_of(flat_with(1, NAN), {spec + variant}, ones)), window);
    }
  }
}

TEST(NoData, AHugeNumberLeavesTheRestUntouched) {
  const NamedValues ones = {{"k", matrix_of(Rows(15, std::vector<double>(15, 1)))}};
  for (const double outlier : {kLowest, 1e20, HUGE_VAL}) {
    for (const char* spec : {"box:radius=7", "convolve:with=k,normalize=true"}) {
      SCOPED_TRACE(fmt::format("{} with {}", spec, outlier));
      EXPECT_EQ(count_in(result_of(flat_with(100.25, outlier), {spec}, ones),
                         [](double sample) { return !(std::abs(sample - 100.25) < 1e-3); }),
                225);
    }
  }
}

TEST(NoData, LeavesNoDipInAFilterOfTheWholeImage) {
  for (const double gap : {kLowest, double{NAN}, HUGE_VAL}) {
    for (const char* spec : {"bandpass", "deconvolve"}) {
      SCOPED_TRACE(fmt::format("{} with {}", spec, gap));
      EXPECT_EQ(count_in(result_of(flat_with(1000, gap), {spec}),
                         [](double sample) { return !(std::abs(sample - 1000) < 0.1); }),
                1);
    }
  }
}

TEST(NoData, IsLeftOutOfRangesAndMeans) {
  const auto ramp_with = [](double gap) {
    return filled(Shape::image(DType::f32, 64, 64, 1), [=](int x, int y, int) {
      return x == 30 && y == 30 ? gap : 100 + x + pattern_at(x, y, 7);
    });
  };
  const auto differing = [&](const std::string& spec, double gap) {
    const Rows spoiled = rows_after(ramp_with(gap), spec);
    const Rows clean = rows_after(ramp_with(133), spec);
    int count = 0;
    for (int i = 0; i < 64 * 64; ++i)
      count += std::abs(spoiled[i / 64][i % 64] - clean[i / 64][i % 64]) < 0.03 ? 0 : 1;
    return count;
  };
  for (const double gap : {kLowest, double{NAN}, HUGE_VAL}) {
    for (const char* spec : {"equalize", "clahe:tiles=2", "threshold:method=otsu", "kmeans:k=1"}) {
      EXPECT_LE(differing(spec, gap), 1) << spec << " with " << gap;
    }
    // Were it counted as 0, the mean around it would fall, and its neighbours would be selected.
    EXPECT_LE(count_in(result_of(flat_with(100, gap), {"threshold:method=adaptive,radius=3"}),
                       [](double sample) { return sample != 0; }),
              1);
  }
}

// Labels of 32 bits reach these steps as the floats that have their bits.
TEST(NoData, StepsThatPickKeepEveryBit) {
  const Value whole = pattern_image(DType::f32, 70, 40);
  const Value tiny = filled(
      whole.shape(), [](int x, int y, int) { return std::bit_cast<float>(pattern_at(x, y, 23)); });
  for (const char* spec :
       {"erode", "dilate", "median:radius=1", "median:radius=5", "median:radius=16",
        "rotate:degrees=20,filter=nearest", "rotate:degrees=20,filter=nearest,variant=texture",
        "resize:scale=1.7,filter=nearest"}) {
    Rows picked = rows_after(tiny, spec);
    for (std::vector<double>& row : picked) {
      for (double& sample : row) sample = std::ldexp(sample, 149);
    }
    EXPECT_EQ(picked, rows_after(whole, spec)) << spec;
  }
}

}  // namespace
}  // namespace warplight::testing
