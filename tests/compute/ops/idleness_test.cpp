#include "compute/core/error.hpp"
#include "compute/core/operation/slider.hpp"
#include "compute/engine/execute/execution.hpp"
#include "compute/ops/operations.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

std::string another_value(const Parameter& parameter) {
  if (parameter.is_number()) return number_text(parameter, value_along(parameter, 0.37));
  if (parameter.type == Parameter::Type::boolean)
    return parameter.default_text == "true" ? "false" : "true";
  return parameter.choices.empty() ? parameter.default_text : parameter.choices.back();
}

TEST(Idleness, AParameterThatIsSaidToBeIdleChangesNothing) {
  std::set<std::string> tried;
  for (const std::string& name : ops::catalog().names()) {
    for (const Operation* operation : ops::catalog().overloads(name)) {
      for (const Parameter& parameter : operation->parameters) {
        if (parameter.dependences.empty() || !operation->cases) continue;
        for (const TestCase& test : operation->cases()) {
          Settings settings = settings_of(test);
          const std::string key = fmt::format("{} {}", name, parameter.name);
          if (tried.contains(key) ||
              idleness_of(parameter, operation->parameters, settings).empty())
            continue;
          const std::vector<Value> inputs = test.inputs ? test.inputs() : std::vector<Value>{};
          if (!inputs.empty() && inputs[0].shape().samples() < 100) continue;
          const auto run = [&] {
            const engine::Binding binding =
                engine::bind_step(*operation, settings, engine::descriptions_of(inputs));
            return ::testing::PrintToString(
                rows_of(engine::execute(binding, operation->variants[0], inputs, {}).results[0]));
          };
          const std::string before = run();
          settings[parameter.name] = another_value(parameter);
          EXPECT_TRUE(run() == before) << key << " with " << test.settings;
          tried.insert(key);
        }
      }
    }
  }
  EXPECT_GT(tried.size(), 18);
}

}  // namespace
}  // namespace warplight::testing
