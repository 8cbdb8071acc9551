#include <set>

#include <fmt/core.h>

#include "compute/ops/generator/random/engines.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

Rows generated(const std::string& spec) { return rows_of(result_of({}, {spec})); }

// From the known-answer file of Random123, the authors' library.
TEST(Random, PhiloxGivesItsPublishedBits) {
  EXPECT_THAT(ops::philox(0, 0).words,
              ::testing::ElementsAre(0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8));
}

TEST(Random, DistributionsHaveTheirMeansAndVariances) {
  struct Expected {
    std::string settings;
    double mean;
    double variance;
  };
  constexpr double kCount = 100'000;
  for (const Expected& expected : {Expected{"normal", 0, 1},
                                   {"uniform", 0.5, 1.0 / 12},
                                   {"lognormal", std::sqrt(M_E), M_E * (M_E - 1)},
                                   {"poisson,rate=0.5", 0.5, 0.5},
                                   {"poisson,rate=1000000", 1e6, 1e6}}) {
    for (const char* source : {"dtype=f32", "dtype=f64", "engine=xorwow", "engine=sobol"}) {
      const std::string spec =
          fmt::format("random:rows=1000,cols=100,{},distribution={}", source, expected.settings);
      double sum = 0;
      double squares = 0;
      for (const std::vector<double>& row : generated(spec)) {
        for (const double number : row) {
          sum += number - expected.mean;
          squares += (number - expected.mean) * (number - expected.mean);
        }
      }
      EXPECT_NEAR(sum / kCount, 0, 4 * std::sqrt(expected.variance / kCount)) << spec;
      // The long tail of the log-normal makes its variance settle slowly.
      const double slack = expected.settings == "lognormal" ? 0.15 : 0.025;
      EXPECT_NEAR(squares / kCount / expected.variance, 1, slack) << spec;
    }
  }
}

TEST(Random, DependsOnTheSeed) {
  EXPECT_EQ(generated("random:rows=3,cols=3,seed=5"), generated("random:rows=3,cols=3,seed=5"));
  EXPECT_NE(generated("random:rows=3,cols=3,seed=5"), generated("random:rows=3,cols=3,seed=6"));
}

TEST(Random, SobolPutsOnePointInEachCell) {
  const Rows points = generated("random:rows=256,engine=sobol,distribution=uniform,dtype=f64");
  std::set<int> squares;
  std::set<int> strips;
  for (const std::vector<double>& point : points) {
    squares.insert(static_cast<int>(point[0] * 16) * 16 + static_cast<int>(point[1] * 16));
    strips.insert(static_cast<int>(point[1023] * 256));
  }
  EXPECT_EQ(squares.size(), 256);
  EXPECT_EQ(strips.size(), 256);
}

// The expected values are SciPy's norm.ppf.
TEST(Random, QuantilesAreThoseOfTheNormalDistribution) {
  EXPECT_NEAR(ops::Sampler{}.quantile(0), -6.3379577545537895, 1e-13);
  EXPECT_NEAR(ops::Sampler{}.quantile(3'000'000'000), 0.5200680618488762, 1e-13);
}

TEST(Poisson, JoinsEachPointToItsNeighbours) {
  EXPECT_EQ(generated("poisson:size=2"),
            (Rows{{4, -1, -1, 0}, {-1, 4, 0, -1}, {-1, 0, 4, -1}, {0, -1, -1, 4}}));
  EXPECT_EQ(result_of({}, {"poisson:size=10,dimensions=3"}).shape(),
            Shape::sparse(DType::f64, 1000, 1000, 7 * 1000 - 6 * 100));
  EXPECT_THAT(error_from([] { generated("poisson:size=16384,dimensions=3"); }),
              ::testing::HasSubstr("too large"));
}

TEST(PowerLaw, HasHalfItsEntriesInASixteenthOfItsRows) {
  const Value matrix = result_of({}, {"powerlaw:rows=4096,degree=4"});
  const ConstCsrView csr = matrix.host().csr();
  EXPECT_EQ(csr.entries, 4 * 4096);
  EXPECT_EQ(csr.offsets[256], csr.entries / 2);
  const int* end = csr.columns + csr.offsets[1];
  EXPECT_EQ(std::adjacent_find(csr.columns, end, std::greater_equal()), end);
}

TEST(Formulas, GiveTheirMatrices) {
  EXPECT_EQ(generated("identity:size=2"), (Rows{{1, 0}, {0, 1}}));
  EXPECT_EQ(generated("hilbert:size=2"), (Rows{{1, 0.5}, {0.5, 1.0 / 3}}));
  const Rows spd = generated("spd:size=20");
  for (int i = 0; i < 20; ++i) {
    double rest = 0;
    for (int j = 0; j < 20; ++j) {
      EXPECT_EQ(spd[i][j], spd[j][i]);
      if (j != i) rest += std::abs(spd[i][j]);
    }
    EXPECT_GT(rest, 0);
    EXPECT_GT(spd[i][i], rest);
  }
}

}  // namespace
}  // namespace warplight::testing
