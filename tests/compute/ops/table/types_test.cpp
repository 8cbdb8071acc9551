#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"
#include "tests/support/tables.hpp"

namespace warplight::testing {
namespace {

std::string after(const std::string& csv, const std::vector<std::string>& specs,
                  const std::string& other = "a\n1\n") {
  return csv_of(result_of(table_from(csv), specs, {{"other", table_from(other)}}));
}

/// The column v, by which the rows are known.
std::vector<double> rows_after(const std::string& csv, const std::vector<std::string>& specs) {
  return column_in(result_of(table_from(csv), specs), "v");
}

std::string refusal(const std::string& csv, const std::string& spec,
                    const std::string& other = "a\n1\n") {
  return error_from([&] { after(csv, {spec}, other); });
}

constexpr const char* kIds = "id,v\n9007199254740993,1\n9007199254740992,2\n9007199254740993,4\n";

TEST(LongIds, StayApartInEveryStep) {
  EXPECT_EQ(after(kIds, {"groupby:by=id,what=sum"}),
            "id,v_sum\n9007199254740992,2\n9007199254740993,5\n");
  EXPECT_THAT(rows_after(kIds, {"sort:by=id"}), ElementsAre(2, 1, 4));
  EXPECT_THAT(rows_after(kIds, {"sort:by=v,descending=true", "sort:by=-id"}), ElementsAre(4, 1, 2));
  EXPECT_THAT(rows_after(kIds, {"filter:where=id=9007199254740993"}), ElementsAre(1, 4));
  EXPECT_THAT(rows_after(kIds, {"filter:where=id<9007199254740993"}), ElementsAre(2));
  EXPECT_EQ(
      after(kIds, {"join:with=other,how=right"}, "id,w\n9007199254740992,7\n9007199254740995,8\n"),
      "id,v,w\n9007199254740992,2,7\n9007199254740995,,8\n");
  EXPECT_THAT(
      rows_after("id,v\n9223372036854775807,1\n-9223372036854775807,2\n9223372036854775806,3\n,4\n"
                 "-9223372036854775808,5\n",
                 {"sort:by=id"}),
      ElementsAre(5, 2, 3, 1, 4));
  EXPECT_THAT(
      rows_after("id,v\n18446744073709551615,1\n18446744073709551614,2\n99,3\n", {"sort:by=id"}),
      ElementsAre(3, 2, 1));
}

TEST(LongIds, HaveExactStatistics) {
  EXPECT_EQ(
      after("k,n\na,9007199254740993\na,9007199254740992\nb,\n", {"groupby:what=sum;min;max"}),
      "k,n_sum,n_min,n_max\na,18014398509481985,9007199254740992,9007199254740993\nb,,,\n");
  EXPECT_EQ(after("k,n\na,9007199254740991\na,2\n", {"groupby:what=sum"}),
            "k,n_sum\na,9007199254740993\n");
  EXPECT_EQ(after("n\n9007199254740993\n9007199254740995\n9007199254740997\n",
                  {"describe", "columns:keep=mean;std;min;25%;max"}),
            "mean,std,min,25%,max\n9007199254740995,2,9007199254740993,9007199254740994,"
            "9007199254740997\n");
}

TEST(LongIds, AreNotRoundedIntoArithmetic) {
  EXPECT_THAT(refusal(kIds, "transpose"), HasSubstr("9007199254740993, which f64 would round"));
  EXPECT_THAT(refusal(kIds, "correlation:of=id;v"), HasSubstr("columns:numbers=id"));
  EXPECT_THAT(refusal(kIds, "linreg:target=v,features=id"), HasSubstr("which f64 would round"));
  EXPECT_THAT(refusal(kIds, "linreg:target=id"), HasSubstr("which f64 would round"));
  EXPECT_EQ(after(kIds, {"correlation"}), ",v\nv,1\n");
  EXPECT_EQ(rows_of(result_of(table_from(kIds), {"filter:where=v=2", "transpose"})),
            (Rows{{0x1p53}, {2}}));
}

TEST(Codes, KeepTheirZeros) {
  EXPECT_EQ(after("code,v\n007,1\n07,2\n7,3\n02134,4\n", {"groupby:by=code,what=sum"}),
            "code,v_sum\n007,1\n07,2\n7,3\n02134,4\n");
  const std::string versions = "key,v\n1.10,1\n1.1,2\n1.10,4\n";
  EXPECT_EQ(after(versions, {"groupby:by=key,what=sum"}), "key,v_sum\n1.1,2\n1.10,5\n");
  EXPECT_EQ(after(versions, {"join:with=other"}, "key,w\n1.1,9\n"), "key,v,w\n1.1,2,9\n");
  EXPECT_THAT(rows_after(versions, {"filter:where=key='1.10'"}), ElementsAre(1, 4));
  EXPECT_EQ(after("price,v\n2.50,1\n", {"join:with=other"}, "price,w\n2.5,9\n"),
            "price,v,w\n2.50,1,9\n");
  EXPECT_EQ(after("k,v\n1.0,1\n1,2\n", {"groupby:by=k,what=sum"}), "k,v_sum\n1.0,3\n");
}

TEST(Codes, JoinAcrossTypesAndDictionaries) {
  EXPECT_EQ(after("code,name\nNA,Namibia\nNL,Netherlands\n", {"join:with=other,on=code"},
                  "code,n\nNL,1\nDE,2\nNA,3\n"),
            "code,name,n\nNA,Namibia,3\nNL,Netherlands,1\n");
  EXPECT_EQ(after("id,v\n7,1\n9007199254740993,2\n8,3\n", {"join:with=other,how=outer"},
                  "id,w\n007,4\n9007199254740993,5\nx1,6\n7,7\n"),
            "id,v,w\n7,1,7\n9007199254740993,2,5\n8,3,\n007,,4\nx1,,6\n");
  EXPECT_EQ(after(",k\nann,1\nbob,2\n", {"join:with=other"}, "k,w\n2,9\n"), ",k,w\nbob,2,9\n");
}

TEST(Words, AreOneKeyHoweverTheirAccentsAreTyped) {
  const std::string people = "who,v\nZoe\u0308,1\nZo\u00eb,2\nZoe,4\n";
  EXPECT_EQ(after(people, {"groupby:what=sum"}), "who,v_sum\nZoe,4\nZoe\u0308,3\n");
  EXPECT_THAT(rows_after(people, {"filter:where=who=Zo\u00eb"}), ElementsAre(1, 2));
  EXPECT_EQ(after("who,v\nZoe\u0308,1\n", {"join:with=other"}, "who,w\nZo\u00eb,9\n"),
            "who,v,w\nZoe\u0308,1,9\n");
}

TEST(Dates, SortByTime) {
  for (const char* cells :
       {"02/03/2024,1\n13/01/2024,2\n", "1 Mar 2024,1\n2 Feb 2024,2\n",
        "1/13/2025,1\n12/1/2024,2\n", "1. Dezember 2024,1\n2. Mai 2024,2\n", "10:00,1\n9:30,2\n",
        "1:00 PM,1\n11:00 AM,2\n", "2024-03-01T09:00Z,1\n2024-03-01T10:00+02:00,2\n",
        "Apr 2024,1\nMar 2024,2\n",
        "2024-03-01 09:00:00.000000002,1\n2024-03-01 09:00:00.000000001,2\n"})
    EXPECT_THAT(rows_after(std::string("day,v\n") + cells, {"sort:by=day"}), ElementsAre(2, 1))
        << cells;
  EXPECT_THAT(rows_after("day,v\nsoon,1\n1 Mar 2024,2\n2 Feb 2024,3\n", {"sort:by=day"}),
              ElementsAre(3, 2, 1));
  EXPECT_EQ(after("day,v\n02/03/2024,1\n13/01/2024,2\n", {"sort:by=day"}),
            "day,v\n13/01/2024,2\n02/03/2024,1\n");
}

TEST(Dates, InDoubtPassThroughStepsThatNeedNoOrder) {
  const std::string days = "day,v\n02/03/2024,2\n03/02/2024,1\n";
  for (const char* spec :
       {"sort:by=day", "filter:where=day>2024-02-15", "filter:where=day=2024-03-02"})
    EXPECT_THAT(refusal(days, spec), AllOf(HasSubstr("02/03/2024"), HasSubstr("--dates dmy")))
        << spec;
  EXPECT_THAT(refusal(days, "join:with=other,on=day", "day\n2024-03-02\n"), HasSubstr("--dates"));
  EXPECT_EQ(after(days, {"sort:by=v"}), "day,v\n03/02/2024,1\n02/03/2024,2\n");
  EXPECT_THAT(rows_after(days, {"filter:where=day=02/03/2024"}), ElementsAre(2));
  EXPECT_EQ(result_of(table_from(days), {"groupby:by=day"}).shape().rows, 2);
  EXPECT_THAT(refusal("day\n13/01/2024\n01/13/2024\n", "sort:by=day"), HasSubstr("one way"));
  EXPECT_THAT(refusal("at\n2024-01-01 10:00\n2024-01-01 09:00Z\n", "sort:by=at"),
              HasSubstr("zone"));
}

TEST(Dates, AreFilteredGroupedJoinedAndDescribed) {
  const std::string times =
      "at,v\n29/02/2024 23:59,1\n01/03/2024 18:00,2\n1/4/2024,3\n01/04/2024,4\n";
  EXPECT_THAT(rows_after(times, {"filter:where=at<=2024-03-01"}), ElementsAre(1, 2));
  EXPECT_THAT(rows_after(times, {"filter:where=at>01/03/2024"}), ElementsAre(3, 4));
  EXPECT_THAT(rows_after(times, {"filter:where=at=2024-03"}), ElementsAre(2));
  EXPECT_THAT(rows_after(times, {"filter:where=at=2024;at~18:"}), ElementsAre(2));
  EXPECT_THAT(rows_after("at,v\n2024-03-01T00:30+01:00,1\n", {"filter:where=at=2024-03-01"}),
              ElementsAre(1));
  EXPECT_THAT(after(times, {"groupby:what=sum"}), ::testing::EndsWith("\n1/4/2024,7\n"));
  EXPECT_EQ(after(times, {"join:with=other"}, "at,w\n2024-03-01T18:00,9\n"),
            "at,v,w\n01/03/2024 18:00,2,9\n");
  EXPECT_EQ(after(times, {"describe", "columns:keep=column;earliest;latest"}),
            "column,earliest,latest\nat,2024-02-29 23:59:00,2024-04-01\nv,,\n");
  EXPECT_EQ(after("k,d\na,2 Feb 2024\na,1 Mar 2024\n", {"groupby:by=k,what=max,of=d"}),
            "k,d_max\na,2024-03-01\n");
}

TEST(Amounts, SortBySizeAndAreWrittenAsTyped) {
  for (const auto& [small, large] : {std::pair{"$7.50", "$12.00"},
                                     {"７.５", "１２"},
                                     {"9%", "10%"},
                                     {"(20.00)", "3.00"},
                                     {"9 kg", "10 kg"}}) {
    EXPECT_EQ(after(fmt::format("item,price\nb,{}\na,{}\n", large, small), {"sort:by=price"}),
              fmt::format("item,price\na,{}\nb,{}\n", small, large));
  }
  EXPECT_THAT(rows_after("p,v\n$7.50,1\n$12.00,2\n", {"filter:where=p>$10"}), ElementsAre(2));
  EXPECT_THAT(refusal("p,v\n$7,1\n€8,2\n", "sort:by=p"), HasSubstr("cannot be compared"));
}

TEST(Amounts, AreNeverComparedAsText) {
  const std::string limits = "s,v\na,<5\nb,9\nc,100\n";
  EXPECT_EQ(after(limits, {"filter:where=v>10", "columns:keep=s"}), "s\nc\n");
  EXPECT_EQ(after(limits, {"sort:by=-v", "columns:keep=s"}), "s\nc\nb\na\n");
  EXPECT_THAT(refusal(limits, "filter:where=v>3"), HasSubstr("holds <5"));
  const std::string marks = "s,v\na,absent\nb,9\nc,100\n";
  EXPECT_THAT(refusal(marks, "filter:where=v>10"), HasSubstr("holds absent"));
  EXPECT_EQ(after(marks, {"filter:where=v!=absent", "filter:where=v>10", "columns:keep=s"}),
            "s\nc\n");
  EXPECT_EQ(after(marks, {"columns:numbers=v"}), "s,v\na,\nb,9\nc,100\n");
}

TEST(GroupBy, TheSumOfNothingIsMissing) {
  EXPECT_EQ(after("k,v\na,\na,NA\nb,0\n", {"groupby:what=sum"}), "k,v_sum\na,\nb,0\n");
}

TEST(ColumnNames, MatchInAnyLetterCaseButAnExactOneWins) {
  EXPECT_EQ(
      after("DATE,V\n2024-03-01,1\n", {"sort:by=date", "filter:where=v=1", "columns:keep=Date"}),
      "DATE\n2024-03-01\n");
  EXPECT_EQ(after("Größe,x\n1,2\n", {"columns:keep=GRÖSSE"}), "Größe\n1\n");
  EXPECT_EQ(after("ab,AB\n1,2\n", {"columns:keep=AB"}), "AB\n2\n");
  EXPECT_THAT(refusal("ab,AB\n1,2\n", "sort:by=Ab"), HasSubstr("could be ab or AB"));
  EXPECT_THAT(refusal("a,a\n1,2\n", "sort:by=a"), HasSubstr("both called"));
  EXPECT_EQ(after("ID,v\n1,2\n", {"join:with=other"}, "id,w\n1,3\n"), "ID,v,w\n1,2,3\n");
  EXPECT_NEAR(column_in(result_of(table_from("X,Y\n1,2\n2,4\n3,6\n"),
                                  {"linreg:target=y,features=x,holdout=0"}),
                        "prediction")[2],
              6, 1e-6);
}

}  // namespace
}  // namespace warplight::testing
