// Users' code on the GPU where there is one, and on the CPU in any case.

#include <fstream>
#include <thread>

#include <fmt/format.h>
#include <unistd.h>

#include "app/session/code.hpp"
#include "app/session/samples.hpp"
#include "compute/core/error.hpp"
#include "compute/core/posix.hpp"
#include "compute/core/value/difference.hpp"
#include "compute/core/value/noise.hpp"
#include "compute/ops/operations.hpp"
#include "compute/user/run.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

std::string kernel(const std::string& source, Settings settings = {},
                   const std::string& with = {}) {
  settings["source"] = source;
  Step step{.operation = "kernel", .settings = std::move(settings)};
  assign(step, "with", with);
  return to_spec(step);
}

std::string source_of(const std::string& name) { return session::Template{name}.source(); }

double distance(const Value& a, const Value& b) { return difference_between(a, b).share(); }

/// The parameter is the variant.
class UsersCode : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() != "cpu" && test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  }

  static engine::Outcome run(const Value& input, const std::string& spec,
                             const NamedValues& others = {}) {
    return outcome_of(input, {spec + ",variant=" + GetParam()}, others);
  }

  static std::string pixel(const std::string& body, const Settings& settings = {}) {
    return kernel("float pixel(int x, int y, Texture a) {\n" + body + "\n  return a.at(x, y).x;\n}",
                  settings);
  }

  /// Breaks it, and expects the next run to be whole and prompt.
  std::string fault_of(const std::string& body, const Settings& settings = {}) {
    run(input, pixel(""));
    std::string message = error_from([&] { run(input, pixel(body, settings)); });
    const Stopwatch watch;
    EXPECT_EQ(rows_of(run(input, pixel("")).result), rows_of(input));
    RecordProperty("recovery_ms", static_cast<int>(watch.elapsed_ms()));
    return message;
  }

  Value input = matrix_of({{1, 2, 3}, {4, 5, 6}}, DType::f32);
};

TEST_P(UsersCode, AVoxelFunctionBlendsAlongAllThreeAxes) {
  const Value ramp =
      filled(Shape::image(DType::f32, 6, 5, 2).stacked(1, 4),
             [](int x, int row, int c) { return x + 10 * (row % 5) + 100 * (row / 5) + 1000 * c; });
  const Value moved = run(ramp, kernel("float voxel(int x, int y, int z, Volume a) {\n"
                                       "return tex3D<float>(a, x + 1.0f, y + 0.75f, z + 1.0f); }"))
                          .result;
  ASSERT_EQ(moved.shape(), ramp.shape());
  EXPECT_NEAR(moved.host().view().at(2, 5 + 1, 1), 1112 + 0.5 + 2.5 + 50, 1e-3);
  EXPECT_NEAR(moved.host().view().at(2, 15 + 1, 0), 312 + 0.5 + 2.5, 1e-3)
      << "the last plane repeats";
  EXPECT_THAT(
      error_from([&] { run(ramp, kernel("float pixel(int x, int y, Volume a) { return 0; }")); }),
      HasSubstr("voxel"));
}

TEST_P(UsersCode, AFormulaKeepsAMatrixsPrecision) {
  const Value a = matrix_of({{1 + 0x1p-40, -2}});
  EXPECT_EQ(rows_of(run(a, "expr:code=\"max(a * b, 0) + k * x\",with=b,k=10",
                        {{"b", matrix_of({{3, 4}})}})
                        .result),
            (Rows{{3 + 0x3p-40, 10}}));
  EXPECT_THAT(error_from([&] { run(a, "expr:code=a*b"); }), HasSubstr("second input"));
  EXPECT_THAT(error_from([&] {
                run(a, "expr:code=a*b,with=b", {{"b", input}});
              }),
              HasSubstr("one size"));
}

TEST_P(UsersCode, AFormulaScalesIntegersSaturatesAndKeepsAlpha) {
  const Value image =
      filled(Shape::image(DType::u8, 3, 1, 2),
             [](int x, int, int c) { return c == 0 ? 100 * x : 7; }, {.alpha = Alpha::straight});
  EXPECT_EQ(rows_of(run(image, "expr:code=2*a-0.2").result), (Rows{{0, 7, 149, 7, 255, 7}}));
}

TEST_P(UsersCode, ATextureBlendsAndMakesEachBorder) {
  const std::string source =
      "float pixel(int x, int y, Texture a) { return tex2D<float>(a, x - 0.75f, y + 0.5f); }";
  const Value row = matrix_of({{8, 16, 32, 64}}, DType::f32);
  for (const auto& [border, first, second] :
       {std::tuple{"clamp", 8, 8}, {"mirror", 10, 8}, {"wrap", 56, 22}, {"zero", 0, 6}}) {
    EXPECT_THAT(rows_of(run(row, kernel(source, {{"border", border}})).result)[0],
                ElementsAre(first, second, 14, 28))
        << border;
  }
}

TEST_P(UsersCode, SlidersAndTheTimeReachTheCode) {
  const std::string source =
      "float gamma = 2;  // @slider 0 9\nint n = 1;  // @slider 0 9\nfloat pixel(int, int, "
      "Texture) { return gamma + 10 * n + 100 * time; }";
  EXPECT_THAT(rows_of(run(input, kernel(source)).result), Each(Each(12)));
  EXPECT_THAT(
      rows_of(run(input, kernel(source, {{"gamma", "0.5"}, {"n", "4"}, {"time", "3"}})).result),
      Each(Each(340.5)));
  EXPECT_THAT(error_from([&] {
                run(input, kernel(source, {{"gama", "1"}}));
              }),
              HasSubstr("did you mean \"gamma\""));
}

TEST_P(UsersCode, IsTimedApartFromItsCopies) {
  const StepReport report = run(input, pixel("")).report.steps.at(0);
  EXPECT_EQ(report.kernels.front().name, "copy in");
  EXPECT_EQ(report.kernels.back().name, "copy out");
  const auto own = std::ranges::find(report.kernels, user::kOwnRow, &Timing::name);
  ASSERT_NE(own, report.kernels.end());
  EXPECT_GT(own->ms, 0);
  EXPECT_EQ(report.findings.listing(user::kPtxListing).empty(), GetParam() == "cpu");
}

TEST_P(UsersCode, AMistakeHasItsPlace) {
  EXPECT_THAT(error_from([&] { run(input, pixel("  x += nothing;")); }),
              HasSubstr("line 2, column 8: "));
}

TEST_P(UsersCode, PrintsToABoundedConsole) {
  const auto printed = [](const Value& value, const std::string& body) {
    return run(value, pixel(body)).report.steps.at(0).findings.listing(user::kConsoleListing);
  };
  EXPECT_EQ(printed(input, R"(if (x == 2 && y == 1) printf("got %g\n", a.at(x, y).x);)"),
            "got 6\n");
  const std::string flood =
      printed(noise_of(Shape::matrix(DType::f32, 100, 100), 1), R"(printf("%60d\n", x);)");
  EXPECT_LT(flood.size(), 66'000);
  EXPECT_THAT(flood, HasSubstr(" more"));
}

TEST_P(UsersCode, SurvivesAnIllegalAccess) {
  EXPECT_THAT(fault_of("*reinterpret_cast<volatile int*>(8L * a.width) = 1;"),
              HasSubstr("illegal memory access"));
}

TEST_P(UsersCode, SurvivesAFailedAssert) {
  EXPECT_THAT(fault_of("\nassert(x < 2);"), HasSubstr("line 3, column 1: assert(x < 2) failed"));
}

TEST_P(UsersCode, IsStoppedAtTheTimeLimit) {
  // On a GPU, which others may share, the loop ends by itself within 10 s.
  const std::string loop =
      GetParam() == "cpu"
          ? "for (volatile int i = 0; i >= 0;) {}"
          : "for (const long long start = clock64(); clock64() - start < 8'000'000'000;) {}";
  EXPECT_THAT(fault_of(loop, {{"time_limit", "0.3"}}), HasSubstr("past the time limit of 0.3 s"));
}

TEST_P(UsersCode, RunsEveryPixelTemplate) {
  const Value cat = session::read_sample("sample:cat").value;
  EXPECT_EQ(distance(run(cat, kernel(source_of("vignette"), {{"strength", "0"}})).result, cat), 0);
  EXPECT_EQ(distance(run(cat, kernel(source_of("ripple"), {{"height", "0"}})).result, cat), 0);
  for (const char* name : {"vignette", "ripple", "edges", "julia", "printing"}) {
    EXPECT_GT(distance(run(cat, kernel(source_of(name))).result, cat), 0.1) << name;
  }
  const Value numbers = noise_of(Shape::matrix(DType::f32, 40, 50), 1);
  EXPECT_LT(
      distance(run(numbers, kernel(source_of("edges"))).result, result_of(numbers, {"sobel"})),
      1e-5);
}

INSTANTIATE_TEST_SUITE_P(On, UsersCode, ::testing::Values("cpu", "nvrtc"),
                         [](const auto& named) { return named.param; });

TEST(WholeKernel, SaysThatItNeedsTheGpu) {
  EXPECT_THAT(error_from([] {
                result_of(matrix_of({{1}}), {kernel(source_of("reduction")) + ",variant=cpu"});
              }),
              HasSubstr("needs the GPU"));
}

void expect_templates_to_match_the_built_in_steps() {
  const Value a = noise_of(Shape::matrix(DType::f64, 67, 45), 1);
  const NamedValues others = {{"b", noise_of(Shape::matrix(DType::f64, 45, 33), 2)}, {"a", a}};
  for (const auto& [name, with, built_in] : {std::tuple{"product", "a", "multiply:with=a"},
                                             {"matmul", "b", "matmul:with=b"},
                                             {"transpose", "", "transpose"},
                                             {"reduction", "", "reduce"}}) {
    EXPECT_LT(distance(result_of(a, {kernel(source_of(name), {}, with)}, others),
                       result_of(a, {built_in}, others)),
              1e-12)
        << name;
  }
  const Value cat = session::read_sample("sample:cat").value;
  EXPECT_LE(distance(result_of(cat, {kernel(source_of("blur"), {{"block_x", "16"}})}),
                     result_of(cat, {"box:radius=4"})),
            1.0 / 255);
  EXPECT_EQ(rows_of(result_of(cat, {kernel(source_of("histogram")), "reduce"}))[0][0], 451 * 300);
}

TEST(WholeKernel, TemplatesMatchTheBuiltInSteps) {
  if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  expect_templates_to_match_the_built_in_steps();
}

TEST(WholeKernel, RunsThroughSharedMemoryWhereIpcIsMissing) {
  if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  user::release_children();
  setenv("WARPLIGHT_IPC", "0", 1);
  expect_templates_to_match_the_built_in_steps();
  const StepReport report = outcome_of(matrix_of({{1}}), {"expr"}).report.steps.at(0);
  EXPECT_EQ(std::ranges::count(report.kernels, Activity::transfer, &Timing::activity), 4);
  unsetenv("WARPLIGHT_IPC");
  user::release_children();
}

TEST(WholeKernel, ReportsItsResources) {
  if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  const Value a = noise_of(Shape::matrix(DType::f32, 100, 100), 1);
  const engine::Outcome tiled = outcome_of(a, {kernel(source_of("transpose"))});
  EXPECT_EQ(figure_of(tiled, "shared bytes"), 32 * 33 * 4);
  EXPECT_EQ(figure_of(tiled, "spilled bytes"), 0);
  EXPECT_GT(figure_of(tiled, "registers"), 4);
  EXPECT_GT(figure_of(tiled, "occupancy"), 0.5);
  const std::string crowded = R"(__global__ void __launch_bounds__(1024) go(Input a, Output out) {
    float kept[100] = {};
    for (int y = 0; y < a.height; ++y) {
      _Pragma("unroll") for (int i = 0; i < 100; ++i) kept[i] = kept[i] * a.at(i, y) + i;
    }
    _Pragma("unroll") for (int i = 0; i < 100; ++i) out.set(i, 0, kept[i]);
  })";
  EXPECT_GT(figure_of(outcome_of(a, {kernel(crowded)}), "spilled bytes"), 0);
}

TEST(Child, EndsWithItsParentEvenInALoop) {
  user::release_children();
  TemporaryFolder folder;
  const std::string source = fmt::format(
      R"(extern "C" int getpid(); extern "C" int getppid(); extern "C" int kill(int, int);
    extern "C" int creat(const char*, int); extern "C" int dprintf(int, const char*, ...);
    float pixel(int, int, Texture) {{
      dprintf(creat("{}", 0600), "%d", getpid());
      kill(getppid(), 9);
      for (volatile int i = 0; i >= 0;) {{}}
      return 0;
    }})",
      (folder / "pid").string());
  const pid_t parent = fork();
  if (parent == 0) {
    engine::Executor(ops::catalog(), nullptr, {})
        .run({matrix_of({{1}}), steps_of({kernel(source)})});
    std::_Exit(0);
  }
  EXPECT_TRUE(WIFSIGNALED(reap(parent)));
  const std::string stat = "/proc/" + contents_of(folder / "pid") + "/stat";
  const auto is_running = [&] {
    std::string word;
    return std::ifstream(stat) >> word >> word >> word && word != "Z";
  };
  for (int turn = 0; turn < 200 && is_running(); ++turn)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_FALSE(is_running());
}

}  // namespace
}  // namespace warplight::testing
