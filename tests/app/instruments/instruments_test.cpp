#include <nlohmann/json.hpp>

#include "app/instruments/exports.hpp"
#include "app/instruments/page.hpp"
#include "app/instruments/profile.hpp"
#include "compute/core/facts/column.hpp"
#include "compute/core/value/noise.hpp"
#include "compute/io/io.hpp"
#include "compute/ops/operations.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

using namespace instruments;
using Bound = Verdict::Bound;

constexpr Peaks kPeaks{true, 1000, 10'000, 5000, 100'000, 0.005};

Verdict verdict_on(double ms, Cost cost) {
  return verdict_of({"k", Activity::kernel, ms, cost}, kPeaks).value();
}

TEST(Verdict, NamesTheNearestRoof) {
  EXPECT_EQ(verdict_on(1, {8e8, 1e9}).sentence, "Bound by memory, at 80% of the roof.");
  EXPECT_EQ(verdict_on(1, {1e8, 5e9}).sentence, "Bound by arithmetic, at 50% of the roof.");
  EXPECT_EQ(verdict_on(1, {1e8, 4e9, DType::f64}).share, 0.8);
  EXPECT_THAT(verdict_on(1, {1e8, 6e10}).sentence, HasSubstr("60% of the tensor cores' roof"));
  EXPECT_EQ(verdict_on(0.007, {1e6, 1e6}).bound, Bound::launch);
  EXPECT_EQ(verdict_of({"up", Activity::transfer, 1}, kPeaks)->bound, Bound::transfer);
  EXPECT_FALSE(verdict_of({"elsewhere", Activity::cpu, 1, {1e6, 1e6}}, kPeaks));
}

TEST(Roofline, BendsWhereTheRoofsMeet) {
  const render::LineChart chart =
      roofline_of(kPeaks, std::vector<Timing>{{"k", Activity::kernel, 2, {1e9, 4e9}},
                                              {"copy", Activity::kernel, 1, {1e9}}});
  EXPECT_EQ(chart.curves.back().points[1], (render::Point{10, 10'000}));
  ASSERT_EQ(chart.marks.size(), 1);
  EXPECT_EQ(chart.marks[0].at, (render::Point{4, 2000}));
}

TEST(Roofline, MeasuredPeaksLieNearTheNominalOnes) {
  if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  const Peaks peaks = peaks_of(test_gpu());
  const DeviceInfo& gpu = test_gpu()->info();
  EXPECT_NEAR(peaks.gigabytes_per_second / gpu.peak_gigabytes_per_second, 0.85, 0.2);
  EXPECT_NEAR(peaks.f32_gigaflops / gpu.peak_f32_gigaflops, 0.95, 0.25);
  EXPECT_NEAR(peaks.f64_gigaflops / gpu.peak_f64_gigaflops, 0.95, 0.25);
  EXPECT_LT(peaks.launch_ms, 0.02);
}

Trace trace_steps(const std::vector<std::string>& specs) {
  return trace_of(outcome_of(noise_of(Shape::matrix(DType::f64, 600, 600), 1), specs), test_gpu());
}

std::vector<std::string> names_within(const Trace& trace, const std::string& step) {
  const Timing& whole = *std::ranges::find_if(
      trace.steps, [&](const Timing& one) { return one.name.starts_with(step); });
  std::vector<std::string> names;
  for (const Trace::Event& event : trace.events) {
    if (event.step != whole.name) continue;
    EXPECT_GE(event.timing.start_ms, whole.start_ms - 0.05) << event.timing.name;
    EXPECT_LE(event.timing.end_ms(), whole.end_ms() + 0.05) << event.timing.name;
    names.push_back(event.timing.name);
  }
  return names;
}

TEST(Trace, PutsEachRowWithinItsStep) {
  const Trace trace = trace_steps({"transpose", "horner:variant=cpu"});
  EXPECT_EQ(names_within(trace, "1. transpose").size(), 1);
  EXPECT_THAT(names_within(trace, "2. horner, cpu"), ElementsAre("horner"));
  EXPECT_THAT(timeline_of(trace).lanes, Contains("CPU"));
}

TEST(Trace, NamesTheKernelsInsideLibrariesOrFallsBackToEvents) {
  if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  const std::vector<std::string> specs = {"matmul:with=@input,variant=cublas", "lu", "fft"};
  setenv("WARPLIGHT_CUPTI", "0", 1);
  const Trace plain = trace_steps(specs);
  unsetenv("WARPLIGHT_CUPTI");
  EXPECT_THAT(plain.method, HasSubstr("CUDA events"));
  EXPECT_EQ(names_within(plain, "1. matmul").size(), 1);
  EXPECT_THAT(names_within(plain, "upload"), ElementsAre("upload"));

  const Trace recorded = trace_steps(specs);
  if (!recorded.method.starts_with("Recorded")) GTEST_SKIP() << recorded.method;
  EXPECT_THAT(names_within(recorded, "1. matmul"), Contains(HasSubstr("gemm")));
  EXPECT_THAT(names_within(recorded, "2. lu"), Contains(HasSubstr("getrf")));
  EXPECT_THAT(names_within(recorded, "3. fft"), Contains(HasSubstr("_fft")));
  EXPECT_THAT(names_within(recorded, "download"), Contains("download"));
}

Sweep sweep_of(const std::string& parameter, const std::vector<std::string>& values) {
  Sweep sweep{parameter};
  run_sweep({noise_of(Shape::image(DType::u8, 300, 200, 3), 1), steps_of({"gaussian"})}, parameter,
            values, test_gpu(), {},
            [&](const SweepPoint& point) { sweep.points.push_back(point); });
  return sweep;
}

TEST(Sweep, TimesEachVariantThatCanRun) {
  const Sweep sweep = sweep_of("variant", {});
  ASSERT_EQ(sweep.points.size(), 6);
  for (const SweepPoint& point : sweep.points) {
    if (point.name == "tensor" && test_gpu() != nullptr) continue;  // It depends on the card.
    const bool runs = point.name == "cpu" || test_gpu() != nullptr;
    EXPECT_EQ(point.ms.count >= 3, runs) << point.name;
    EXPECT_EQ(point.remark == "no GPU", !runs);
  }
}

TEST(Sweep, GoesOnPastABadValue) {
  const Sweep sweep = sweep_of("sigma", {"1", "wide", "30"});
  EXPECT_THAT(sweep.points.at(1).remark, HasSubstr("sigma"));
  EXPECT_GT(sweep.points.at(2).ms.least, sweep.points.at(0).ms.least);
  EXPECT_THAT(values_to_sweep(integer("n", 1).range(1, 3)), ElementsAre("1", "2", "3"));
}

TEST(Sweep, IsSetAgainstItsBaseline) {
  const Sweep sweep{
      "variant", {{"new", "", {2, 1.5, 2.5, 0, 9}}}, SweepPoint{"old", "", {6, 6, 6, 0, 3}}};
  EXPECT_THAT(table_of(sweep).rows.at(0),
              ElementsAre("new", "2.00 ms", "1.50 ms", "50%", "9", "3.0× faster", ""));
}

Dossier dossier_about(const std::string& name) {
  const Timing row{name, Activity::kernel, 2, {1e9, 4e9}, 1.5};
  return {name,
          {"card",
           "2026-01-02 03:04",
           {name},
           kPeaks,
           {{{name, Activity::kernel, 4}}, {{"Stream 1", name, row}}},
           {{name, row, verdict_of(row, kPeaks)}}},
          {"variant", {{name, name, {2, 1, 3, 3, 5}}}},
          device_page(nullptr, kPeaks)};
}

TEST(Export, CsvReadsBackAndHoldsNoFormula) {
  const std::string name = "=cmd|\"a,b\"\n.png";
  const std::string csv = to_csv(dossier_about(name));
  EXPECT_THAT(csv, Not(HasSubstr(",\"=")));
  const Value table = io::read_bytes(std::as_bytes(std::span(csv)), "t.csv").value;
  ASSERT_EQ(table.shape().rows, 3);
  EXPECT_THAT(table.facts().columns->at(2).words, ElementsAre(name));
  EXPECT_EQ(table.facts().columns->at(12).name, "gb_per_s");
  EXPECT_EQ(table.host().view().at(12, 0), 500);
}

TEST(Export, ALatin1NameSpoilsNothing) {
  const Dossier dossier = dossier_about("caf\xE9 2×2.png");
  for (const auto write :
       std::array<std::string (*)(const Dossier&), 4>{to_html, to_csv, to_json, to_chrome_trace}) {
    EXPECT_THAT(write(dossier), HasSubstr("café 2×2.png"));
  }
  EXPECT_EQ(to_html(dossier), to_html(dossier_about("café 2×2.png")));
}

TEST(Export, JsonAndTraceAreValidWithAnyName) {
  const Dossier dossier = dossier_about("\"\\\xFF");
  const auto json = nlohmann::json::parse(to_json(dossier));
  EXPECT_EQ(json["input"], "\"\\ÿ");
  EXPECT_EQ(json["kernels"][0]["bound"], "memory");
  EXPECT_EQ(json["comparison"][0]["min_ms"], 1);
  const auto event = nlohmann::json::parse(to_chrome_trace(dossier))["traceEvents"].back();
  EXPECT_EQ(event["ph"], "X");
  EXPECT_EQ(event["ts"], 1500);
  EXPECT_EQ(event["dur"], 2000);
}

TEST(Export, HtmlKeepsNamesAsTextAndNeedsNoOtherFile) {
  const std::string html = to_html(dossier_about("</title><img src=x onerror=alert(1)>"));
  for (const char* markup : {"<img", "<script", "<link", "http:", "https:"})
    EXPECT_THAT(html, Not(HasSubstr(markup)));
  EXPECT_THAT(html, HasSubstr("&#60;img src=x"));
  EXPECT_THAT(html, HasSubstr("Measured on card, 2026-01-02 03:04."));
  Page page("");
  page.jpeg(std::as_bytes(std::span("sure.", 5)), "\"");
  EXPECT_THAT(page.html(), HasSubstr(R"(alt="&#34;" src="data:image/jpeg;base64,c3VyZS4=")"));
}

TEST(DevicePage, TellsWhatACardEnables) {
  EXPECT_THAT(features_of(75), ElementsAre("f16 tensor cores"));
  EXPECT_THAT(features_of(90), Contains("wgmma"));
  EXPECT_THAT(features_of(120), Not(Contains("wgmma")));
  if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  EXPECT_THAT(device_page(&test_gpu()->info(), {}).rows,
              Contains(ElementsAre("Temperature", ::testing::MatchesRegex("[1-9][0-9] °C"))));
}

}  // namespace
}  // namespace warplight::testing
