#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"
#include "tests/support/tables.hpp"

namespace warplight::testing {
namespace {

Value pets() {
  return table_from(
      "name,kind,age,mass\nRex,dog,3,30\nTom,cat,,4\nBo,dog,9,20\nZed,,1,2\nAda,cat,3,6\n");
}

std::string after(const std::vector<std::string>& specs, const NamedValues& others = {}) {
  return csv_of(result_of(pets(), specs, others));
}

std::string names_after(const std::string& spec) {
  return after({spec, "columns:keep=name"}).substr(5);
}

TEST(Filter, ComparesNumbersAndText) {
  EXPECT_EQ(names_after("filter:where=age>=3;kind=dog"), "Rex\nBo\n");
  EXPECT_EQ(names_after("filter:where=age > 5;name ~ o,match=any"), "Tom\nBo\n");
  EXPECT_EQ(names_after("filter:where=name<Rex"), "Bo\nAda\n");
  EXPECT_EQ(names_after("filter:where=mass>99"), "");
}

TEST(Filter, AMissingCellMeetsOnlyATestForMissing) {
  EXPECT_EQ(names_after("filter:where=age!=3"), "Bo\nZed\n");
  EXPECT_EQ(names_after("filter:where=age=missing"), "Tom\n");
  EXPECT_EQ(names_after("filter:where=kind!=missing;age!=missing"), "Rex\nBo\nAda\n");
  const Value odd = table_from("a>b,state\n1,missing\n2,\n3,here\n");
  EXPECT_THAT(column_in(result_of(odd, {"filter:where=a>b<3;state!=missing"}), "a>b"),
              ElementsAre(1));
}

TEST(Filter, SaysWhatIsWrongWithACondition) {
  const auto error = [](const char* spec) { return error_from([&] { after({spec}); }); };
  EXPECT_THAT(error("filter:where=mas>3"), HasSubstr("did you mean \"mass\""));
  EXPECT_THAT(error("filter:where=colour=red"),
              HasSubstr("the table has name, kind, age and mass"));
  EXPECT_THAT(error("filter:where=mass>heavy"), HasSubstr("holds numbers"));
  EXPECT_THAT(error("filter:where=mass"), HasSubstr("is not a condition"));
}

TEST(SortRows, IsStableAndPutsMissingCellsLast) {
  EXPECT_EQ(names_after("sort:by=age"), "Zed\nRex\nAda\nBo\nTom\n");
  EXPECT_EQ(names_after("sort:by=age,descending=true"), "Bo\nRex\nAda\nZed\nTom\n");
  EXPECT_EQ(names_after("sort:by=kind;-mass"), "Ada\nTom\nRex\nBo\nZed\n");
}

TEST(SortRows, MovesRowLabelsAndTakesMatrices) {
  EXPECT_EQ(csv_of(result_of(table_from(",x,y\np,2,0\nq,1,0\n"), {"sort:by=x"})),
            ",x,y\nq,1,0\np,2,0\n");
  EXPECT_EQ(rows_of(result_of(matrix_of({{1, 9}, {2, -0.0}, {3, -5}, {4, 0}}), {"sort:by=2"})),
            (Rows{{3, -5}, {2, 0}, {4, 0}, {1, 9}}));
}

TEST(SortRows, WithoutAKeyATableOfNumbersIsSortedAsAMatrix) {
  const Value sorted = result_of(table_from("a,b\n4,1\n3,2\n"), {"sort"});
  EXPECT_EQ(sorted.shape().kind, Kind::matrix);
  EXPECT_EQ(rows_of(sorted), (Rows{{1, 2}, {3, 4}}));
}

TEST(GroupBy, SkipsMissingCellsAndKeepsMissingKeys) {
  EXPECT_EQ(
      after({"groupby:by=kind,what=count;sum;mean;min;max,of=age"}),
      "kind,count,age_sum,age_mean,age_min,age_max\ncat,2,3,3,3,3\ndog,2,12,6,3,9\n,1,1,1,1,1\n");
  EXPECT_THAT(error_from([] { after({"groupby:what=median"}); }), HasSubstr("not \"median\""));
}

TEST(GroupBy, CountsMoreGroupsThanItsFirstHashTableHolds) {
  constexpr int kGroups = 300'007;
  const Value keys = filled(Shape::matrix(DType::f64, 2 * kGroups, 2),
                            [](int x, int y, int) { return x == 0 ? y * 7 % kGroups : y; });
  const Value groups = result_of(keys, {"groupby:by=1,what=count;sum"});
  ASSERT_EQ(groups.shape().rows, kGroups);
  const ConstView view = groups.host().view();
  for (int y = 0; y < kGroups; y += 997) {
    const int key = y * 7 % kGroups;
    EXPECT_THAT((std::array{view.at(0, key), view.at(1, key), view.at(2, key)}),
                ElementsAre(key, 2, 2 * y + kGroups));
  }
}

TEST(Join, KeepsTheRowsThatItIsToldTo) {
  const NamedValues sounds = {
      {"sounds", table_from("kind,sound,age\nowl,hoot,0\ndog,bark,1\n,none,2\ndog,growl,3\n")}};
  const auto joined = [&](const std::string& how) {
    return after({"join:with=sounds,on=kind,how=" + how, "columns:keep=name;kind;sound;age_right"},
                 sounds);
  };
  const std::string head = "name,kind,sound,age_right\n";
  const std::string inner = "Rex,dog,bark,1\nRex,dog,growl,3\nBo,dog,bark,1\nBo,dog,growl,3\n";
  const std::string left =
      "Rex,dog,bark,1\nRex,dog,growl,3\nTom,cat,,\nBo,dog,bark,1\nBo,dog,growl,3\nZed,,,\nAda,cat,,"
      "\n";
  const std::string others = ",owl,hoot,0\n,,none,2\n";
  const auto unquoted = [](std::string csv) {
    std::erase(csv, '"');
    return csv;
  };
  EXPECT_EQ(joined("inner"), head + inner);
  EXPECT_EQ(joined("left"), head + left);
  EXPECT_EQ(unquoted(joined("right")), head + inner + others);
  EXPECT_EQ(unquoted(joined("outer")), head + left + others);
  EXPECT_EQ(after({"join:with=sounds", "columns:keep=name;sound"}, sounds),
            "name,sound\nRex,growl\n");
  EXPECT_THAT(error_from([&] { after({"join:with=sounds,on=age=sound"}, sounds); }),
              HasSubstr("numbers in one table and text in the other"));
}

TEST(Join, RefusesAResultPastTheLimitsAtOnce) {
  const Value same = filled(Shape::matrix(DType::f64, 100'000, 1), [](int, int, int) { return 1; });
  EXPECT_THAT(error_from([&] { result_of(same, {"join:with=@input"}); }), HasSubstr("10000000000"));
}

TEST(Describe, GivesPandasFigures) {
  const Rows rows = rows_of(result_of(pets(), {"describe"}));
  EXPECT_THAT(rows[2],
              Pointwise(DoubleNear(1e-12),
                        std::vector<double>{2, 4, 1, 4, 3.4641016151377544, 1, 2.5, 3, 4.5, 9}));
  EXPECT_EQ(rows[1][2], 1);
}

TEST(Describe, LosesNoDigitsFarFromZero) {
  const Value times =
      filled(Shape::matrix(DType::f64, 100'001, 1), [](int, int y, int) { return 1.7e15 + y % 2; });
  EXPECT_NEAR(column_in(result_of(times, {"describe"}), "std").front(), 0.5, 1e-5);
}

TEST(Correlation, UsesTheRowsThatHaveBothColumns) {
  // Over four rows the sums of products about the means are 58 between the two, and 36 and 499.
  EXPECT_NEAR(rows_of(result_of(pets(), {"correlation"}))[0][1], 58 / std::sqrt(36.0 * 499), 1e-13);
  const Rows whole =
      rows_of(result_of(matrix_of({{1, 6, 5}, {2, 4, 5}, {3, 2, 5}}), {"correlation"}));
  EXPECT_NEAR(whole[1][0], -1, 1e-14);
  EXPECT_TRUE(std::isnan(whole[2][0]));
}

TEST(Tables, NoExportedTextIsAFormula) {
  const Value risky = table_from("=key,@value\n=cmd(),1\n+1+1,2\n=cmd(),3\n");
  for (const char* spec : {"groupby", "describe", "correlation", "join:with=@input", "pagerank",
                           "svm:target=1,holdout=0,take=coefficients"}) {
    const std::string csv = '\n' + csv_of(result_of(risky, {spec}));
    for (const char* start : {"\n=", ",=", "\n+", ",+", "\n@", ",@", "\"=", "\"+", "\"@"})
      EXPECT_THAT(csv, ::testing::Not(HasSubstr(start))) << spec;
  }
}

}  // namespace
}  // namespace warplight::testing
