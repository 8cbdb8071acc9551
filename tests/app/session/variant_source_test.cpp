#include "app/session/variant_source.hpp"

#include "compute/core/text/text.hpp"
#include "compute/engine/measure/benchmark.hpp"
#include "compute/ops/operations.hpp"
#include "tests/support/matchers.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

using session::SourcePlace;

void for_each_built_in(const std::function<void(const Operation&)>& check) {
  for (const std::string& name : ops::catalog().names()) {
    for (const Operation* operation : ops::catalog().overloads(name)) {
      SCOPED_TRACE(operation->declaring_function);
      if (operation->code_parameter.empty() && operation->variants.back().on_gpu) check(*operation);
    }
  }
}

TEST(VariantSource, EveryGpuOperationHasDeviceCodeToShow) {
  for_each_built_in([](const Operation& operation) {
    const std::vector<SourcePlace> places = session::sources_of(operation, {});
    ASSERT_FALSE(places.empty());
    EXPECT_THAT(std::string(places.front().path), HasSubstr(".cu"));
  });
}

TEST(VariantSource, FindsAKernelByItsSymbol) {
  const Timing row{
      .symbols = {
          "_ZN9warplight3ops5strip11blur_stripsINS1_8GeometryIhLi4ELi3ELi6EEEEEvNS1_4PassE"}};
  const std::vector<SourcePlace> places =
      session::sources_of(*ops::catalog().overloads("gaussian").front(), {{row}});
  EXPECT_EQ(places.at(0).title, "Ran: blur_strips<Geometry<unsigned char, 4, 3, 6> >");
  EXPECT_THAT(split(places[0].text(), '\n').at(places[0].line - 1), HasSubstr("__global__"));
  EXPECT_THAT(places.at(1).title, HasSubstr("Geometry"));
}

TEST(VariantSource, EveryKernelThatRunsIsFound) {
  if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  for_each_built_in([](const Operation& operation) {
    std::set<const Variant*> seen;
    for (const TestCase& test : operation.cases()) {
      const std::vector<Value> inputs = test.inputs ? test.inputs() : std::vector<Value>{};
      const engine::Binding binding =
          engine::bind_step(operation, settings_of(test), engine::descriptions_of(inputs));
      for (const Variant* variant : engine::runnable_variants(binding, test_gpu())) {
        if (!variant->on_gpu || !seen.insert(variant).second) continue;
        for (const Timing& row :
             engine::execute(binding, *variant, inputs, {.device = test_gpu()}).report.kernels) {
          if (row.activity != Activity::kernel) continue;
          EXPECT_THAT(session::sources_of(operation, {{row}}).front().title, HasSubstr("Ran: "))
              << variant->name << ", " << row.name;
        }
      }
      if (seen.size() + 1 == operation.variants.size()) break;
    }
  });
  test_gpu()->take_transfers();
}

}  // namespace
}  // namespace warplight::testing
