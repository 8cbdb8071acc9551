#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

Rows after(const Rows& rows, const std::string& spec) {
  return rows_of(result_of(matrix_of(rows), {spec}));
}

TEST(Reduce, FoldsTheWholeOrAlongAnAxis) {
  const Rows rows = {{1, -2, 3}, {4, 5, 7}};
  EXPECT_EQ(after(rows, "reduce"), (Rows{{18}}));
  EXPECT_EQ(after(rows, "reduce:what=mean"), (Rows{{3}}));
  EXPECT_EQ(after(rows, "reduce:what=max,axis=0"), (Rows{{4, 5, 7}}));
  EXPECT_EQ(after(rows, "reduce:what=min,axis=1"), (Rows{{-2}, {4}}));
  EXPECT_TRUE(std::isnan(after({{1, NAN, 3}}, "reduce:what=max")[0][0]));
}

TEST(Reduce, CountsPastWhereSinglePrecisionStops) {
  const Value ones =
      filled(Shape::matrix(DType::f32, 1201, 1201), [](int, int, int) { return 13; });
  EXPECT_EQ(rows_of(result_of(ones, {"reduce"})), (Rows{{13.0 * 1201 * 1201}}));
}

TEST(Scan, RunsOnFromRowToRow) {
  EXPECT_EQ(after({{1, 2}, {3, 4}}, "scan"), (Rows{{1, 3}, {6, 10}}));
}

TEST(Sort, PutsNanOfEitherSignLast) {
  using ::testing::IsNan;
  EXPECT_THAT(after({{3, -NAN, -HUGE_VAL, NAN, -1}}, "sort")[0],
              ::testing::ElementsAre(-HUGE_VAL, -1, 3, IsNan(), IsNan()));
  EXPECT_EQ(after({{1, 3}, {4, 2}}, "sort:descending=true"), (Rows{{4, 3}, {2, 1}}));
}

TEST(Unique, ListsEachValueOnce) {
  EXPECT_EQ(after({{2, 0, 2}, {-0.0, 7, -1}}, "unique"), (Rows{{-1}, {0}, {2}, {7}}));
  EXPECT_EQ(after({{NAN, 1, -NAN}}, "unique").size(), 2);
}

TEST(Select, KeepsTheOrderAndRefusesToKeepNothing) {
  const Rows rows = {{5, -1, NAN}, {0, 2, HUGE_VAL}};
  EXPECT_EQ(after(rows, "select"), (Rows{{5}, {2}, {HUGE_VAL}}));
  EXPECT_EQ(after(rows, "select:keep=finite"), (Rows{{5}, {-1}, {0}, {2}}));
  EXPECT_THAT(error_from([&] { after(rows, "select:keep=below,value=-1"); }),
              ::testing::HasSubstr("no element is kept"));
}

}  // namespace
}  // namespace warplight::testing
