#include "compute/engine/check/conformance.hpp"

#include <gmock/gmock.h>

#include "compute/ops/operations.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

class EveryOperation : public ::testing::TestWithParam<std::string> {};

TEST_P(EveryOperation, AgreesWithItsReference) {
  for (const Operation* operation : ops::catalog().overloads(GetParam())) {
    for (const engine::Verdict& verdict : engine::check(*operation, test_gpu(), {})) {
      SCOPED_TRACE(inputs_text(*operation) + ", " + verdict.variant->name);
      EXPECT_THAT(verdict.failures, ::testing::IsEmpty());
      if (!verdict.variant->on_gpu) {
        EXPECT_GT(verdict.passed, 0);
      } else if (test_gpu() == nullptr) {
        EXPECT_EQ(verdict.passed, 0);
      }
    }
  }
}

TEST_P(EveryOperation, IsFullyDeclared) {
  using ::testing::EndsWith;
  for (const Operation* operation : ops::catalog().overloads(GetParam())) {
    EXPECT_NE(operation->title, "");
    EXPECT_THAT(operation->summary, EndsWith("."));
    EXPECT_EQ(operation->variants.front().name, "cpu");
    EXPECT_NO_THROW(Arguments(operation->parameters, {}));
    for (const Variant& variant : operation->variants) EXPECT_THAT(variant.idea, EndsWith("."));
    for (const Parameter& parameter : operation->parameters) {
      SCOPED_TRACE(parameter.name);
      EXPECT_THAT(parameter.summary, EndsWith("."));
      EXPECT_THAT(parameter.name,
                  ::testing::Not(::testing::AnyOf("in", "with", "as", "take", "variant")));
      if (!parameter.is_number()) continue;
      EXPECT_LT(parameter.usual.most, Parameter::Range{}.most) << "a slider needs a range";
      EXPECT_TRUE(!parameter.is_logarithmic || parameter.usual.least > 0);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Catalog, EveryOperation, ::testing::ValuesIn(ops::catalog().names()),
                         [](const auto& named) { return named.param; });

}  // namespace
}  // namespace warplight::testing
