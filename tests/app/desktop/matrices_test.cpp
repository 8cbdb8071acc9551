// An engineer's work with a sparse matrix, and the bundled samples.

#include <QLabel>
#include <set>

#include "compute/core/value/statistics.hpp"
#include "tests/app/desktop/window.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

class Matrices : public Window {
 protected:
  std::string text_of(const char* label) { return find<QLabel>(label).text().toStdString(); }

  void wait_for_structure() {
    const auto* label = window->findChild<QLabel*>("structure");
    wait_for([&] { return label->isVisible() && label->isEnabled(); });
  }

  std::size_t colours_off_the_diagonal() {
    std::set<QRgb> colours;
    for (int x = 60'000; x < 80'000; x += 2000) colours.insert(colour_at(x, 30'000).rgb());
    return colours.size();
  }

  double distance_from_ones() {
    const ChannelStatistics x = statistics_of(result().host()).front();
    return std::max(x.most - 1, 1 - x.least);
  }
};

TEST_F(Matrices, OpenReorderAndSolveASparseSystem) {
  // A Matrix Market file has no b, so b is A·1 and x is all ones.
  io::write_file(folder / "plate.mtx", session::read_sample("sample:plate").value);
  start({});
  command_with_file("Open", folder / "plate.mtx");
  wait_for_structure();
  EXPECT_EQ(text_of("structure"), "1-norm 8\n∞-norm 8\nSymmetric");
  photograph("sparse-opened");

  EXPECT_GT(colours_off_the_diagonal(), 1);
  add_step("reorder");
  EXPECT_THAT(text_of("figures"), HasSubstr("bandwidth after: 300"));
  EXPECT_EQ(colours_off_the_diagonal(), 1);
  command("Side by side");
  photograph("sparse-reordered");
  command("Single");

  add_step("cg");
  EXPECT_LT(distance_from_ones(), 1e-5);
  EXPECT_THAT(text_of("figures"), HasSubstr("residual"));
  type_number("max_iterations", "5");
  ASSERT_TRUE(window->evaluator().frame()->failure);
  EXPECT_THAT(window->evaluator().frame()->failure->message, HasSubstr("did not converge"));
  photograph("sparse-unconverged");

  command("Remove step");
  add_step("solve");
  EXPECT_LT(distance_from_ones(), 1e-9);
}

TEST_F(Matrices, ASolverRaceSplitsItsTimes) {
  if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  start({.steps = steps_of({"poisson:size=1000", "cg"})});
  command("Race");
  wait_for([&] { return window->timings().scoreboard().solver.has_value(); });
  photograph("solver-race");
  const SolverRace race = window->timings().scoreboard().solver.value_or(SolverRace{});
  EXPECT_TRUE(race.is_fair());
  EXPECT_NEAR(race.gpu.iterations, race.cpu.iterations, 20);
  EXPECT_GT(race.gpu.upload_ms, race.gpu.exchange_ms);
  EXPECT_GT(race.gpu.exchange_ms, 0);
  EXPECT_GT(race.gpu.iterations_ms, race.gpu.set_up_ms);
  EXPECT_EQ(race.cpu.upload_ms, 0);
}

TEST_F(Matrices, EverySampleRuns) {
  for (const session::Sample& sample : session::samples()) {
    start(session::document_of(sample));
    EXPECT_FALSE(window->evaluator().frame()->failure) << sample.path;
    EXPECT_EQ(window->evaluator().frame()->report.steps.size(), sample.specs.size());
    photograph(("sample-" + sample.path.substr(sample.path.find(':') + 1)).c_str());
  }
}

}  // namespace
}  // namespace warplight::testing
