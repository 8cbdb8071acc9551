#include "compute/core/limits.hpp"

#include "app/session/code.hpp"
#include "app/session/session_json.hpp"
#include "compute/core/timing/report.hpp"
#include "compute/ops/operations.hpp"
#include "compute/user/program.hpp"
#include "tests/support/fixtures.hpp"

namespace warplight::testing {
namespace {

using namespace session;

std::string repeated(const std::string& piece, std::size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

std::string refusal_of(const std::string& text) {
  const TemporaryFolder folder;
  return error_from([&] { load_session(folder.write("s.warplight", text)); });
}

TEST(Limits, ASessionHasALargestSize) {
  std::string text = R"({"warplight": 1})";
  text.resize(limits::kMaxSessionBytes, ' ');
  EXPECT_EQ(refusal_of(text), "no error");
  EXPECT_THAT(refusal_of(text + ' '), HasSubstr("the limit is 16 MiB"));
}

TEST(Limits, ASessionNestsOnlySoDeep) {
  const auto nested = [](int levels) {
    return R"({"warplight": 1, "a": "\"[[[[", "b": )" + repeated("[", levels - 1) +
           repeated("]", levels - 1) + "}";
  };
  EXPECT_EQ(refusal_of(nested(limits::kMaxNesting)), "no error");
  EXPECT_THAT(refusal_of(nested(limits::kMaxNesting + 1)), HasSubstr("nested more than 16 deep"));
  EXPECT_THAT(refusal_of(R"({"warplight": 1e999})"), HasSubstr("a number that is too large"));
}

TEST(Limits, APipelineHasOnlySoManySteps) {
  const auto steps = [](int count) {
    return R"({"warplight": 1, "steps": [)" + repeated(R"({"op": "invert"},)", count - 1) +
           R"({"op": "invert"}]})";
  };
  EXPECT_EQ(refusal_of(steps(limits::kMaxSteps)), "no error");
  EXPECT_THAT(refusal_of(steps(limits::kMaxSteps + 1)),
              HasSubstr("257 steps, and the limit is 256"));
  const Pipeline pipeline(limits::kMaxSteps + 1, parse_spec("invert"));
  EXPECT_THAT(error_from([&] { ops::catalog().validate(pipeline); }),
              HasSubstr("at most 256 steps"));
}

TEST(Limits, ASessionThatWouldNotOpenIsNotSaved) {
  const TemporaryFolder folder;
  const auto refusal = [&](const Session& session) {
    return error_from([&] { save_session(folder / "s.warplight", session); });
  };
  EXPECT_THAT(refusal({{.steps = Pipeline(limits::kMaxSteps + 1, parse_spec("invert"))}}),
              HasSubstr("s.warplight: it has 257 steps"));
  EXPECT_THAT(refusal({.view = {{"a", std::string(limits::kMaxSessionBytes, 'x')}}}),
              HasSubstr("the limit is 16 MiB"));
  EXPECT_THAT(refusal({{.steps = {parse_spec("kernel:gr\xf6\xdf=1")}}}), HasSubstr("not UTF-8"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Limits, CodeHasALargestSize) {
  const TemporaryFolder folder;
  std::string code = "float pixel(int x, int y) { return 1; }//";
  code.resize(limits::kMaxCodeBytes, ' ');
  EXPECT_EQ(read_code(folder.write("a.cu", code)).size(), code.size());
  EXPECT_TRUE(user::read_source(code).problems.empty());
  code += ' ';
  EXPECT_THAT(error_from([&] { read_code(folder.write("a.cu", code)); }),
              HasSubstr("the limit is 1 MiB"));
  EXPECT_THAT(user::to_text(user::read_source(code).problems), HasSubstr("the limit is 1 MiB"));
  EXPECT_THAT(user::to_text(user::read_formula(code).problems), HasSubstr("the limit is 1 MiB"));
}

// Comparing each item with every other would take minutes over any of these.
TEST(Limits, LongListsTakeTimeInProportion) {
  constexpr int kCount = 70'000;
  std::string keys;
  for (int i = 0; i < kCount; ++i) keys += fmt::format(R"("{}": 1,)", i);
  const Stopwatch watch;
  EXPECT_EQ(session_from_json(R"({"warplight": 1, "view": {)" + keys + R"("a": 1}})").view.size(),
            kCount + 1);
  EXPECT_THAT(refusal_of(R"({"warplight": 1, "steps": [)" + repeated("{},", kCount) + "{}]}"),
              HasSubstr("the limit is 256"));
  EXPECT_GT(user::read_source(repeated("a;//@slider\n", kCount)).problems.size(), kCount);
  EXPECT_LT(user::read_source(repeated("#include", 5000)).includes.size(), 50'000);
  EXPECT_LT(watch.elapsed_ms(), 30'000);
}

}  // namespace
}  // namespace warplight::testing
