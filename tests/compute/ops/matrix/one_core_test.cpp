#include <atomic>
#include <thread>

#include <gmock/gmock.h>
#include <omp.h>

#include "compute/core/value/difference.hpp"
#include "compute/core/value/noise.hpp"
#include "compute/ops/operations.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

TEST(Matmul, IsRightOnOneCoreBesideAProductOnMany) {
  const std::vector<Value> factors = {noise_of(Shape::matrix(DType::f64, 203, 101), 1),
                                      noise_of(Shape::matrix(DType::f64, 101, 157), 2)};
  const auto product = [&] {
    return engine::execute(ops::catalog(), parse_spec("matmul"), factors, {}).results[0];
  };
  const Value expected = product();
  std::atomic<int> wrong = 0;
  const auto repeat_on = [&](int threads) {
    omp_set_num_threads(threads);
    for (int turn = 0; turn < 100; ++turn)
      wrong += difference_between(product(), expected).share() < 1e-14 ? 0 : 1;
  };
  std::thread one(repeat_on, 1);
  std::thread many(repeat_on, 5);
  one.join();
  many.join();
  EXPECT_EQ(wrong, 0);
}

}  // namespace
}  // namespace warplight::testing
