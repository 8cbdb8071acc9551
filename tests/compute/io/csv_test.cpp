#include <random>

#include <fmt/core.h>

#include "compute/core/facts/column.hpp"
#include "compute/core/text/text.hpp"
#include "tests/compute/io/samples.hpp"

namespace warplight::io {
namespace {

// The names, and then each row, with bars between the cells. A row's label precedes a colon.
std::vector<std::string> lines_of(const Value& table) {
  const Facts& facts = table.facts();
  if (!facts.columns) return {"not a table"};
  std::vector<std::string> lines(1);
  for (const Column& column : *facts.columns) lines[0] += column.name + '|';
  for (const std::vector<double>& row : rows_of(table)) {
    std::string line = facts.rows.labels ? facts.rows.labels->at(lines.size() - 1) + ':' : "";
    for (std::size_t x = 0; x < row.size(); ++x) {
      const Column& column = facts.columns->at(x);
      if (!std::isnan(row[x])) {
        line += column.is_text() ? column.words.at(static_cast<int>(row[x]))
                                 : fmt::format("{}", row[x]);
      }
      line += '|';
    }
    lines.push_back(line);
  }
  return lines;
}

std::vector<std::string> lines_in(std::string_view text) {
  return lines_of(read_string(text, "a.csv").value);
}

template <class Unit>
std::string bytes_in(std::basic_string<Unit> text, bool is_big_endian) {
  std::string bytes;
  for (const Unit unit : text) {
    for (std::size_t i = 0; i < sizeof(Unit); ++i)
      bytes += static_cast<char>(unit >> 8 * (is_big_endian ? sizeof(Unit) - 1 - i : i));
  }
  return bytes;
}

TEST(Csv, ReadsEveryEncodingAlike) {
  const std::vector<std::string> expected = {"name|n|", "Zürich €|1|"};
  const auto read = [](const std::string& bytes) {
    return lines_of(read_string(bytes, "a.csv").value);
  };
  EXPECT_EQ(read("name,n\nZ\xfcrich \x80,1\n"), expected);
  for (const bool big : {false, true}) {
    for (const std::size_t first : {0, 1}) {
      EXPECT_EQ(
          read(bytes_in(std::u16string(u"\uFEFFname,n\r\nZürich €,1\r\n").substr(first), big)),
          expected);
      EXPECT_EQ(read(bytes_in(std::u32string(U"\uFEFFname,n\rZürich €,1\r").substr(first), big)),
                expected);
    }
    EXPECT_EQ(rows_in(bytes_in<char16_t>(u"1\n2\n", big), "a.csv"), (Rows{{1}, {2}}));
    // Some of these pairs of surrogates straddle the pieces in which the file is converted.
    std::u16string faces = u"name,n\n";
    for (int row = 0; row < 40'000; ++row) faces += u"😀,1\n";
    const std::vector<std::string> lines = read(bytes_in(faces, big));
    EXPECT_EQ(std::ranges::count(lines, "😀|1|"), 40'000);
  }
}

TEST(Csv, NumbersAloneAreAMatrixHoweverTheyAreSaved) {
  const std::string texts[] = {
      "1.5,-2\n3,4000",
      "\ufeff1.5,-2\r\n3,4000\r\n",
      "1.5,-2\r3,4000\r",
      "1.5, -2\n3, +4e3\n",
      "1,5;-2\n3;4.000\n",
      "sep=;\n1,5;-2\n3;4 000\n",
      "1,5\t-2\n3\t4000\n",
      "  1.5    -2\n    3  4000  # remark\n",
      "1.5|−2\n3|4'000\n",
      "\"1.5\",\"-2\"\n\"3\",\"4,000\"\n",
      "# comment, with a comma\n1.5,-2\n\n,\n% another\n3,4000\n\n",
      "1.5,-2,\n3,4000,\n",
      ",,\n,1.5,-2\n,3,4000\n",
      "Results of the second run\n1.5 -2\n3 4000\n",
      "Title,\n,\n1.5,-2\n3,4000\n\nSource: a survey\n",
      bytes_of<char16_t>({0xfeff, '1', '.', '5', '\t', '-', '2', '\n', '3', '\t', '4', 'e', '3'})};
  for (const std::string& text : texts) {
    const Value value = read_string(text, "a.csv").value;
    EXPECT_EQ(value.shape().kind, Kind::matrix) << text;
    EXPECT_EQ(rows_of(value), (Rows{{1.5, -2}, {3, 4000}})) << text;
  }
  EXPECT_EQ(rows_in("1\n2\n", "a.csv"), (Rows{{1}, {2}}));
  EXPECT_EQ(rows_in("My matrix\n7 2 3\n4 5 6\n", "a.csv"), (Rows{{7, 2, 3}, {4, 5, 6}}));
}

TEST(Csv, TheHeaderIsFoundBelowWhateverPrecedesIt) {
  for (const char* text : {"t (s),volts\n1,2\n3,4\n", "My title\n\nt (s),volts\n1,2\n3,4\n",
                           "Title, 2024\nt (s),volts\n1,2\n3,4\n",
                           "Date:,2024-01-01\nRun:,5\n\nt (s),volts\n1,2\n3,4\n",
                           "t (s),volts\nseconds,V\n1,2\n3,4\n", "t (s),volts,\n1,2\n3,4\n",
                           "t (s),volts\n1,2,\n3,4,\n", "t (s)   volts\n1       2\n3       4\n"}) {
    EXPECT_THAT(lines_in(text), ElementsAre("t (s)|volts|", "1|2|", "3|4|")) << text;
  }
  EXPECT_THAT(read_string("Title\na,b\n1,2\n", "a.csv").notes,
              ElementsAre(HasSubstr("above line 2")));
  EXPECT_THAT(lines_in("land,2019,2020\nA,1,2\n"), ElementsAre("land|2019|2020|", "A|1|2|"));
  EXPECT_THAT(lines_in("a,b\n"), ElementsAre("a|b|"));
  EXPECT_THAT(lines_in("A,1\nB,2\n"), ElementsAre("column 1|column 2|", "A|1|", "B|2|"));
}

TEST(Csv, AFirstColumnWithoutANameLabelsTheRows) {
  EXPECT_THAT(lines_in(",a,b\nr,1,2\ns,3,4\n"), ElementsAre("a|b|", "r:1|2|", "s:3|4|"));
  EXPECT_THAT(lines_in("a b\nr 1 2\ns 3 4\n"), ElementsAre("a|b|", "r:1|2|", "s:3|4|"));
  EXPECT_THAT(lines_in(",0,1\n0,5,6\n1,7,8\n"), ElementsAre("0|1|", "0:5|6|", "1:7|8|"));
}

TEST(Csv, ReadsTextAndMissingValues) {
  EXPECT_THAT(
      lines_in("n,word\nNA,\"a, \"\"b\"\"\nc\"\n#N/A,None\n3,NA\n,Z\xfcrich\n5,5\" disk\n"),
      ElementsAre("n|word|", "|a, \"b\"\nc|", "|None|", "3|NA|", "|Zürich|", "5|5\" disk|"));
  EXPECT_THAT(lines_in("colour,n\n#ff0000,1\n#00ff00,2\n"),
              ElementsAre("colour|n|", "#ff0000|1|", "#00ff00|2|"));
  EXPECT_THAT(lines_in("a,b\nx,y\nz,w\n"), ElementsAre("a|b|", "x|y|", "z|w|"));
  EXPECT_THAT(lines_in("name\nx\nNaN\ny\n"), ElementsAre("name|", "x|", "|", "y|"));
  EXPECT_THAT(lines_in("a,b\n\"x\ny\",\"\n#z\"\n"), ElementsAre("a|b|", "x\ny|\n#z|"));
}

TEST(Csv, AMarkWithinQuotesIsNotTheDelimiter) {
  EXPECT_THAT(lines_in("film,\"tag;tag\"\nUp,\"a;b\"\n"), ElementsAre("film|tag;tag|", "Up|a;b|"));
  EXPECT_THAT(lines_in("n\tjson\n1\t{\"a\":\"b\",\"c\":2}\n"),
              ElementsAre("n|json|", "1|{\"a\":\"b\",\"c\":2}|"));
}

TEST(Csv, DoubtsNameTheLine) {
  EXPECT_EQ(error_in("1,2,3\n\n4,5\n6,7,8\n", "a.csv"),
            "a.csv, line 3: 2 values, but the lines before have 3");
  EXPECT_THAT(error_in("1,2\n3,4,5\n6,7,8\n", "a.csv"), HasSubstr("line 2: 3 values"));
  EXPECT_THAT(error_in("a,b\n7,2,3\n4,5,6\n", "a.csv"), HasSubstr("line 2: 3 values"));
  EXPECT_THAT(error_in("1,2,3\n4;5;6\n", "a.csv"), HasSubstr("line 2:"));
  EXPECT_THAT(error_in("a,b\n\"1,2\n3,4\n", "a.csv"), HasSubstr("line 2: a quote"));
  EXPECT_THAT(error_in("a\tb\n1,234\t5\n", "a.csv"), HasSubstr("line 2: the comma in \"1,234\""));
  EXPECT_THAT(read_string("a,b\n1,2\n3,4o\n5,6\n", "a.csv").notes,
              ElementsAre("line 3: \"4o\" is not a number, so \"b\" is read as text"));
}

TEST(Csv, LargeFilesMayHaveLineEndsInQuotesAndLateText) {
  constexpr int kRows = 100000;
  std::string text = "n,remark,code\n";
  for (int n = 0; n < kRows; ++n) {
    text += fmt::format("{},\"one\n1,2,3\nand {}\n\",{}\n", n, n % 7, n + 1 < kRows ? "5" : "x");
  }
  const std::vector<std::string> lines = lines_in(text);
  ASSERT_EQ(lines.size(), kRows + 1U);
  for (int n = 0; n < kRows; ++n) {
    ASSERT_EQ(lines[n + 1],
              fmt::format("{}|one\n1,2,3\nand {}\n|{}|", n, n % 7, n + 1 < kRows ? "5" : "x"));
  }
}

TEST(Csv, NumbersReturnExactly) {
  for (const Value& matrix :
       {noise(Shape::matrix(DType::f64, 500, 300)), noise(Shape::matrix(DType::f32, 9, 1)),
        matrix_of({{5e-324, 1.7976931348623157e308, -INFINITY}, {1e5, 1e22, 0.1}})}) {
    for (const char* name : {"a.csv", "a.tsv"}) {
      EXPECT_TRUE(rows_of(round_trip(name, matrix)) == rows_of(matrix));
    }
  }
  EXPECT_EQ(encoded("a.csv", matrix_of({{1e5, 0.1, NAN}})), "100000,0.1,NaN\n");
  EXPECT_TRUE(std::isnan(rows_of(round_trip("a.csv", matrix_of({{1, NAN}, {NAN, NAN}})))[1][1]));
}

TEST(Csv, ShortDecimalsAreRoundedCorrectly) {
  std::mt19937 random;
  std::string text;
  Rows expected;
  for (int i = 0; i < 5000; ++i) {
    const auto digits = [&] {
      return std::to_string(random() | 1U << 31).substr(2 + random() % 8);
    };
    const std::string number = fmt::format("{}{}.{}", i % 2 == 0 ? "" : "-", digits(), digits());
    text.append(number) += '\n';
    expected.push_back({parse_number(number).value()});
  }
  EXPECT_TRUE(rows_in(text, "a.csv") == expected);
}

TEST(Csv, TablesReturnExactly) {
  for (const char* text :
       {"n,word\n1,=SUM(A1)\n,\"a;\"\"b\"\"\"\nNA,NA\n2,\"NA\"\n3,''-x\n", ",a\n-1,2\n#x,3\n",
        "\"1\",\"2\"\n3,4\n", "\"item 0\"\n\"item 1\"\n\"item 2\"\n", "a,b\n"}) {
    const Value table = read_string(text, "a.csv").value;
    ASSERT_EQ(table.shape().kind, Kind::table) << text;
    EXPECT_EQ(lines_of(round_trip("a.csv", table)), lines_of(table));
    EXPECT_EQ(lines_of(round_trip("a.tsv", table)), lines_of(table));
  }
}

TEST(Csv, TextCannotBecomeAFormula) {
  EXPECT_EQ(csv_cell("plain text.png"), "plain text.png");
  EXPECT_EQ(csv_cell("-1.5"), "-1.5");
  EXPECT_EQ(csv_cell("=1+1"), "'=1+1");
  EXPECT_EQ(csv_cell("-1+1"), "'-1+1");
  EXPECT_EQ(csv_cell("@a,\"b\""), "\"'@a,\"\"b\"\"\"");
  EXPECT_EQ(csv_cell(" +a"), "\"' +a\"");
  EXPECT_EQ(encoded("a.csv", read_string("=a,b\n=c,1\n", "a.csv").value), "'=a,b\n'=c,1\n");
}

}  // namespace
}  // namespace warplight::io
