#include <fmt/format.h>

#include "compute/core/value/noise.hpp"
#include "compute/ops/operations.hpp"
#include "tests/compute/ops/solver/systems.hpp"

namespace warplight::testing {
namespace {

void expect_gives(const Rows& input, const std::string& spec, const Rows& expected,
                  const NamedValues& others = {}) {
  for (const DType dtype : {DType::f32, DType::f64}) {
    SCOPED_TRACE(spec + " in " + name_of(dtype));
    const Value result = result_of(matrix_of(input, dtype), {spec}, others);
    EXPECT_LT(distance_between(result, matrix_of(expected)), dtype == DType::f32 ? 1e-5 : 1e-13);
  }
}

Value hilbert_matrix(int side) {
  return filled(Shape::matrix(DType::f64, side, side),
                [](int x, int y, int) { return 1.0 / (x + y + 1); });
}

TEST(Factors, MatchTextbookAnswers) {
  expect_gives({{4, 12, -16}, {12, 37, -43}, {-16, -43, 98}}, "cholesky",
               {{2, 0, 0}, {6, 1, 0}, {-8, 5, 3}});
  expect_gives({{3, 2, 2}, {2, 3, -2}}, "svd", {{5}, {3}});
  expect_gives({{2, -1, 0}, {-1, 2, -1}, {0, -1, 2}}, "eigh",
               {{2 - std::sqrt(2)}, {2}, {2 + std::sqrt(2)}});
  const Value r = result_of(matrix_of({{12, -51, 4}, {6, 167, -68}, {-4, 24, -41}}), {"qr", "abs"});
  EXPECT_LT(distance_between(r, matrix_of({{14, 21, 14}, {0, 175, 70}, {0, 0, 35}})), 1e-14);
}

TEST(Factors, LuPermutesOnTheLeftOfL) {
  const Rows a = {{1, 4, 1}, {2, 2, 4.5}, {4, 2, 2}};
  expect_gives(a, "lu", {{4, 2, 2}, {0, 3.5, 0.5}, {0, 0, 3.5 - 1.0 / 7}});
  expect_gives(a, "lu:take=l", {{1, 0, 0}, {0.25, 1, 0}, {0.5, 2.0 / 7, 1}});
  expect_gives(a, "lu:take=p", {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}});
}

TEST(DenseSolvers, ReportTheirResidualAtAnyScale) {
  for (const double scale : {1.0, 1e-180, 1e180}) {
    const Value a = filled(Shape::matrix(DType::f64, 40, 40), [&](int x, int y, int) {
      return scale * (std::cos(x * y) + (x == y ? 20 : 0));
    });
    for (const char* name : {"lu", "qr", "cholesky", "svd", "eigh", "solve", "lstsq", "inverse"}) {
      SCOPED_TRACE(fmt::format("{} at {}", name, scale));
      const double residual = figure_of(outcome_of(a, {name}), "residual");
      EXPECT_GT(residual, 0);
      EXPECT_LT(residual, 1e-14);
    }
  }
}

TEST(DenseSolvers, RefuseWhatIsNotFinite) {
  for (const double bad : {std::nan(""), HUGE_VAL}) {
    for (const char* name :
         {"lu", "qr", "cholesky", "svd", "eigh", "solve", "lstsq", "inverse", "lowrank"}) {
      EXPECT_THAT(refusal_of(matrix_of({{1, bad}, {0, 1}}), {name}), HasSubstr("NaN or infinity"));
    }
    EXPECT_THAT(refusal_of(matrix_of({{1}}), {"solve:with=b"}, {{"b", matrix_of({{bad}})}}),
                HasSubstr("b holds NaN"));
  }
}

TEST(DenseSolvers, NameWhatIsWrongWithTheMatrix) {
  for (const char* name : {"cholesky", "eigh", "solve", "inverse"}) {
    EXPECT_THAT(refusal_of(matrix_of({{1, 2, 3}, {4, 5, 6}}), {name}),
                HasSubstr("2×3, not square"));
  }
  const Value lopsided = filled(Shape::matrix(DType::f32, 70, 70),
                                [](int x, int y, int) { return x == y || (x == 66 && y == 3); });
  for (const char* name : {"cholesky", "eigh"}) {
    EXPECT_THAT(refusal_of(lopsided, {name}), HasSubstr("not symmetric"));
  }
  EXPECT_THAT(refusal_of(matrix_of({{1, 2}, {2, 1}}), {"cholesky"}),
              HasSubstr("not positive definite"));
  EXPECT_THAT(
      refusal_of(matrix_of({{1, 0}, {0, 1}}), {"solve:with=b"}, {{"b", matrix_of({{1, 2}})}}),
      HasSubstr("b needs 2 rows, but it is 1×2; transpose it first"));
}

TEST(DenseSolvers, FindSingularMatricesThatRoundingHides) {
  const Value thin = noise_of(Shape::matrix(DType::f64, 90, 89), 1);
  const Value wide = noise_of(Shape::matrix(DType::f64, 89, 90), 2);
  for (const Value& a :
       {matrix_of({{0}}), matrix_of({{1, 2}, {2, 4}}), matrix_of({{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}),
        matrix_of({{0.1, 0.2, 0.3}, {0.4, 0.5, 0.6}, {0.7, 0.8, 0.9}}, DType::f32),
        result_of(thin, {"matmul:with=b"}, {{"b", wide}}), hilbert_matrix(20)}) {
    SCOPED_TRACE(describe(a.shape()));
    EXPECT_THAT(refusal_of(a, {"solve"}), HasSubstr("singular"));
    EXPECT_THAT(refusal_of(a, {"inverse"}), HasSubstr("singular"));
    EXPECT_THAT(findings_of(outcome_of(a, {"lu"})), has_note("singular"));
  }
}

TEST(Solve, TellsBadScalingFromBadConditioning) {
  const engine::Outcome scaled = outcome_of(matrix_of({{1e-30, 0}, {0, 1}}), {"solve"});
  EXPECT_LT(distance_between(scaled.result, ones(2)), 1e-15);
  EXPECT_THAT(findings_of(scaled).notes,
              ::testing::ElementsAre(::testing::HasSubstr("gives no b")));

  const engine::Outcome hilbert = outcome_of(hilbert_matrix(10), {"solve"});
  EXPECT_THAT(findings_of(hilbert), has_note("close to singular"));
  EXPECT_LT(distance_between(hilbert.result, ones(10)), 100 * figure_of(hilbert, "expected error"));
}

TEST(Solve, TakesBFromWithThenTheFileThenOnes) {
  const Rows a = {{2, 1, -1}, {-3, -1, 2}, {-2, 1, 2}};
  const Rows b = {{8}, {-11}, {-3}};
  expect_gives(a, "solve", {{1}, {1}, {1}});
  expect_gives(a, "solve:with=b", {{2}, {3}, {-1}}, {{"b", matrix_of(b)}});
  const Value problem = with_b_from_file(matrix_of(a), matrix_of(b, DType::f32));
  EXPECT_LT(distance_between(result_of(problem, {"solve"}), matrix_of({{2}, {3}, {-1}})), 1e-14);
  expect_gives({{4, 7}, {2, 6}}, "inverse", {{0.6, -0.7}, {-0.2, 0.4}});
}

TEST(LeastSquares, FitsALineAndPrefersTheShortestSolution) {
  const Rows line = {{1, 1}, {1, 2}, {1, 3}, {1, 4}};
  const NamedValues heights = {{"b", matrix_of({{6}, {5}, {7}, {10}})}};
  expect_gives(line, "lstsq:with=b", {{3.5}, {1.4}}, heights);
  EXPECT_NEAR(figure_of(outcome_of(matrix_of(line), {"lstsq:with=b"}, heights), "residual"),
              std::sqrt(4.2 / 210), 1e-14);

  expect_gives({{3, 4}}, "lstsq", {{21.0 / 25}, {28.0 / 25}});
  const Rows dependent = {{1, 2}, {2, 4}, {3, 6}};
  expect_gives(dependent, "lstsq", {{0.6}, {1.2}});
  EXPECT_THAT(findings_of(outcome_of(matrix_of(dependent), {"lstsq"})), has_note("rank 1"));
}

TEST(LowRank, KeepsTheStrongestLayers) {
  const Rows a = {{0, 3, 0}, {0, 0, 4}};
  expect_gives(a, "lowrank:rank=1", {{0, 0, 0}, {0, 0, 4}});
  expect_gives(a, "lowrank:rank=9", a);
  EXPECT_NEAR(figure_of(outcome_of(matrix_of(a), {"lowrank:rank=1"}), "residual"), 0.6, 1e-14);

  const Value image =
      filled(Shape::image(DType::u8, 40, 30, 4),
             [](int x, int y, int c) { return c == 3 ? x * y * y % 251 : x * c + y * (3 - c); },
             {.alpha = Alpha::straight});
  EXPECT_EQ(rows_of(result_of(image, {"lowrank:rank=2"})), rows_of(image));
  EXPECT_NE(rows_of(result_of(image, {"lowrank:rank=1"})), rows_of(image));
}

TEST(LowRank, FactorisesOnlyForANewInput) {
  engine::Executor executor(ops::catalog(), test_gpu(), {});
  const auto rows_timed = [&](const Value& image, const std::string& spec) {
    const engine::Outcome outcome = executor.run({image, steps_of({spec})});
    outcome.require_success();
    return outcome.report.steps.back().kernels.size();
  };
  const Shape shape = Shape::image(DType::u8, 50, 40, 3);
  const Value image = noise_of(shape, 1);
  const std::size_t with_svd = rows_timed(image, "lowrank:rank=3");
  EXPECT_LT(rows_timed(image, "lowrank:rank=4"), with_svd);
  EXPECT_EQ(rows_timed(noise_of(shape, 2), "lowrank:rank=4"), with_svd);
}

TEST(LeastSquares, FitsColumnsOfVeryDifferentSizes) {
  const Value powers = filled(Shape::matrix(DType::f64, 31, 5),
                              [](int x, int y, int) { return std::pow(1995 + y, x); });
  const Value b =
      filled(Shape::matrix(DType::f64, 31, 1), [](int, int y, int) { return std::pow(y - 15, 4); });
  const engine::Outcome outcome = outcome_of(powers, {"lstsq:with=b"}, {{"b", b}});
  EXPECT_EQ(figure_of(outcome, "rank"), 5);
  EXPECT_NEAR(rows_of(outcome.result)[4][0], 1, 1e-4);
}

}  // namespace
}  // namespace warplight::testing
