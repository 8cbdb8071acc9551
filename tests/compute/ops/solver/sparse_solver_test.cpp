#include <fmt/format.h>

#include "compute/io/io.hpp"
#include "tests/compute/ops/solver/systems.hpp"

namespace warplight::testing {
namespace {

Value sparse_of(const Rows& rows) { return result_of(matrix_of(rows), {"sparse"}); }

/// Second differences along a line, with `drift` to make them unsymmetric. Point i of the line is
/// row i·`stride`.
Value chain_matrix(int side, double drift = 0, int stride = 1) {
  Rows rows(side, std::vector<double>(side));
  for (int i = 0; i < side; ++i) {
    std::vector<double>& row = rows[i * stride % side];
    row[i * stride % side] = 2;
    if (i > 0) row[(i - 1) * stride % side] = -1 - drift;
    if (i + 1 < side) row[(i + 1) * stride % side] = -1 + drift;
  }
  return sparse_of(rows);
}

Value poisson_grid(int side) { return result_of({}, {fmt::format("poisson:size={}", side)}); }

double iterations_of(const Value& a, const std::string& spec) {
  return figure_of(outcome_of(a, {spec}), "iterations");
}

TEST(SparseSolvers, FindTheParabolaOfAHangingChainAtAnyScale) {
  for (const double scale : {1.0, 1e-200, 1e200}) {
    const Shape column = Shape::matrix(DType::f64, 20, 1);
    const Value b = filled(column, [&](int, int, int) { return 2 * scale; });
    const Value x = filled(column, [&](int, int y, int) { return scale * (y + 1) * (20 - y); });
    const Value a = chain_matrix(20);
    for (const std::string name : {"solve", "cg", "bicgstab", "gmres"}) {
      SCOPED_TRACE(fmt::format("{} at {}", name, scale));
      EXPECT_LT(distance_between(result_of(a, {name + ":with=b"}, {{"b", b}}), x), 1e-7);
      EXPECT_LT(distance_between(result_of(with_b_from_file(a, b), {name}), x), 1e-7);
    }
  }
}

TEST(IterativeSolvers, TakeAsManyIterationsAsTheoryAllows) {
  // One for each distinct eigenvalue, and one if the preconditioner is exact.
  const Value diagonal = sparse_of({{1, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, 5, 0}, {0, 0, 0, 5}});
  for (const std::string name : {"cg", "bicgstab", "gmres"}) {
    SCOPED_TRACE(name);
    EXPECT_EQ(iterations_of(diagonal, name + ":precondition=none"), 3);
    EXPECT_EQ(iterations_of(diagonal, name + ":precondition=jacobi"), 1);
    EXPECT_EQ(iterations_of(chain_matrix(50), name + ":precondition=ic0"), 1);
    EXPECT_EQ(iterations_of(chain_matrix(50, name == "cg" ? 0 : 0.3), name + ":precondition=ilu0"),
              1);
  }
}

TEST(IterativeSolvers, TakeAsManyIterationsAsSciPy) {
  const Value grid = poisson_grid(32);
  EXPECT_NEAR(iterations_of(grid, "cg:precondition=none"), 62, 1);
  EXPECT_NEAR(iterations_of(grid, "gmres:precondition=none"), 128, 1);
  EXPECT_LT(iterations_of(grid, "cg:precondition=ic0"), 0.6 * 62);
}

TEST(IterativeSolvers, ReportEachIterationAndTheTrueResidual) {
  const Value a = poisson_grid(24);
  const Value b = ones(a.shape().rows);
  for (const std::string name : {"cg", "bicgstab", "gmres"}) {
    SCOPED_TRACE(name);
    const engine::Outcome outcome = outcome_of(a, {name + ":with=b,tol=1e-6"}, {{"b", b}});
    const std::vector<double>& plotted = findings_of(outcome).series.at(0).values;
    EXPECT_EQ(plotted.size(), figure_of(outcome, "iterations"));
    EXPECT_GT(plotted[plotted.size() - 2], 1e-6);
    EXPECT_LE(plotted.back(), 1e-6);
    const Request request({}, {});
    const std::vector inputs = {a, b};
    EXPECT_NEAR(figure_of(outcome, "residual"),
                ops::solver::sparse_residual({request, inputs, {&outcome.result, 1}}), 1e-13);
    EXPECT_THAT(outcome.report.steps.back().kernels,
                ::testing::ElementsAre(::testing::Field(&Timing::name, "set-up"),
                                       ::testing::Field(&Timing::name, "iterations")));
  }
}

TEST(IterativeSolvers, SayWhenTheyDoNotConverge) {
  const Value grid = poisson_grid(24);
  for (const std::string name : {"cg", "bicgstab", "gmres"}) {
    SCOPED_TRACE(name);
    EXPECT_THAT(refusal_of(grid, {name + ":max_iterations=5"}), HasSubstr("did not converge"));
    const engine::Outcome cut_short = outcome_of(grid, {name + ":max_iterations=5,partial=true"});
    EXPECT_EQ(figure_of(cut_short, "iterations"), 5);
    EXPECT_THAT(findings_of(cut_short), has_note("did not converge"));
    EXPECT_THAT(refusal_of(grid, {name + ":with=b,tol=1e-16"}, {{"b", ones(576)}}),
                HasSubstr("no longer falls"));
  }
  for (const std::string name : {"bicgstab", "gmres"}) {
    const engine::Outcome hopeless =
        outcome_of(sparse_of({{1, 0}, {0, 0}}), {name + ":with=b,partial=true"}, {{"b", ones(2)}});
    EXPECT_THAT(findings_of(hopeless), has_note("did not converge"));
    EXPECT_TRUE(std::isfinite(ops::solver::elements_of(hopeless.result).largest()));
  }
}

TEST(IterativeSolvers, RepairAnIncompleteFactorisationThatBreaksDown) {
  // Kershaw's matrix is positive definite, but its last incomplete pivot is negative.
  const Value kershaw = sparse_of({{3, -2, 0, 2}, {-2, 3, -2, 0}, {0, -2, 3, -2}, {2, 0, -2, 3}});
  const engine::Outcome outcome = outcome_of(kershaw, {"cg:precondition=ic0"});
  EXPECT_THAT(findings_of(outcome), has_note("broke down"));
  EXPECT_LT(distance_between(outcome.result, ones(4)), 1e-7);
}

TEST(SparseSolvers, NameWhatIsWrongWithTheMatrix) {
  for (const char* name : {"solve", "cg", "bicgstab", "gmres"}) {
    EXPECT_THAT(refusal_of(sparse_of({{1, 2}}), {name}), HasSubstr("not square"));
    EXPECT_THAT(refusal_of(sparse_of({{1, 0}, {0, HUGE_VAL}}), {name}),
                HasSubstr("NaN or infinity"));
  }
  EXPECT_THAT(refusal_of(chain_matrix(9, 0.1), {"cg"}), HasSubstr("not symmetric"));
  EXPECT_THAT(refusal_of(sparse_of({{3, 0}, {0, -1}}), {"cg:precondition=none"}),
              HasSubstr("indefinite"));
  EXPECT_THAT(refusal_of(sparse_of({{3, 0}, {0, -1}}), {"gmres:precondition=ic0"}),
              HasSubstr("not positive definite"));
  const Value swap = sparse_of({{0, 1}, {2, 0}});
  EXPECT_THAT(refusal_of(swap, {"gmres:precondition=ilu0"}), HasSubstr("zero in 2 of 2 rows"));
  EXPECT_LT(distance_between(result_of(swap, {"gmres"}), ones(2)), 1e-14);
  for (const Rows& singular : {Rows{{0, 0}, {0, 0}}, Rows{{1, 0}, {1, 0}},
                               Rows{{0.1, 0.2, 0.3}, {0.4, 0.5, 0.6}, {0.7, 0.8, 0.9}}}) {
    EXPECT_THAT(refusal_of(sparse_of(singular), {"solve"}), HasSubstr("singular"));
  }
  EXPECT_THAT(refusal_of(sparse_of({{0, 0}, {0, 0}}), {"cg"}), HasSubstr("b is zero"));
}

TEST(SparseSolvers, AgreeWithLapackAndEachOtherOnRealMatrices) {
  const auto folder = corpus_folder();
  if (!folder) GTEST_SKIP() << "set WARPLIGHT_CORPUS to the folder of public test files";
  // The condition numbers are NumPy's.
  for (const auto& [file, condition] :
       {std::pair{"bcsstk13.mtx", 1.1e10}, {"1138_bus.mtx", 8.6e6}}) {
    SCOPED_TRACE(file);
    const Value a = io::read_file(*folder / "matrices" / file).value;
    const Value by_lapack = result_of(a, {"dense", "solve:variant=cpu"});
    const Value direct = result_of(a, {"solve"});
    const double rounding = condition * 0x1p-52;
    EXPECT_LT(distance_between(by_lapack, ones(a.shape().rows)), rounding);
    EXPECT_LT(distance_between(result_of(a, {"dense", "solve"}), by_lapack), rounding);
    EXPECT_LT(distance_between(direct, by_lapack), rounding);
    for (const std::string preconditioner : {"jacobi", "ic0"}) {
      const engine::Outcome outcome =
          outcome_of(a, {"cg:tol=1e-13,precondition=" + preconditioner});
      EXPECT_LE(figure_of(outcome, "residual"), 1e-13);
      EXPECT_LT(distance_between(outcome.result, by_lapack), condition * 1e-13);
      EXPECT_LT(distance_between(outcome.result, direct), condition * 1e-13);
    }
  }
}

TEST(Reorder, StraightensAShuffledChainAndKeepsAGridNarrow) {
  const engine::Outcome chain = outcome_of(chain_matrix(101, 0, 37), {"reorder"});
  EXPECT_EQ(figure_of(chain, "bandwidth before"), 64);
  EXPECT_EQ(figure_of(chain, "bandwidth after"), 1);
  EXPECT_EQ(rows_of(chain.result), rows_of(chain_matrix(101)));
  // A drift of 1 leaves links in one direction only.
  EXPECT_EQ(figure_of(outcome_of(chain_matrix(101, 1, 37), {"reorder"}), "bandwidth after"), 1);
  EXPECT_EQ(figure_of(outcome_of(poisson_grid(20), {"reorder"}), "bandwidth after"), 20);
  EXPECT_THAT(refusal_of(sparse_of({{1, 2}}), {"reorder"}), HasSubstr("not square"));
}

TEST(IterativeSolvers, SolveForEveryColumnOfB) {
  const Value a = chain_matrix(20);
  const Value x = filled(Shape::matrix(DType::f64, 20, 3), [](int c, int y, int) { return c * y; });
  const Value b = result_of(a, {"matmul:with=x"}, {{"x", x}});
  for (const std::string name : {"cg", "bicgstab", "gmres"}) {
    EXPECT_LT(distance_between(result_of(with_b_from_file(a, b), {name}), x), 1e-6) << name;
    EXPECT_LT(distance_between(result_of(a, {name + ":with=b,precondition=ilu0"}, {{"b", b}}), x),
              1e-6)
        << name;
  }
}

}  // namespace
}  // namespace warplight::testing
