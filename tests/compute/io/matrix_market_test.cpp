#include "compute/io/matrix/sparse.hpp"
#include "tests/compute/io/samples.hpp"

namespace warplight::io {
namespace {

Loaded read_market(const std::string& rest) {
  return read_string("%%MatrixMarket matrix " + rest, "a.mtx");
}
Rows market_rows(const std::string& rest) { return rows_of(read_market(rest).value); }
std::string market_error(const std::string& rest) {
  return error_from([&] { read_market(rest); });
}

TEST(MatrixMarket, ExpandsSymmetries) {
  EXPECT_EQ(market_rows("coordinate real skew-symmetric\n2 2 1\n2 1 3"), (Rows{{0, -3}, {3, 0}}));
  EXPECT_EQ(market_rows("coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n"), (Rows{{1, 1}, {1, 0}}));
  EXPECT_EQ(market_rows("array integer general\n2 2\n1\n2\n3\n4\n"), (Rows{{1, 3}, {2, 4}}));
  EXPECT_EQ(market_rows("array real symmetric\n2 2\n1\n2\n3\n"), (Rows{{1, 2}, {2, 3}}));
  EXPECT_EQ(market_rows("array real skew-symmetric\n3 3\n1\n2\n3\n"),
            (Rows{{0, -1, -2}, {1, 0, -3}, {2, 3, 0}}));
  EXPECT_EQ(market_rows("coordinate real general\n1 2 0\n"), (Rows{{0, 0}}));
}

TEST(MatrixMarket, ConjugatesHermitianEntries) {
  for (const char* rest : {"coordinate complex hermitian\n2 2 1\n2 1 3 4\n",
                           "array complex hermitian\n2 2\n0 0\n3 4\n0 0\n"}) {
    const Value value = round_trip("a.mtx", read_market(rest).value, {.kind = Kind::matrix});
    EXPECT_THAT(complex_at(value.host().view().data, DType::c128, 1), FieldsAre(3, -4));
    EXPECT_THAT(complex_at(value.host().view().data, DType::c128, 2), FieldsAre(3, 4));
  }
}

TEST(MatrixMarket, ReadsUntidyFilesAsCleanOnes) {
  const char* text =
      "\xef\xbb\xbf%%matrixmarket MATRIX Coordinate Real General\r\n% note\r\n\r\n"
      "  2 2 4\r\n\r\n   1\t1 12.\r\n% between\r\n 2 1 -2.8E2 \r\n1.0 2e0 +1.5D+01\r\n2 2 .5";
  EXPECT_EQ(rows_in(text, "a.mtx"), (Rows{{12, 15}, {-280, 0.5}}));
}

TEST(MatrixMarket, SortsEntriesAndSumsDuplicates) {
  const Loaded loaded =
      read_market("coordinate real general\n2 3 5\n1 3 1\n2 2 0\n1 1 2\n1 3 4\n1 2 7\n");
  const ConstCsrView csr = loaded.value.host().csr();
  EXPECT_EQ(std::vector(csr.columns, csr.columns + csr.entries), (std::vector{0, 1, 2, 1}));
  EXPECT_EQ(rows_of(loaded.value), (Rows{{2, 7, 5}, {0, 0, 0}}));
  EXPECT_THAT(loaded.notes, ElementsAre(HasSubstr("summed")));
}

TEST(MatrixMarket, MentionsWhatContradictsTheBanner) {
  EXPECT_THAT(read_market("coordinate pattern general\n1 1 1\n1 1 5\n").notes,
              ElementsAre(HasSubstr("pattern")));
}

TEST(MatrixMarket, AnEntryListedOnBothSidesOfASymmetricMatrixCountsOnce) {
  EXPECT_EQ(rows_of(read_market("coordinate real symmetric\n3 3 3\n2 1 5\n1 2 5\n1 3 7\n").value),
            (Rows{{0, 5, 7}, {5, 0, 0}, {7, 0, 0}}));
  EXPECT_EQ(rows_of(read_market("coordinate real skew-symmetric\n2 2 2\n2 1 3\n1 2 -3\n").value),
            (Rows{{0, -3}, {3, 0}}));
  EXPECT_THAT(market_error("coordinate real symmetric\n2 2 2\n2 1 5\n1 2 6\n"),
              HasSubstr("line 3: this entry and its opposite on line 4"));
}

TEST(MatrixMarket, ErrorsNameTheLine) {
  const std::string start = "coordinate real general\n2 2 2\n1 1 1\n";
  EXPECT_EQ(market_error(start + "0 1 1\n"),
            "a.mtx, line 4: there is no row 0; rows are numbered from 1 to 2");
  EXPECT_THAT(market_error(start + "1 99999999999999999999 1\n"),
              HasSubstr("line 4: there is no column"));
  EXPECT_THAT(market_error(start + "1 2 1,5\n"), HasSubstr("line 4: \"1,5\" is not a number"));
  EXPECT_THAT(market_error(start + "1 2\n"), HasSubstr("line 4: too few"));
  EXPECT_THAT(market_error(start + "1 2 3 4\n"), HasSubstr("line 4: too many"));
  EXPECT_THAT(market_error(start), HasSubstr("line 2: 2 entries are announced, but 1 follow"));
  EXPECT_THAT(market_error("coordinate reel general\n"),
              HasSubstr("line 1: the banner has \"reel\""));
  EXPECT_THAT(market_error("array real symmetric\n2 3\n"), HasSubstr("line 2: a 2×3 matrix"));
}

TEST(MatrixMarket, TheFirstOfTwoDistantErrorsIsReported) {
  std::string text = "coordinate real general\n9 9 600000\n";
  for (int line = 3; line < 600003; ++line) text += line % 250000 == 0 ? "1 1 x\n" : "1 1 0.125\n";
  EXPECT_THAT(market_error(text), StartsWith("a.mtx, line 250000:"));
}

TEST(MatrixMarket, ValuesReturnExactly) {
  const Value dense = noise(Shape::matrix(DType::f64, 400, 300));
  EXPECT_TRUE(rows_of(round_trip("a.mtx", dense)) == rows_of(dense));
  const Value sparse = round_trip("a.mtx", round_trip("a.npy", dense, {.kind = Kind::sparse}));
  EXPECT_EQ(sparse.shape(), Shape::sparse(DType::f64, 400, 300, 120000));
  EXPECT_TRUE(rows_of(sparse) == rows_of(dense));
}

}  // namespace
}  // namespace warplight::io
