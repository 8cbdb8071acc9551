#include <set>

#include "compute/core/facts/plot_hint.hpp"
#include "compute/core/value/noise.hpp"
#include "compute/engine/check/conformance.hpp"
#include "compute/engine/execute/execution.hpp"
#include "compute/ops/learning/network/training.hpp"
#include "compute/ops/operations.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"
#include "tests/support/tables.hpp"

namespace warplight::testing {
namespace {

/// Two uniform features, one of no use, and `target(first, second)`.
Value examples(int rows, const std::function<double(double, double)>& target) {
  return filled(Shape::matrix(DType::f64, rows, 4), [&](int x, int y, int) {
    return x < 3 ? hashed_fraction(50 + x, y)
                 : target(hashed_fraction(50, y), hashed_fraction(51, y));
  });
}

Value chequers() {
  return examples(3000, [](double a, double b) { return (a < 0.3) != (b < 0.6) ? 1 : 0; });
}

/// What the GPU's method gives, run on the host.
Value own_trees(const Value& table, const std::string& spec) {
  const std::vector inputs = {table};
  const engine::Binding binding =
      engine::bind_step(ops::catalog(), parse_spec(spec), engine::descriptions_of(inputs));
  return engine::execute(binding, *binding.operation->find_variant("histogram"), inputs, {})
      .results.front();
}

double share_equal(const std::vector<double>& first, const std::vector<double>& second,
                   const std::vector<double>& counted) {
  double equal = 0;
  for (std::size_t i = 0; i < first.size(); ++i) equal += first[i] == second[i] ? counted[i] : 0;
  return equal / std::reduce(counted.begin(), counted.end());
}

double hold_out_accuracy(const Value& result, const std::string& target) {
  return share_equal(column_in(result, "prediction"), column_in(result, target),
                     column_in(result, "held_out"));
}

TEST(Learning, TheHoldOutIsExactSeededAndNotLearntFrom) {
  const Value plane = examples(200, [](double a, double b) { return 3 * a - 2 * b + 10; });
  const std::vector<double> held = column_in(result_of(plane, {"linreg:holdout=0.25"}), "held_out");
  EXPECT_EQ(std::reduce(held.begin(), held.end()), 50);
  EXPECT_NE(column_in(result_of(plane, {"linreg:holdout=0.25,seed=2"}), "held_out"), held);

  const Value spoilt = filled(plane.shape(), [&](int x, int y, int) {
    return plane.host().view().at(x, y) + (x == 3 ? held[y] : 0);
  });
  const engine::Outcome outcome = outcome_of(spoilt, {"linreg:holdout=0.25,take=coefficients"});
  EXPECT_THAT(column_in(outcome.result, "coefficient"),
              Pointwise(DoubleNear(1e-10), std::vector<double>{3, -2, 0, 10}));
  EXPECT_NEAR(figure_of(outcome, "training R2"), 1, 1e-12);
  EXPECT_NEAR(figure_of(outcome, "hold-out RMSE"), 1, 1e-10);
}

TEST(Learning, RowsWithoutATargetArePredicted) {
  const Value table = table_from("x,shop,y\n1,a,3\n2,a,5\n1,b,13\n3,b,17\n4,a,\n");
  EXPECT_NEAR(
      column_in(result_of(table, {"linreg:target=y,features=x;shop,holdout=0"}), "prediction")
          .back(),
      9, 1e-10);
}

TEST(Learning, OneModelDoesNotLearnFromAnothersAnswers) {
  const Value importance = result_of(chequers(), {"boost:trees=3", "svm:take=importance"});
  EXPECT_EQ(importance.shape().rows, 3);
}

TEST(Learning, AnSvmSolvesItsObjective) {
  // Standardised, the points are ±1, so w²/2 + 2c·(1 − w)² is least at w = 4c / (1 + 4c).
  const Value result =
      result_of(table_from("x,side\n10,no\n14,yes\n"), {"svm:holdout=0,c=1,take=coefficients"});
  EXPECT_THAT(column_in(result, "coefficient"),
              Pointwise(DoubleNear(1e-12), std::vector{0.4, -4.8}));
}

TEST(Learning, PrincipalComponentsOfALine) {
  const Value line = matrix_of({{0, 0}, {3, -4}, {6, -8}});
  EXPECT_THAT(column_in(result_of(line, {"pca"}), "PC1"),
              Pointwise(DoubleNear(1e-12), std::vector<double>{5, 0, -5}));
  EXPECT_THAT(column_in(result_of(line, {"pca:take=variance"}), "variance"),
              Pointwise(DoubleNear(1e-12), std::vector<double>{25, 0}));
}

TEST(Learning, KMeansFindsClustersAndTheirCentres) {
  const Value points = matrix_of({{10, 1}, {0, 0}, {12, 1}, {0, 2}, {11, 4}});
  const engine::Outcome outcome = outcome_of(points, {"kmeans:k=2"});
  EXPECT_THAT(column_in(outcome.result, "cluster"), ElementsAre(1, 0, 1, 0, 1));
  EXPECT_NEAR(figure_of(outcome, "inertia"), 10, 1e-5);
  EXPECT_THAT(rows_of(result_of(points, {"kmeans:k=2,take=centres"}))[1],
              Pointwise(DoubleNear(1e-6), std::vector<double>{1, 11, 2, 3}));
  EXPECT_THAT(error_from([&] { result_of(points, {"kmeans:k=6"}); }), HasSubstr("only 5 rows"));
}

TEST(Learning, KMeansLeavesAnImageKColoursAndItsAlpha) {
  const Value image = noise_of(Shape::image(DType::u8, 70, 50, 4), 1, {.alpha = Alpha::straight});
  const Value reduced = result_of(image, {"kmeans:k=6"});
  const ConstView view = reduced.host().view();
  std::set<std::array<double, 3>> colours;
  for (int y = 0; y < 50; ++y) {
    for (int x = 0; x < 70; ++x) {
      colours.insert({view.at(x, y, 0), view.at(x, y, 1), view.at(x, y, 2)});
      ASSERT_EQ(view.at(x, y, 3), image.host().view().at(x, y, 3));
    }
  }
  EXPECT_EQ(colours.size(), 6);
}

TEST(Learning, TreesLearnWhatNoPlaneCan) {
  EXPECT_LT(figure_of(outcome_of(chequers(), {"svm"}), "hold-out accuracy"), 0.8);
  for (const std::string spec :
       {"boost:trees=10", "boost:trees=10,grow=leaf,leaves=5", "forest:trees=10,column_share=1"}) {
    SCOPED_TRACE(spec);
    const engine::Outcome outcome = outcome_of(chequers(), {spec});
    EXPECT_GT(figure_of(outcome, "hold-out accuracy"), 0.98);
    EXPECT_EQ(figure_of(outcome, "hold-out accuracy"),
              hold_out_accuracy(outcome.result, "column 4"));
    EXPECT_GT(hold_out_accuracy(own_trees(chequers(), spec), "column 4"), 0.98);
    const std::vector<Series>& losses = outcome.report.steps.back().findings.series;
    ASSERT_EQ(losses.size(), 2);
    EXPECT_EQ(losses[1].values.size(), 10);
    EXPECT_LT(losses[0].values.back(), losses[0].values.front());
    EXPECT_THAT(csv_of(result_of(chequers(), {spec + ",take=importance"})),
                HasSubstr("\ncolumn 3,0"));
    EXPECT_LT(
        column_in(outcome_of(chequers(), {spec + ",take=importance"}).result, "importance").back(),
        0.02);
  }
}

// With few distinct values both cut the features alike, so the trees are the same.
TEST(Learning, OurTreesAreXGBoosts) {
  const Value table = filled(Shape::matrix(DType::f64, 2000, 4), [](int x, int y, int) {
    const auto level = [&](int column) { return std::floor(20 * hashed_fraction(60 + column, y)); };
    return x == 3                 ? level(0) * level(1) - 9 * level(2) + 40 * hashed_fraction(9, y)
           : x == 1 && y % 9 == 0 ? NAN
                                  : level(x);
  });
  for (const std::string spec :
       {"boost:trees=8,depth=4,lambda=3", "boost:trees=8,grow=leaf,leaves=9"}) {
    const std::vector<double> theirs =
        column_in(result_of(table, {spec + ",variant=cpu"}), "prediction");
    EXPECT_THAT(column_in(own_trees(table, spec), "prediction"),
                Pointwise(DoubleNear(1e-2), theirs));
    EXPECT_THAT(column_in(result_of(table, {spec}), "prediction"),
                Pointwise(DoubleNear(1e-2), theirs));
  }
}

TEST(Learning, OurTreesPassTheirCheckOnTheHost) {
  for (const char* name : {"boost", "forest"}) {
    Operation operation = *ops::catalog().find(name);
    operation.variants = {*operation.find_variant("histogram")};
    operation.variants[0].on_gpu = false;
    EXPECT_THAT(engine::check(operation, nullptr, {})[0].failures, ::testing::IsEmpty());
  }
}

TEST(Learning, TreesSplitOnExactValues) {
  struct Case {
    int rows;
    int distinct;
    double first;
    int boundary;
  };
  // Days as numbers, milliseconds, and more values than there are bins or than the sample has rows.
  for (const Case& given : {Case{200, 2, 20240311, 1},
                            {200, 20, 1.7e12, 7},
                            {3000, 3000, 20240311, 1237},
                            {70'000, 70'000, 1e15, 31'417}}) {
    const Value table = filled(Shape::matrix(DType::f64, given.rows, 2), [&](int x, int y, int) {
      const int step = static_cast<int>(y * 7919LL % given.distinct);
      return x == 0 ? given.first + step : step >= given.boundary ? 1 : 0;
    });
    for (const std::string spec :
         {"boost:trees=3,holdout=0", "forest:trees=9,holdout=0,row_share=1"}) {
      SCOPED_TRACE(fmt::format("{}, {} values", spec, given.distinct));
      for (const Value& result : {result_of(table, {spec + ",variant=cpu"}),
                                  result_of(table, {spec}), own_trees(table, spec)}) {
        EXPECT_TRUE(column_in(result, "prediction") == column_in(result, "column 2"));
      }
    }
  }
}

TEST(Learning, RegressionKeepsItsDigitsOnPowersOfAYear) {
  const Value table = filled(Shape::matrix(DType::f64, 31, 5), [](int x, int y, int) {
    return x < 4 ? std::pow(1995 + y, x + 1) : std::pow(y - 15, 4);
  });
  const engine::Outcome outcome = outcome_of(table, {"linreg:holdout=0,take=coefficients"});
  EXPECT_LT(figure_of(outcome, "training RMSE"), 1e-3);
  EXPECT_NEAR(column_in(outcome.result, "coefficient")[3], 1, 1e-6);
}

TEST(Learning, RegressionSharesTheWeightOfARepeatedFeature) {
  const Value table = filled(Shape::matrix(DType::f64, 50, 4), [](int x, int y, int) {
    const double time = 1.7e9 + 100 * hashed_fraction(1, y);
    return x < 2 ? time + 0.1 * x : x == 2 ? 5 : 2 * (time - 1.7e9);
  });
  EXPECT_THAT(column_in(result_of(table, {"linreg:take=coefficients"}), "coefficient"),
              ElementsAre(DoubleNear(1, 1e-6), DoubleNear(1, 1e-6), 0, DoubleNear(-3.4e9, 100)));
}

TEST(Learning, ALargeOffsetChangesNoAnswer) {
  const auto shifted = [](double offset) {
    return filled(Shape::matrix(DType::f64, 400, 3), [=](int x, int y, int) {
      const auto step = [&](int column) {
        return std::floor(1000 * hashed_fraction(70 + column, y));
      };
      return x < 2 ? offset + step(x) : step(0) + step(1) / 2 > 700 ? 1 : 0;
    });
  };
  for (const auto& [spec, column] : {std::pair{"linreg", "prediction"},
                                     {"svm", "prediction"},
                                     {"boost:trees=5", "prediction"},
                                     {"kmeans:k=3", "cluster"},
                                     {"pca", "PC2"},
                                     {"correlation", "column 1"}}) {
    EXPECT_THAT(column_in(result_of(shifted(1.7e12), {spec}), column),
                Pointwise(DoubleNear(1e-3), column_in(result_of(shifted(0), {spec}), column)))
        << spec;
  }
}

TEST(Learning, SmallComponentsSurviveBesideTimestamps) {
  const auto variances = [](double stretch) {
    const Value table = filled(Shape::matrix(DType::f64, 300, 4), [=](int x, int y, int) {
      return (hashed_fraction(80 + x, y) + hashed_fraction(79, y)) * (x == 2 ? stretch : 1 + x);
    });
    const std::vector<double> all =
        column_in(result_of(table, {"pca:components=4,take=variance"}), "variance");
    return std::vector(all.begin() + 1, all.end());
  };
  // As one column grows, the others' components tend to those of what it leaves unexplained.
  EXPECT_THAT(variances(1e12), Pointwise(DoubleNear(1e-4), variances(900)));
}

TEST(Learning, DoesNotDependOnTheOrderOrPresenceOfWords) {
  const std::string rows = "2,b,no\n1,a,yes\n3,b,no\n2,a,yes\n";
  const std::string spec = "svm:target=sold,features=x;shop,holdout=0,take=coefficients";
  EXPECT_EQ(csv_of(result_of(table_from("x,shop,sold\n9,a,yes\n9,c,yes\n" + rows),
                             {"filter:where=x<9", spec})),
            csv_of(result_of(table_from("x,shop,sold\n" + rows), {spec})));
}

TEST(Learning, DecisionRegionsComeFromTheModelThatPredicted) {
  const Value table = result_of({}, {"blobs:rows=600,cols=3,spread=6"});
  for (const Value& result : {result_of(table, {"svm"}), result_of(table, {"boost:trees=5"}),
                              own_trees(table, "forest:trees=5"), result_of(table, {"kmeans"}),
                              result_of(table, {"linreg:target=x1"})}) {
    const ConstView input = table.host().view();
    const std::vector<double> answers =
        result.facts().plot_hint->predict({input.row<double>(0), 600 * 4});
    for (int row = 0; row < 600; ++row)
      ASSERT_NEAR(answers[row], result.host().view().at(4, row), 1e-12);
  }
}

TEST(Learning, SaysWhatItCannotLearn) {
  const Value table = table_from("name,size,kind,empty\na,1.5,x,\nb,2.5,x,\n");
  const auto error = [&](const char* spec) {
    return error_from([&] { result_of(table, {spec}); });
  };
  EXPECT_THAT(error("linreg:target=name"), HasSubstr("not regressed"));
  EXPECT_THAT(error("svm:target=size"), HasSubstr("use linreg"));
  EXPECT_THAT(error("boost:target=kind"), HasSubstr("but \"kind\" has 1"));
  EXPECT_THAT(error("forest:target=empty"), HasSubstr("missing in every training row"));
  EXPECT_THAT(error("svm:target=name,features=name"), HasSubstr("cannot also be a feature"));
}

TEST(Learning, GivesScikitLearnsAnswersOnIris) {
  if (!corpus_folder()) GTEST_SKIP() << "no corpus";
  const Value iris = io::read_file(*corpus_folder() / "tables/iris.csv").value;
  EXPECT_NEAR(figure_of(outcome_of(iris, {"kmeans:k=3"}), "inertia"), 78.85144, 1e-4);
  EXPECT_NEAR(figure_of(outcome_of(iris, {"pca"}), "explained variance"), 0.97768521, 1e-8);
  EXPECT_NEAR(figure_of(outcome_of(iris, {"svm:holdout=0"}), "training accuracy"), 142.0 / 150,
              1e-12);
}

// One split of a small table moves the accuracy by more than 0.02 on its own.
TEST(Learning, TreesScoreAsXGBoostDoesOnRealTables) {
  if (!corpus_folder()) GTEST_SKIP() << "no corpus";
  constexpr int kSplits = 6;
  for (const auto& [file, target] : {std::pair{"iris.csv", "species"},
                                     {"penguins.csv", "species"},
                                     {"diabetes.csv", "Outcome"},
                                     {"winequality-red.csv", "quality"}}) {
    const Value table = io::read_file(*corpus_folder() / "tables" / file).value;
    for (const char* model : {"boost:", "boost:grow=leaf,", "forest:"}) {
      double gap = 0;
      for (int seed = 0; seed < kSplits; ++seed) {
        const std::string spec = fmt::format("{}trees=25,target={},seed={}", model, target, seed);
        gap +=
            hold_out_accuracy(
                test_gpu() != nullptr ? result_of(table, {spec}) : own_trees(table, spec), target) -
            hold_out_accuracy(result_of(table, {spec + ",variant=cpu"}), target);
      }
      EXPECT_NEAR(gap / kSplits, 0, 0.02) << file << ", " << model;
    }
  }
}

TEST(Network, AWrongGradientIsFoundOut) {
  // The loss (3w + b - 1)² has the slopes 36 and 12 at w = 2 and b = 1.
  const Model line{.terms = {{"x"}}, .widths = {1, 1}, .weights = {2, 1}};
  const auto error_of = [&](std::vector<float> gradient) {
    return ops::gradient_error(line, std::vector{3.0}, std::vector{1.0F}, gradient);
  };
  EXPECT_LT(error_of({36, 12}), 1e-6);
  EXPECT_NEAR(error_of({36, 6}), 1.0 / 6, 1e-6);
}

}  // namespace
}  // namespace warplight::testing
