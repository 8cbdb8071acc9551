// Every operation either works past 2³¹ numbers or says that it does not. Running them takes up to
// 40 GB, so that is done only where WARPLIGHT_LARGE_TESTS names the device: cpu or gpu.

#include <cstring>

#include "compute/core/parallel/hash.hpp"
#include "compute/core/parallel/parallel.hpp"
#include "compute/core/text/text.hpp"
#include "compute/ops/operations.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

/// The last 500 rows of a square this wide lie past 2³¹.
constexpr int kLarge = 46'592;
constexpr int kSmall = 1024;
constexpr int kPatch = 96;
constexpr const char* kRefusal = "fewer than 2³¹|more than 2147418111 pixels";

/// What the last corner of a large result is held against.
enum class Witness : std::uint8_t { small_input, other_device };

struct Trial {
  std::string specs;  ///< Separated by "|". SIDE stands for the input's side.
  int corner = 40;
  Witness witness = Witness::small_input;
};

const std::vector<Trial>& trials() {
  static const std::vector<Trial> all = {
      {"resize:scale=0.5"},
      {"resize:scale=0.5,filter=nearest|resize:scale=2"},
      {"resize:scale=0.5,filter=mipmap"},
      {"rotate:degrees=90|rotate:degrees=270"},
      {"crop:x=64,y=64"},
      {"flip:direction=vertical|flip:direction=vertical"},
      {"affine:matrix=1 0 0.5;0 1 0.25"},
      {"perspective:matrix=1 0 2;0 1 3;0 0 1"},
      {"lens:strength=0,filter=nearest"},
      {"swirl:degrees=0,filter=nearest"},
      {"add:value=0.5|polar:filter=nearest,radius=0.5"},
      {"gaussian"},
      {"gaussian:sigma=12"},
      {"box"},
      {"median"},
      {"median:radius=4"},
      {"bilateral:sigma_space=0.5"},
      {"nlmeans:patch_radius=1,search_radius=1"},
      {"unsharp"},
      {"convolve"},
      {"sobel"},
      {"laplacian"},
      {"erode|dilate"},
      {"open|close"},
      {"tophat"},
      {"invert|levels|exposure|gamma|tonemap"},
      {"add:with=@input|subtract|multiply|divide|blend:with=@input"},
      {"convert:dtype=u16|grayscale|channel"},
      {"threshold:method=adaptive"},
      {"threshold:method=otsu", 40, Witness::other_device},
      {"equalize", 40, Witness::other_device},
      {"clahe", 40, Witness::other_device},
      {"noise", 40, Witness::other_device},
      {"histogram"},
      {"gamma|compare:with=@input", 40, Witness::other_device},
      {"matmul:with=tall"},
      {"matmul:in=tall,with=wide"},
      {"transpose|abs|real|transpose"},
      {"imag|phase"},
      {"slice:row=1,col=1"},
      {"norm"},
      {"reshape:cols=512", 1},
      {"reduce"},
      {"reduce:axis=0"},
      {"reduce:axis=1"},
      {"scan"},
      {"sort", 1},
      {"unique"},
      {"select"},
      {"sparse|dense"},
      {"random:rows=SIDE,cols=SIDE", 40, Witness::other_device},
      {"identity:size=SIDE,dtype=f32"},
      {"hilbert:size=SIDE,dtype=f32", 40, Witness::other_device},
      {"expr:code=1 - a"},
      {"stack:axis=z,with=@input|project|pick"},
      {"stack:axis=t,with=@input|running_mean|temporal_median|background:show=background|pick:t=1"},
      {"invert|stack:axis=t,with=@input|frame_difference|pick:t=1"},
      {"threshold:value=0.1|label"},
      {"threshold:value=0.1|count", 1},
      {"threshold:value=0.1|regions", 1},
      {"threshold:value=0.1|fill_holes"},
      {"threshold:value=0.1|distance"},
      {"threshold:value=0.1|watershed"},
      {"curves|shadows|saturation"},
      {"white_balance:in=colour,temperature=1|grayscale"},
      {"invert|within:with=@input"},
      {"paint:marks=polygon 3 0 0 SIDE 0 SIDE SIDE"},
      {"classify:with=model"},
      {"raycast:width=64,height=64", 40, Witness::other_device},
  };
  return all;
}

/// Black, but for noise in its last corner.
Value with_patch(int width, int height, int channels = 1) {
  Storage storage = Storage::allocate(Shape::image(DType::u8, width, height, channels));
  const View view = storage.view();
  for_each_row(view, [&](int y) { std::memset(view.row(y), 0, view.stride); });
  for (int up = 1; up <= std::min(kPatch, height); ++up) {
    for (int left = 1; left <= std::min(kPatch, width); ++left)
      view.set(width - left, height - up, 0, 255 * hashed_fraction(up / 3, left / 3));
  }
  return Value(std::move(storage));
}

std::vector<double> last_corner(const Trial& trial, int side, Device* device) {
  std::string specs = trial.specs;
  for (std::size_t at = 0; (at = specs.find("SIDE")) != std::string::npos;)
    specs.replace(at, 4, std::to_string(side));
  engine::Executor executor(ops::catalog(), device,
                            {.fall_back_to_cpu = false, .keep_steps = false});
  const engine::Outcome outcome = executor.run(
      {with_patch(side, side), steps_of(split(specs, '|')), [&](const std::string& name) {
         if (name == "colour") return with_patch(side, side, 3);
         if (name == "model") {
           return result_of(with_patch(200, 200),
                            {"learn:largest=1,trees=2,marks=brush 1 5 9 9;brush 2 9 190 190"});
         }
         return name == "tall" ? with_patch(64, side) : with_patch(side, 64);
       }});
  outcome.require_success();

  const ConstStorage data = outcome.result.nearest();
  const int rows = std::min(trial.corner, data.shape().rows);
  ConstView last = data.view().band(data.shape().rows - rows, rows);
  std::vector<std::byte> copy(last.stride * rows);
  if (data.location() != Location::host) {
    device->download(copy.data(), last.data, copy.size());
    last.data = copy.data();
  }
  std::vector<double> corner;
  for (int y = 0; y < rows; ++y) {
    for (int x = std::max(last.width - trial.corner, 0); x < last.width; ++x)
      corner.push_back(last.at(x, y));
  }
  return corner;
}

class Large : public ::testing::TestWithParam<std::size_t> {};

TEST_P(Large, TheLastCornerIsRight) {
  const Trial& trial = trials()[GetParam()];
  const char* wanted = std::getenv("WARPLIGHT_LARGE_TESTS");
  if (wanted == nullptr) GTEST_SKIP() << "WARPLIGHT_LARGE_TESTS is not set";
  Device* device = wanted == std::string_view("gpu") ? test_gpu() : nullptr;
  const bool needs_both = trial.witness == Witness::other_device;
  if (needs_both && device == nullptr) GTEST_SKIP() << "the GPU's run covers this one";

  const std::vector<double> got = last_corner(trial, kLarge, device);
  const std::vector<double> expected =
      needs_both ? last_corner(trial, kLarge, nullptr) : last_corner(trial, kSmall, device);
  ASSERT_EQ(got.size(), expected.size());
  // An index that wraps gives black or another part of the noise, not a difference of rounding.
  const double allowed = 0.005 * std::ranges::max(expected);
  for (std::size_t i = 0; i < got.size(); ++i) ASSERT_NEAR(got[i], expected[i], allowed) << i;
}

INSTANTIATE_TEST_SUITE_P(, Large, ::testing::Range<std::size_t>(0, trials().size()),
                         [](const auto& test) {
                           const std::string& specs = trials()[test.index].specs;
                           const std::string last = split(specs, '|').back();
                           return fmt::format("{}_{}", last.substr(0, last.find(':')), test.index);
                         });

TEST(LargeData, IsTriedOrRefusedByEveryOperation) {
  std::set<std::string> tried;
  for (const Trial& trial : trials()) {
    for (const Step& step : steps_of(split(trial.specs, '|'))) tried.insert(step.operation);
  }
  for (const std::string& name : ops::catalog().names()) {
    for (const Operation* operation : ops::catalog().overloads(name)) {
      std::vector<Layout> inputs;
      for (const Port& input : operation->inputs) {
        const bool sparse = input.kind == Kind::sparse;
        if (!sparse) inputs.push_back({{input.kind, input.dtypes.front(), kLarge, kLarge}});
      }
      if (tried.contains(name) || inputs.empty()) continue;
      ASSERT_TRUE(operation->layout) << name;
      const Request request(Arguments(operation->parameters, {}), inputs);
      EXPECT_THAT(error_from([&] { operation->layout(request); }),
                  ::testing::ContainsRegex(kRefusal))
          << name;
    }
  }
  EXPECT_THAT(error_from([] { result_of({}, {"blobs:rows=1000000000,cols=4"}); }),
              ::testing::ContainsRegex(kRefusal));
}

}  // namespace
}  // namespace warplight::testing
