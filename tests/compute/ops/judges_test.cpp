// The judges of learners and of steps on graphs must be able to say no.

#include <gmock/gmock.h>

#include "compute/engine/check/conformance.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::testing {
namespace {

class Judge : public ::testing::TestWithParam<std::string> {};

// The `cpu` variant is what `check` expects too, so only an independent judge sees its mistake.
TEST_P(Judge, CatchesAMistakeThatEveryVariantShares) {
  const std::vector<const Operation*> overloads = ops::catalog().overloads(GetParam());
  Operation operation = **std::ranges::find_if(
      overloads, [](const Operation* one) { return one->inputs[0].kind != Kind::image; });
  operation.variants.resize(1);
  operation.variants[0].run = [right = operation.variants[0].run](Call& call) {
    right(call);
    // Every third row gets another's answer.
    const View out = call.out();
    const int x = std::min(call.shape().cols, out.width - 1);
    for (int y = 1; y < out.height; y += 3)
      out.set(x, y, 0, out.at(x, (y + out.height / 2 + 1) % out.height));
  };
  EXPECT_THAT(engine::check(operation, nullptr, {.small = true})[0].failures,
              ::testing::Not(::testing::IsEmpty()));
}

INSTANTIATE_TEST_SUITE_P(Independent, Judge,
                         ::testing::Values("bfs", "sssp", "pagerank", "components", "triangles",
                                           "centrality", "communities", "kmeans", "pca", "linreg",
                                           "svm", "boost", "forest"),
                         [](const auto& named) { return named.param; });

}  // namespace
}  // namespace warplight::testing
