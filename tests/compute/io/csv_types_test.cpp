#include <fmt/core.h>

#include "compute/core/facts/column.hpp"
#include "tests/compute/io/samples.hpp"
#include "tests/support/tables.hpp"

namespace warplight::io {
namespace {

using testing::column_in;
using testing::csv_of;
using testing::table_from;

/// Such as "2 rows: id whole, day time".
std::string outline_of(const std::string& csv, const TableOptions& options = {}) {
  const Value table = table_from(csv, {.table = options});
  std::string outline = fmt::format("{} rows:", table.shape().rows);
  if (!table.facts().columns) return outline + " matrix";
  for (const Column& column : *table.facts().columns)
    outline += fmt::format("{} {} {}", outline.ends_with(':') ? "" : ",", column.name,
                           name_of(column.type));
  return outline;
}

std::string many(const std::string& line) {
  std::string lines;
  for (int i = 0; i < 2000; ++i) lines += line;
  return lines;
}

TEST(CsvTypes, EachColumnGetsItsType) {
  EXPECT_EQ(outline_of("a,b,c,d,e\n1,1.5,2024-03-01,x,9007199254740993\n,NA,-,NA,-2\n"),
            "2 rows: a whole, b real, c time, d text, e whole");
  EXPECT_EQ(outline_of("zip,iccid\n02134,89014103211118510720\n10001,1\n"),
            "2 rows: zip text, iccid text");
  EXPECT_EQ(outline_of("a,b,c\n$5,5%,$1\n€6,0.06,2\n"), "2 rows: a text, b text, c whole");
  EXPECT_EQ(outline_of("\"code\",\"n\"\n\"12\",3\n\"13\",4\n"), "2 rows: code text, n whole");
  EXPECT_EQ(outline_of("\"a\",\"b\"\n\"12\",\"3\"\n"), "1 rows: a whole, b whole");
  EXPECT_EQ(outline_of("a,b\n\"12\",\"3\"\n"), "1 rows: a whole, b whole");
  EXPECT_EQ(outline_of("a,b\n" + many("1,2\n") + "01,2\n"), "2001 rows: a text, b whole");
  EXPECT_EQ(outline_of("9007199254740993,1\n2,3\n"), "2 rows: column 1 whole, column 2 whole");
  EXPECT_EQ(outline_of("1e300,1\n2,3\n"), "2 rows: matrix");
}

TEST(CsvTypes, ACellIsWrittenAsItWasRead) {
  for (const char* text :
       {"code,name\nNA,Namibia\nNL,Netherlands\n", "code,v\n007,1\n07,2\n7,3\n02134,4\n",
        "a,b,c\n1.10,1E3,+5\n1.0,NA,-\n.5,inf,#N/A\n",
        "id\n9223372036854775807\n-9007199254740993\n",
        "price,rate\n-$7.50,12%\n\"($1,200.00)\",７.５%\n",
        "day,at\n1 Mar 2024,9:05\n13/01/24,1:00 PM\n", "who,n\nZo\u00eb,1\nZoe\u0308,2\nN/A,3\n"})
    EXPECT_EQ(csv_of(table_from(text)), text);
  EXPECT_EQ(csv_of(table_from("a;b\n1.234,50 €;1,5\n")), "a,b\n\"1,234.50 €\",1.5\n");
  EXPECT_EQ(csv_of(table_from("a,b\n\"1,234\",5\n", {.table = {.decimal_mark = '.'}})),
            "a,b\n1234,5\n");
}

TEST(CsvTypes, NaIsMissingAmongWordsOnlyWhereTheyAreQuoted) {
  EXPECT_FALSE(std::isnan(column_in(table_from("code,n\nNA,1\nNL,2\n"), "code")[0]));
  const Value from_r = table_from("\"sex\",\"n\"\nNA,1\n\"male\",2\n");
  EXPECT_TRUE(std::isnan(column_in(from_r, "sex")[0]));
  EXPECT_TRUE(std::isnan(column_in(table_from(csv_of(from_r)), "sex")[0]));
}

TEST(CsvTypes, AnyRowOrColumnMayShowTheOrderOfDayAndMonth) {
  constexpr double kThirdOfFebruary = 1'706'918'400;
  constexpr double kSecondOfMarch = 1'709'337'600;
  const auto first = [](const std::string& csv, const TableOptions& options = {}) {
    return column_in(table_from(csv, {.table = options}), "d").front();
  };
  EXPECT_EQ(first("d\n" + many("02/03/2024\n") + "13/01/2024\n"), kSecondOfMarch);
  EXPECT_EQ(first("d\n" + many("02/03/2024\n") + "01/13/2024\n"), kThirdOfFebruary);
  EXPECT_EQ(first("d,e\n02/03/2024,01/13/2024\n"), kThirdOfFebruary);
  EXPECT_EQ(first("d\n02/03/2024\n", {.date_order = DateOrder::day_first}), kSecondOfMarch);
  EXPECT_EQ(first("d\n02/03/2024\n", {.date_order = DateOrder::month_first}), kThirdOfFebruary);
  EXPECT_EQ(outline_of("d\n02/03/2024\n"), "1 rows: d text");
  EXPECT_EQ(outline_of("d\n13/01/2024\n01/13/2024\n"), "2 rows: d text");
}

TEST(CsvTypes, AnyRowMayShowTheDecimalMark) {
  EXPECT_EQ(column_in(table_from("a;b\n" + many("1;2\n") + "1,5;2\n"), "a").back(), 1.5);
  EXPECT_EQ(column_in(table_from("a\tb\n" + many("1,234\t2\n") + "1,5\t2\n"), "a").front(), 1.234);
  EXPECT_EQ(column_in(table_from("a,b\n\"$1,234\",2\n"), "a").front(), 1234);
  for (const std::string& text :
       {"a\tb\n" + many("1\t2\n") + "1,234\t2\n", std::string("a;b\n1.234;2\n")}) {
    EXPECT_THAT(error_in(text, "a.csv"), HasSubstr("--decimal point or --decimal comma"));
    const auto last = [&](char mark) {
      return column_in(table_from(text, {.table = {.decimal_mark = mark}}), "a").back();
    };
    EXPECT_THAT((std::set{last('.'), last(',')}), ElementsAre(1.234, 1234));
  }
  EXPECT_EQ(rows_in("1,5\n2,25\n", "a.csv", {.table = {.decimal_mark = ','}}),
            (Rows{{1.5}, {2.25}}));
}

TEST(CsvHeader, ARowWithAWordAmongNumbersIsNeitherHeaderNorUnits) {
  EXPECT_EQ(outline_of("name,v\nann,absent\nbob,2\ncy,3\ndee,4\n"), "4 rows: name text, v text");
  EXPECT_EQ(outline_of("name,v\nann,m\nbob,2\ncy,3\n"), "3 rows: name text, v text");
  EXPECT_EQ(outline_of("x,y\nlost,lost\n1,2\n3,4\n"), "3 rows: x text, y text");
  EXPECT_EQ(outline_of("v\nabsent\n9\n100\n"), "3 rows: v text");
  EXPECT_EQ(outline_of("v\nfig\npear\n12\nplum\nfig\nlime\n"), "6 rows: v text");
  EXPECT_EQ(outline_of("v\n<5\n9\n100\n"), "3 rows: v text");
  EXPECT_EQ(outline_of("a,<5\nb,9\nc,100\n"), "3 rows: column 1 text, column 2 text");
  for (const char* units : {",kg,m/s²", "-,[kg],(m/s)", "unit,grams,km per h", ",%,°C", ",-,-"}) {
    EXPECT_EQ(outline_of(fmt::format("name,a,b\n{}\nann,1,2\nbob,3,4\n", units)),
              "2 rows: name text, a whole, b whole")
        << units;
  }
}

TEST(CsvHeader, IsToldFromAFirstRow) {
  const std::string two = "2 rows: column 1 text, column 2 text";
  EXPECT_EQ(outline_of("ann,bob\nbob,cy\n"), two);
  EXPECT_EQ(outline_of("node1,node2\nnode2,node3\n"), two);
  EXPECT_EQ(outline_of("from,to\nto,cy\ncy,al\n"), "2 rows: from text, to text");
  EXPECT_EQ(outline_of("2024-03-01,rain\n2024-03-02,sun\n"),
            "2 rows: column 1 time, column 2 text");
  EXPECT_EQ(outline_of("country,2010,2020\nA,1,2\n"),
            "1 rows: country text, 2010 whole, 2020 whole");
  EXPECT_EQ(outline_of("ann,bob\ncy,dee\n", {.has_header = false}), two);
  EXPECT_EQ(outline_of("ann,bob\nbob,cy\n", {.has_header = true}), "1 rows: ann text, bob text");
  EXPECT_EQ(outline_of("5,6\n1,2\n", {.has_header = true}), "1 rows: 5 whole, 6 whole");
  EXPECT_EQ(outline_of("a,b\n1,2\na,b\n3,4\n"), "2 rows: a whole, b whole");
  EXPECT_EQ(outline_of("Details,,Values\nfrom,to,km\na,b,1\n"),
            "1 rows: from text, to text, km whole");
  const Value hidden = table_from("ann,bob\nbob,cy\n", {.table = {.has_header = true}});
  EXPECT_EQ(outline_of(csv_of(hidden)), "1 rows: ann text, bob text");
}

TEST(CsvTotals, ARowThatSumsUpTheOthersIsLeftOut) {
  const std::string rows = "k,a,b\nx,1,0.33\ny,2,0.33\nz,6,0.33\n";
  for (const char* last : {"Total,9,0.99\n", "Sum,9,1.00\n", "\nGrand Total:,9,\n", "Mean,3,0.33\n",
                           "Gesamt,9,0.99\n", "TOTAL,9,0.99\nAverage,3.0,0.33\nMax,6,0.33\n"}) {
    const Loaded loaded = read_string(rows + last, "a.csv");
    EXPECT_THAT(column_in(loaded.value, "a"), ElementsAre(1, 2, 6)) << last;
    EXPECT_THAT(loaded.notes, ElementsAre(HasSubstr("left out"))) << last;
  }
  EXPECT_EQ(outline_of("year,v\n2020,1\n2021,2\nTotal,3\n"), "2 rows: year whole, v whole");
  EXPECT_EQ(outline_of("k,v\nTotal,3\nx,1\ny,2\n"), "2 rows: k text, v whole");
  EXPECT_EQ(outline_of("k,v\nx,1\ny,2\nSubtotal,3\nz,4\nw,1\nB Total,5\nTotal,8\n"),
            "4 rows: k text, v whole");
}

TEST(CsvTotals, ARowThatIsOnlyNamedSoStays) {
  const Loaded loaded = read_string("firm,v\nShell,5\nBP,4\nTotal,7\n", "a.csv");
  EXPECT_THAT(column_in(loaded.value, "v"), ElementsAre(5, 4, 7));
  EXPECT_THAT(loaded.notes, ElementsAre(HasSubstr("does not hold the columns' sums")));
  EXPECT_THAT(column_in(table_from("firm,v\nShell,5\nTotal,7\nBP,4\nSum,16\n"), "v"),
              ElementsAre(5, 7, 4));
  EXPECT_THAT(column_in(table_from("what,v\nmin,1\nmax,1\n"), "v"), ElementsAre(1, 1));
  EXPECT_THAT(column_in(table_from("firm,v\nShell,5\nBP,2\n\"Total\",7\n"), "v"),
              ElementsAre(5, 2, 7));
}

TEST(CsvTypes, LongIdsDoNotBecomeOtherNumbers) {
  const std::string text = "v,id\n1,9007199254740993\n";
  EXPECT_THAT(error_in(text, "a.csv", {.kind = Kind::matrix}),
              HasSubstr("9007199254740993, which f64"));
  EXPECT_THAT(error_from([&] { encoded("a.npy", table_from(text)); }),
              HasSubstr("9007199254740993"));
  EXPECT_THAT(*table_from("id,v\n9007199254740993,1\n", {.kind = Kind::matrix}).facts().rows.labels,
              ElementsAre("9007199254740993"));
  EXPECT_EQ(rows_in("01,02\n", "a.csv", {.kind = Kind::matrix}), (Rows{{1, 2}}));
}

}  // namespace
}  // namespace warplight::io
