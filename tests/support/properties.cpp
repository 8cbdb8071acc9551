#include "tests/support/properties.hpp"

#include <bit>
#include <sstream>

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

namespace warplight::testing {

void check_property(int runs, const std::function<void()>& property) {
  using namespace rc::detail;
  TestParams parameters{.seed = 1, .maxSuccess = runs};
  if (const char* chosen = std::getenv("RC_PARAMS")) {
    parameters = configFromString(chosen, {.testParams = parameters}).testParams;
  }
  TestListenerAdapter quiet;
  const TestResult result = checkTestable([&] { property(); }, TestMetadata{}, parameters, quiet);
  if (result.is<SuccessResult>()) return;
  std::ostringstream message;
  printResultMessage(result, message);
  ADD_FAILURE() << "With seed=" << parameters.seed << ": " << message.str();
}

int draw(int least, int most) {
  return static_cast<int>(*rc::gen::resize(
      rc::kNominalSize, rc::gen::inRange<std::int64_t>(least, std::int64_t{most} + 1)));
}

double draw_real(double least, double most) {
  constexpr int kSteps = 1'000'000;
  return std::lerp(least, most, draw(0, kSteps) / double{kSteps});
}

double draw_finite() {
  if (draw_flag()) return draw(-9999, 9999) / std::pow(10, draw(0, 4));
  const auto number =
      std::bit_cast<double>(std::array{draw(INT32_MIN, INT32_MAX), draw(INT32_MIN, INT32_MAX)});
  return std::isfinite(number) ? number : 0;
}

std::string draw_text(const std::vector<std::string>& pieces, int least, int most) {
  std::string text;
  for (int count = draw(least, most); count > 0; --count) text += draw_from(pieces);
  return text;
}

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw rc::detail::CaseResult(rc::detail::CaseResult::Type::Failure, otherwise);
}

void discard(const std::string& reason) {
  throw rc::detail::CaseResult(rc::detail::CaseResult::Type::Discard, reason);
}

}  // namespace warplight::testing
