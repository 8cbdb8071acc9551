#include <set>

#include "compute/core/facts/column.hpp"
#include "compute/core/value/noise.hpp"
#include "compute/ops/matrix/matmul/kernels.hpp"
#include "compute/ops/matrix/matmul/tile_plan.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

const Rows& wide_rows() {
  static const Rows rows = {{1, 2, 3}, {4, 5, 6}};
  return rows;
}

TEST(Matmul, GivesTheTextbookProductInEveryVariantAndPrecision) {
  const NamedValues others = {{"b", matrix_of({{2, 3}, {4, 5}, {6, 7}})}};
  for (const std::string settings : {"variant=auto", "variant=cpu", "variant=naive",
                                     "variant=shared", "variant=tuned", "precision=bf16"}) {
    EXPECT_EQ(rows_of(result_of(matrix_of(wide_rows()), {"matmul:with=b," + settings}, others)),
              (Rows{{28, 34}, {64, 79}}))
        << settings;
  }
}

TEST(Matmul, SaysHowToMakeShapesFit) {
  const auto error_with = [](const Rows& b) {
    return error_from([&] {
      result_of(matrix_of(wide_rows()), {"matmul:with=b"}, {{"b", matrix_of(b)}});
    });
  };
  EXPECT_EQ(error_with(wide_rows()),
            "matmul: cannot multiply 2×3 by 2×3; add a transpose step before it");
  EXPECT_THAT(error_with({{1, 2}}), HasSubstr("the second matrix needs 3 rows"));
}

TEST(Matmul, ReportsTheErrorOfSinglePrecision) {
  const Value a = noise_of(Shape::matrix(DType::f64, 100, 100), 1);
  const engine::Outcome outcome = outcome_of(a, {"matmul:with=@input,precision=f32"});
  EXPECT_EQ(outcome.result.shape().dtype, DType::f32);
  EXPECT_GT(figure_of(outcome, "error against f64"), 1e-8);
  EXPECT_LT(figure_of(outcome, "error against f64"), 1e-6);
}

// Several waves of tiles and a sliced one, on any GPU. Sums of small integers are exact.
TEST(Matmul, MakesEveryTileOfALargeProduct) {
  constexpr int kSide = 2179;
  constexpr int kDepth = 600;
  const Value a = filled(Shape::matrix(DType::f32, kSide, kDepth),
                         [](int x, int y, int) { return (x * 7 + y * y) % 11 - 5; });
  const NamedValues others = {{"b", result_of(a, {"transpose"})}};
  const Rows expected = rows_of(result_of(a, {"matmul:with=b,variant=cpu"}, others));
  EXPECT_EQ(expected[5][2100], expected[2100][5]);
  if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  for (const std::string settings : {"variant=tuned", "precision=bf16"}) {
    EXPECT_TRUE(rows_of(result_of(a, {"matmul:with=b," + settings}, others)) == expected)
        << settings;
  }
}

TEST(Matmul, OpenBlasUsesTheProcessorsVectorUnits) {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2")) GTEST_SKIP() << "no AVX2";
  EXPECT_THAT(ops::openblas_core(),
              ::testing::AnyOf("Haswell", "Zen", "SkylakeX", "Cooperlake", "SapphireRapids"));
#else
  GTEST_SKIP() << "not x86-64";
#endif
}

TEST(TilePlan, SlicesOnlyTheLastWaveAndVisitsEveryTileOnce) {
  const ops::TilePlan plan = ops::plan_tiles(33, 33, 513, 4, 264);
  EXPECT_EQ(plan.whole_tiles, 4 * 264);
  EXPECT_EQ(plan.blocks(), 5 * 264);
  EXPECT_GE(plan.slices * plan.slabs_per_slice, 513);
  std::set<int> visited;
  for (int tile = 0; tile < 33 * 33; ++tile) {
    const auto [row, column] = plan.position_of(tile);
    if (row < 33 && column < 33) visited.insert(row * 33 + column);
  }
  EXPECT_EQ(visited.size(), 33 * 33);
  EXPECT_EQ(ops::plan_tiles(32, 32, 512, 4, 264).sliced_tiles(), 0);
}

TEST(TilePlan, GivesEachMultiprocessorAnEvenShareOfLongTiles) {
  const ops::TilePlan plan = ops::evened_out(ops::plan_tiles(32, 32, 128, 4, 264), 132);
  EXPECT_EQ(plan.whole_tiles, 7 * 132);
  EXPECT_EQ(plan.slices, 5);
  EXPECT_GE(plan.slices * plan.slabs_per_slice, 128);
  EXPECT_EQ(ops::evened_out(ops::plan_tiles(33, 32, 128, 4, 264), 132).sliced_tiles(), 0);
}

TEST(Transpose, TurnsMatricesAndKeepsPixelsWhole) {
  EXPECT_EQ(rows_of(result_of(matrix_of(wide_rows()), {"transpose"})),
            (Rows{{1, 4}, {2, 5}, {3, 6}}));
  const Value image =
      filled(Shape::image(DType::u8, 2, 1, 3), [](int x, int, int c) { return 10 * x + c; });
  const Value turned = result_of(image, {"transpose"});
  EXPECT_EQ(turned.shape(), Shape::image(DType::u8, 1, 2, 3));
  EXPECT_EQ(rows_of(turned), (Rows{{0, 1, 2}, {10, 11, 12}}));
}

TEST(MatrixArithmetic, WorksElementByElement) {
  const Value a = matrix_of(wide_rows());
  EXPECT_EQ(rows_of(result_of(a, {"multiply:with=@input"})), (Rows{{1, 4, 9}, {16, 25, 36}}));
  EXPECT_EQ(rows_of(result_of(a, {"add:value=4", "subtract:with=@input", "divide:value=8"})),
            (Rows{{0.5, 0.5, 0.5}, {0.5, 0.5, 0.5}}));
  EXPECT_THAT(error_from([&] {
                result_of(a, {"transpose", "multiply:with=@input"});
              }),
              HasSubstr("3×2 and 2×3 element by element; for the matrix product, use matmul"));
}

TEST(MatrixArithmetic, TakesATableAtFullPrecision) {
  Storage storage = Storage::allocate(Shape::table(1, 1));
  storage.view().set(0, 0, 0, 0.1);
  const Value table(std::move(storage), {.columns = std::make_shared<std::vector<Column>>(1)});
  EXPECT_EQ(rows_of(result_of(table, {"multiply:value=2"})), (Rows{{0.2}}));
}

TEST(Slice, TakesABlockOfADenseOrSparseMatrix) {
  for (const std::string form : {"dense", "sparse"}) {
    const Value a = result_of(matrix_of(wide_rows()), {form});
    EXPECT_EQ(rows_of(result_of(a, {"slice:row=1,col=1,cols=9"})), (Rows{{5, 6}}));
    EXPECT_EQ(error_from([&] { result_of(a, {"slice:row=2"}); }),
              "slice: row=2 is outside a 2×3 matrix; the last is 1");
  }
}

TEST(Norm, GivesEachKindWithoutOverflow) {
  for (const std::string form : {"dense", "sparse"}) {
    const auto norm = [&](const Rows& rows, const std::string& kind) {
      return figure_of(outcome_of(matrix_of(rows), {form, "norm:kind=" + kind}), "norm");
    };
    const Rows rows = {{1, -2}, {-2, 0}, {0, 4}};
    EXPECT_EQ(norm(rows, "frobenius"), 5);
    EXPECT_EQ(norm(rows, "one"), 6);
    EXPECT_EQ(norm(rows, "infinity"), 4);
    EXPECT_EQ(norm({{1, -7}}, "max"), 7);
    EXPECT_DOUBLE_EQ(norm({{3e200, 4e200}}, "frobenius"), 5e200);
    EXPECT_DOUBLE_EQ(norm({{3e-200, 4e-200}}, "frobenius"), 5e-200);
  }
}

TEST(ComplexMatrices, MultiplyAndComeApart) {
  Storage storage = Storage::allocate(Shape::matrix(DType::c128, 1, 1));
  std::ranges::copy(std::array{3.0, 4.0}, storage.view().row<double>(0));
  const Value z(std::move(storage));
  const auto number = [&](const std::vector<std::string>& specs) {
    return rows_of(result_of(z, specs))[0][0];
  };
  EXPECT_EQ(number({"abs"}), 5);
  EXPECT_DOUBLE_EQ(number({"phase"}), std::atan(4.0 / 3));
  EXPECT_EQ(number({"matmul:with=@input", "real"}), -7);
  EXPECT_EQ(number({"multiply:with=@input", "imag"}), 24);
  EXPECT_DOUBLE_EQ(number({"add:value=22", "divide:with=@input", "imag"}), -88.0 / 25);
}

TEST(Matmul, RefusesAProductThatOverflows) {
  EXPECT_THAT(
      error_from([] { result_of(matrix_of({{1e30}}, DType::f32), {"matmul:with=@input"}); }),
      ::testing::HasSubstr("overflow f32"));
}

// Each factor here is a scale times a number that both formats hold, so nothing is rounded.
TEST(Matmul, EightBitsKeepEachRowsScaleAndALongSum) {
  const Value a = filled(Shape::matrix(DType::f32, 3, 8192),
                         [](int, int row, int) { return std::ldexp(1.0, 20 * row - 20); });
  const Value b = filled(Shape::matrix(DType::f32, 8192, 2),
                         [](int column, int, int) { return column == 0 ? 1 : -0.125; });
  std::vector<std::string> variants = {"auto"};
  if (test_gpu() != nullptr && test_gpu()->info().compute_capability == 90)
    variants = {"tensor", "wgmma"};
  for (const std::string& variant : variants) {
    for (const std::string precision : {"fp8", "int8"}) {
      const Rows c = rows_of(
          result_of(a, {fmt::format("matmul:with=b,precision={},variant={}", precision, variant)},
                    {{"b", b}}));
      for (int row = 0; row < 3; ++row) {
        EXPECT_NEAR(std::ldexp(c[row][0], 20 - 20 * row), 8192, 0.01) << variant << precision;
        EXPECT_NEAR(std::ldexp(c[row][1], 20 - 20 * row), -1024, 0.01) << variant << precision;
      }
    }
  }
}

}  // namespace
}  // namespace warplight::testing
