#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

Value sparse_of(const Rows& rows) { return result_of(matrix_of(rows), {"sparse"}); }

TEST(Sparse, ConvertsBothWays) {
  const Rows rows = {{0, 2, 0}, {0, 0, 0}, {-4, 0, 0.5}};
  const Value sparse = sparse_of(rows);
  EXPECT_EQ(sparse.shape(), Shape::sparse(DType::f64, 3, 3, 3));
  EXPECT_EQ(rows_of(result_of(sparse, {"dense"})), rows);
  EXPECT_EQ(result_of(sparse, {"sparse:threshold=2"}).shape().entries, 1);
  EXPECT_EQ(rows_of(result_of(sparse, {"transpose"})), (Rows{{0, 0, -4}, {2, 0, 0}, {0, 0, 0.5}}));
}

TEST(Sparse, MultipliesInEveryMixWithDense) {
  const Rows a = {{1, 2, 3}, {4, 5, 6}};
  const Rows b = {{2, 3}, {4, 5}, {6, 7}};
  for (const Value& left : {matrix_of(a), sparse_of(a)}) {
    for (const Value& right : {matrix_of(b, DType::f32), sparse_of(b)}) {
      const Value product = result_of(left, {"matmul:with=b"}, {{"b", right}});
      EXPECT_EQ(rows_of(product), (Rows{{28, 34}, {64, 79}}));
      EXPECT_EQ(product.shape().kind == Kind::sparse,
                left.shape().kind == Kind::sparse && right.shape().kind == Kind::sparse);
    }
  }
  EXPECT_EQ(error_from([&] { result_of(sparse_of(a), {"matmul:with=@input"}); }),
            "matmul: cannot multiply 2×3 by 2×3; add a transpose step before it");
}

TEST(Sparse, ElementwiseProductsStaySparse) {
  const Value a = sparse_of({{1, 0}, {3, 4}});
  const Rows b = {{0, 5}, {2, -1}};
  for (const Value& other : {matrix_of(b), sparse_of(b)}) {
    const Value product = result_of(a, {"multiply:with=b"}, {{"b", other}});
    EXPECT_EQ(product.shape(), Shape::sparse(DType::f64, 2, 2, 2));
    EXPECT_EQ(rows_of(product), (Rows{{0, 0}, {6, -4}}));
  }
  EXPECT_EQ(rows_of(result_of(a, {"multiply:value=3"})), (Rows{{3, 0}, {9, 12}}));
}

// The square of the 2-D Laplacian is the 13-point biharmonic stencil, and is symmetric.
TEST(Sparse, SquaresAMatrixTooLargeForOneThread) {
  constexpr int kSide = 200;
  const Value square = result_of({}, {"poisson:size=200,as=a", "matmul:with=@a", "transpose"});
  const ConstCsrView csr = square.host().csr();
  const int row = kSide * (kSide / 2) + kSide / 2;
  const auto* values = reinterpret_cast<const double*>(csr.values);
  EXPECT_THAT(std::vector(values + csr.offsets[row], values + csr.offsets[row + 1]),
              ::testing::ElementsAre(1, 2, -8, 2, 1, -8, 20, -8, 1, 2, -8, 2, 1));
}

}  // namespace
}  // namespace warplight::testing
