#include <numeric>

#include <fmt/core.h>

#include "compute/io/matrix/sparse.hpp"
#include "tests/compute/io/samples.hpp"

namespace warplight::io {
namespace {

using namespace std::string_literals;
using testing::npy_integers;
using testing::npz_file;

TEST(Npy, ReadsFortranOrder) {
  EXPECT_EQ(rows_in(npy_file("<f8", "(2, 3)", bytes_of<double>({1, 4, 2, 5, 3, 6}), true), "a.npy"),
            (Rows{{1, 2, 3}, {4, 5, 6}}));
  EXPECT_EQ(rows_in(npy_file("|u1", "(2, 2, 2)", "\1\2\3\4\5\6\7\10", true), "a.npy"),
            (Rows{{1, 5, 3, 7}, {2, 6, 4, 8}}));
}

TEST(Npy, ReadsLargeArraysOfAnyProportionsInBothOrders) {
  std::vector<std::int32_t> counting(420000);
  std::iota(counting.begin(), counting.end(), 0);
  for (const int rows : {3, 600, 140000}) {
    for (const bool is_fortran : {false, true}) {
      const int cols = 420000 / rows;
      const Value expected = filled(Shape::matrix(DType::f64, rows, cols), [&](int x, int y, int) {
        return is_fortran ? x * rows + y : y * cols + x;
      });
      const std::string file =
          npy_file("<i4", fmt::format("({}, {})", rows, cols), bytes_of(counting), is_fortran);
      EXPECT_TRUE(rows_in(file, "a.npy") == rows_of(expected)) << rows << is_fortran;
      EXPECT_TRUE(rows_of(round_trip("a.npy", expected)) == rows_of(expected));
    }
  }
}

TEST(Npy, ReadsEveryNumericType) {
  const auto check = [](const char* type, const std::string& data, DType dtype, Complex number) {
    const Value value = read_string(npy_file(type, "(1,)", data), "a.npy").value;
    ASSERT_EQ(value.shape(), Shape::matrix(dtype, 1, 1)) << type;
    EXPECT_THAT(complex_at(value.host().view().data, dtype, 0),
                FieldsAre(number.real(), number.imag()))
        << type;
    EXPECT_EQ(value.facts().role, Role::measurement);
  };
  check("|b1", "\1", DType::f64, 1);
  check("|i1", "\xfe", DType::f64, -2);
  check(">u2", "\1\2", DType::f64, 258);
  check("<i8", bytes_of<std::int64_t>({-5}), DType::f64, -5);
  check("<f2", "\1\0"s, DType::f32, 0x1p-24);
  check(">f4", "\x3f\xc0\0\0"s, DType::f32, 1.5);
  check(">c8", "\x3f\xc0\0\0\xc0\0\0\0"s, DType::c64, {1.5, -2});
  check("<c16", bytes_of<double>({3, 4}), DType::c128, {3, 4});
}

TEST(Npy, SaysWhatDoesNotFit) {
  const std::string huge = npy_file("<i8", "()", bytes_of<std::int64_t>({(1LL << 53) + 1}));
  EXPECT_THAT(error_in(huge, "a.npy"), HasSubstr("--kind matrix"));
  EXPECT_THAT(read_string(huge, "a.npy", {.kind = Kind::matrix}).notes,
              ElementsAre(HasSubstr("2^53")));
  const std::string wide = npy_file("<i4", "(1, 1, 1)", bytes_of<std::int32_t>({(1 << 24) + 1}));
  EXPECT_THAT(error_in(wide, "a.npy"), HasSubstr("--kind image"));
  EXPECT_THAT(error_in(npy_file("|O", "(1,)", "pickle"), "a.npy"), HasSubstr("plain numbers"));
  EXPECT_THAT(error_in(npy_file("|u1", "(1, 1, 1, 1, 1, 5)", "12345"), "a.npy"),
              HasSubstr("has 6 axes"));
  EXPECT_THAT(error_in(npy_file("<f8", "(0, 3)", ""), "a.npy"), HasSubstr("holds no data"));
}

TEST(Npy, IsWrittenAsNumPyWritesIt) {
  const std::string file = encoded("a.npy", matrix_of({{1, 2, 3}}, DType::f32));
  EXPECT_THAT(
      file, StartsWith(
                "\x93NUMPY\1\0\x76\0{'descr': '<f4', 'fortran_order': False, 'shape': (1, 3), }"s));
  EXPECT_EQ(file.substr(127), '\n' + bytes_of<float>({1, 2, 3}));
}

TEST(Npz, OffersItsArraysByName) {
  std::string file = npz_file({{"label", npy_file("|S2", "()", "hi")},
                               {"n", npy_integers({7})},
                               {"x", npy_integers({1, 2})}});
  const Loaded natural = read_string(file, "a.npz");
  EXPECT_EQ(rows_of(natural.value), (Rows{{1}, {2}}));
  EXPECT_THAT(natural.variables, ElementsAre("n", "x"));
  EXPECT_THAT(natural.notes, ElementsAre("read x; --variable chooses n"));
  EXPECT_EQ(rows_in(file, "a.npz", {.variable = "n"}), Rows{{7}});
  EXPECT_THAT(error_in(file, "a.npz", {.variable = "y"}), HasSubstr("choose n or x"));
  file[file.find("PK\1\2") - 1] = 9;
  EXPECT_THAT(error_in(file, "a.npz"), HasSubstr("CRC"));
}

TEST(Npz, ReadsEverySciPyFormat) {
  for (const testing::Arrays& arrays : testing::scipy_examples()) {
    const Value value = read_string(npz_file(arrays, true), "a.npz").value;
    EXPECT_EQ(value.shape().kind, Kind::sparse);
    EXPECT_EQ(rows_of(value), (Rows{{1, 0, 2}, {0, 3, 0}}));
  }
  const std::string outside = npz_file({{"format", npy_file("|S3", "()", "coo")},
                                        {"shape", npy_integers({2, 3})},
                                        {"data", npy_integers({1})},
                                        {"row", npy_integers({2})},
                                        {"col", npy_integers({0})}});
  EXPECT_THAT(error_in(outside, "a.npz"), HasSubstr("do not fit together"));
}

TEST(Matlab, FindsTheProblemAndItsRightHandSide) {
  for (const bool is_hdf5 : {false, true}) {
    const TemporaryFolder folder;
    folder.write("a.mat", testing::matlab_problem(is_hdf5, true));
    const Loaded loaded = read_file(folder / "a.mat");
    EXPECT_EQ(loaded.value.shape().kind, Kind::sparse);
    EXPECT_EQ(rows_of(loaded.value), (Rows{{1, 0}, {2, 3}}));
    EXPECT_THAT(loaded.variables, ::testing::UnorderedElementsAre("z", "Problem.b", "Problem.A"));
    ASSERT_NE(loaded.value.facts().right_hand_side, nullptr);
    EXPECT_EQ(rows_of(*loaded.value.facts().right_hand_side), (Rows{{5}, {6}}));
    const Value z =
        read_string(testing::contents_of(folder / "a.mat"), "a.mat", {.variable = "z"}).value;
    EXPECT_THAT(complex_at(z.host().view().data, DType::c128, 1), FieldsAre(6, 2));
  }
}

TEST(Matlab, ReadsVersion4) {
  const std::string file =
      bytes_of<std::int32_t>({0, 1, 2, 0, 2}) + "x\0"s + bytes_of<double>({3, 4});
  EXPECT_EQ(rows_in(file, "a.mat"), (Rows{{3, 4}}));
  EXPECT_THAT(error_in(file.substr(0, file.size() - 1), "a.mat"), HasSubstr("truncated"));
}

TEST(Matlab, RefusesTruncatedAndDamagedFiles) {
  const TemporaryFolder folder;
  for (const bool is_deflated : {false, true}) {
    folder.write("a.mat", testing::matlab_problem(false, is_deflated));
    const std::string file = testing::contents_of(folder / "a.mat");
    EXPECT_EQ(rows_in(file, "a.mat"), (Rows{{1, 0}, {2, 3}}));
    EXPECT_THAT(error_in(file.substr(0, file.size() - 9), "a.mat"), HasSubstr("truncated"));
  }
  std::string compressed = testing::contents_of(folder / "a.mat");
  compressed.back() ^= 1;
  EXPECT_THAT(error_in(compressed, "a.mat"), HasSubstr("damaged"));
}

}  // namespace
}  // namespace warplight::io
