#include "compute/engine/measure/agreement.hpp"

#include "compute/core/value/noise.hpp"
#include "compute/ops/operations.hpp"
#include "tests/compute/ops/pattern.hpp"

namespace warplight::testing {
namespace {

/// Whether a rival agrees that ran `variant`, and whose result is the CPU's but for `change`.
bool agrees(
    const Value& input, const std::string& spec, const std::string& variant, double change,
    const std::function<void(StepReport&)>& edit = [](StepReport&) {}) {
  engine::Executor executor(ops::catalog(), nullptr, {});
  const engine::Outcome own = executor.run({input, steps_of({spec})});
  own.require_success();
  std::vector<StepReport> steps = own.report.steps;
  steps.back().variant = variant;
  edit(steps.back());
  const ConstView result = own.result.host().view();
  const Value rival = filled(
      own.result.shape(),
      [&](int x, int y, int c) { return result.at(x, y, c) + (x + y == 0 ? change : 0); },
      own.result.facts());
  return engine::agreement_of(rival, steps, own).holds;
}

TEST(Agreement, GoesByTheVariantsThatRan) {
  const Value image = noise_of(Shape::image(DType::f32, 60, 60, 1), 1);
  EXPECT_TRUE(agrees(image, "gaussian", "tuned", 1e-6));
  EXPECT_FALSE(agrees(image, "gaussian", "tuned", 5e-5));
  EXPECT_TRUE(agrees(image, "rotate:degrees=10", "texture", 3e-3));
  EXPECT_FALSE(agrees(image, "rotate:degrees=10", "global", 3e-3));
  EXPECT_FALSE(agrees(image, "median", "tuned", 1e-6));

  const Value matrix = noise_of(Shape::matrix(DType::f64, 20, 20), 1);
  EXPECT_FALSE(agrees(matrix, "matmul:with=@input", "tuned", 1e-9));
  EXPECT_TRUE(agrees(matrix, "matmul:with=@input,precision=bf16", "tensor", 1e-2));
}

TEST(Agreement, GoesByTheOperationsOwnMeasure) {
  // One pixel in 3600 is what rounding at a threshold may do.
  EXPECT_TRUE(agrees(noise_of(Shape::image(DType::f32, 60, 60, 1), 1), "canny", "tuned", 255));
  // Factors may differ, so long as they are factors.
  const Value matrix = noise_of(Shape::matrix(DType::f64, 20, 20), 1);
  EXPECT_TRUE(agrees(matrix, "qr", "cusolver", 1));
  EXPECT_FALSE(agrees(matrix, "qr", "cusolver", 0, [](StepReport& step) {
    step.findings.figures = {{"residual", 1e-6}};
  }));
}

}  // namespace
}  // namespace warplight::testing
