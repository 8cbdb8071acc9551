#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

double escape_count(const std::string& place) {
  return rows_of(
      result_of({}, {"mandelbrot:width=1,height=1,iterations=99,take=iterations," + place}))[0][0];
}

TEST(Mandelbrot, CountsTheStepsToARadiusOf16) {
  EXPECT_EQ(escape_count("x=1,y=0"), 4);  // 1, 2, 5, 26.
  EXPECT_EQ(escape_count("x=0,y=2"), 3);  // 2i, -4 + 2i, 12 - 14i.
  for (const char* inside : {"x=0,y=0", "x=-2,y=0", "x=0,y=1"}) EXPECT_EQ(escape_count(inside), 99);
}

TEST(Mandelbrot, RunsOutOfDigitsInF32) {
  const auto different_counts = [](const std::string& dtype) {
    const Rows row = rows_of(result_of(
        {},
        {"mandelbrot:width=64,height=1,zoom=1e11,iterations=5000,take=iterations,dtype=" + dtype}));
    return std::set(row[0].begin(), row[0].end()).size();
  };
  EXPECT_EQ(different_counts("f32"), 1);
  EXPECT_GT(different_counts("f64"), 10);
}

TEST(Mandelbrot, CountsTheArithmeticThatItDid) {
  const Cost cost = outcome_of({}, {"mandelbrot:width=1,height=1,x=1,y=0"}).report.steps[0].cost;
  EXPECT_EQ(cost.flops, 40);
  EXPECT_EQ(cost.arithmetic, DType::f64);
}

TEST(Heat, SpreadsAFifthToEachNeighbourAndLosesNone) {
  const Value spot = matrix_of({{0, 0, 0}, {0, 5, 0}, {0, 0, 0}});
  EXPECT_THAT(rows_of(result_of(spot, {"heat:steps=1", "reshape:cols=9"}))[0],
              ::testing::Pointwise(DoubleNear(1e-6), {0, 1, 0, 1, 1, 1, 0, 1, 0}));
  EXPECT_THAT(rows_of(result_of(spot, {"heat:steps=200"}))[0],
              ::testing::Each(DoubleNear(5.0 / 9, 1e-5)));
}

TEST(Heat, GoesOnWhereItStopped) {
  EXPECT_EQ(rows_of(result_of({}, {"heat:size=40,steps=3", "heat:steps=4"})),
            rows_of(result_of({}, {"heat:size=40,steps=7"})));
}

TEST(Nbody, KeepsACircularOrbit) {
  // At a distance of 1 from a mass of 1, the speed is 1 and the period 2π, apart from softening.
  const Value pair = matrix_of({{0, 0, 0, 1, 0, 0, 0, 0}, {1, 0, 0, 0, 0, 1, 0, 0}});
  const Rows after = rows_of(result_of(pair, {"nbody:steps=1571,dt=0.001,take=bodies"}));
  EXPECT_THAT(after[0], ElementsAre(0, 0, 0, 1, 0, 0, 0, 0));
  EXPECT_NEAR(after[1][0], 0, 0.005);
  EXPECT_NEAR(after[1][1], 1, 0.005);
  EXPECT_NEAR(after[1][4], -1, 0.005);
  EXPECT_THAT(error_from([] {
                result_of(matrix_of({{1, 2}}), {"nbody"});
              }),
              HasSubstr("not a 1×2 matrix"));
}

TEST(Nbody, DrawsUpAsUp) {
  const Rows picture =
      rows_of(result_of(matrix_of({{1, 1, 0, 1, 0, 0, 0, 0}}), {"nbody:steps=0,size=3"}));
  EXPECT_NEAR(picture[0][2], 1 / 1.7, 1e-5);
  EXPECT_EQ(picture[2][2], 0);
}

TEST(MonteCarlo, EstimatesPiAndSobolDoesItBetter) {
  EXPECT_EQ(rows_of(result_of(matrix_of({{0, 0}, {0.7, 0.7}, {0.8, 0.8}, {0.1, 0.9}}),
                              {"montecarlo:take=estimate"})),
            (Rows{{3}}));
  const auto error_of = [](const std::string& engine) {
    return figure_of(
        outcome_of(
            {}, {"random:distribution=uniform,rows=1048576,cols=2,engine=" + engine, "montecarlo"}),
        "error");
  };
  EXPECT_LT(error_of("philox"), 5e-3);
  EXPECT_LT(error_of("sobol"), 1e-4);
}

TEST(Reshape, GoesRowByRow) {
  const Value six = matrix_of({{1, 2, 3}, {4, 5, 6}});
  EXPECT_EQ(rows_of(result_of(six, {"reshape:cols=2"})), (Rows{{1, 2}, {3, 4}, {5, 6}}));
  EXPECT_THAT(error_from([&] { result_of(six, {"reshape:cols=4"}); }),
              HasSubstr("do not fill rows of 4"));
}

}  // namespace
}  // namespace warplight::testing
