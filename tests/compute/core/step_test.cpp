#include "compute/core/operation/step.hpp"

#include "compute/core/value/border.hpp"
#include "compute/core/value/noise.hpp"
#include "tests/support/fixtures.hpp"

namespace warplight::testing {
namespace {

TEST(Spec, SeparatesParametersFromTheKeysOfEveryStep) {
  const Step step =
      parse_spec(R"spec(expr:code="max(a,\"b\")", with=@first.u,variant=tuned,as=x,list=1;2)spec");
  EXPECT_EQ(step.operation, "expr");
  EXPECT_EQ(step.settings, (Settings{{"code", "max(a,\"b\")"}, {"list", "1;2"}}));
  EXPECT_EQ(step.variant, "tuned");
  EXPECT_EQ(step.name, "x");
  EXPECT_EQ(parse_reference(step.source("with")).step, "first");
  EXPECT_EQ(parse_reference(step.source("with")).result, "u");
}

TEST(Spec, NamesWhatIsWrong) {
  const auto fault = [](const char* spec) { return error_from([&] { parse_spec(spec); }); };
  EXPECT_THAT(fault("gaussian:2"), HasSubstr("expected key=value"));
  EXPECT_THAT(fault("gaussian sigma=2"), HasSubstr("is not a step"));
  EXPECT_THAT(fault(""), HasSubstr("is not a step"));
  EXPECT_THAT(fault("a:x=1,x=2"), HasSubstr("x is given twice"));
  EXPECT_THAT(fault("a:x=\"1\\"), HasSubstr("never closed"));
  EXPECT_THAT(fault("a:x=\"1\"2"), HasSubstr("comma must follow"));
}

TEST(Spec, AnyValueSurvivesBeingWrittenAndRead) {
  constexpr std::string_view kLetters = "ab ,\"\\\n\t=:;'$";
  for (int seed = 0; seed < 500; ++seed) {
    std::string value;
    for (int i = 0; i < seed % 9; ++i) value += kLetters[hashed(seed, i) % kLetters.size()];
    Step step{.operation = "op", .settings = {{"key", value}, {"next", "1"}}};
    assign(step, "with", value);
    EXPECT_EQ(parse_spec(to_spec(step)), step) << to_spec(step);
  }
}

TEST(Arguments, TakeDefaultsAndRefuseWhatIsOutOfRange) {
  const std::vector<Parameter> declared = {
      real("sigma", 2).range(0.1, 64), integer("radius", 1).range(0, 9),
      choice("border", {"clamp", "wrap"}), boolean("fast", true), grid("kernel", "1 2;3 4")};
  const Arguments given(declared, {{"border", "wrap"}, {"radius", "3"}});
  EXPECT_EQ(given.real("sigma"), 2);
  EXPECT_EQ(given.integer("radius"), 3);
  EXPECT_EQ(given.integer("border"), 1);
  EXPECT_EQ(given.grid("kernel"), (NumberGrid{2, 2, {1, 2, 3, 4}}));
  EXPECT_EQ(Arguments(declared, {{"sigma", "2.0"}}).key(), Arguments(declared, {}).key());
  EXPECT_NE(given.key(), Arguments(declared, {}).key());

  const auto fault = [&](const char* key, const char* value) {
    return error_from([&] { return Arguments(declared, {{key, value}}); });
  };
  EXPECT_EQ(fault("sigma", "nan"), "sigma must be a number from 0.1 to 64, not \"nan\"");
  EXPECT_THAT(fault("radius", "1.5"), HasSubstr("a whole number"));
  EXPECT_THAT(fault("border", "edge"), HasSubstr("clamp or wrap"));
  EXPECT_THAT(fault("kernel", "1 2;3"), HasSubstr("equal length"));
  EXPECT_THAT(fault("sgima", "1"), HasSubstr("did you mean \"sigma\"?"));
}

TEST(Borders, HoldFarBeyondTheImage) {
  const auto line = [](Border border) {
    std::vector<int> indices;
    for (int i = -7; i < 8; ++i) indices.push_back(inside(i, 3, border));
    return indices;
  };
  EXPECT_THAT(line(Border::clamp), ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 2, 2, 2, 2, 2));
  EXPECT_THAT(line(Border::mirror), ElementsAre(0, 0, 1, 2, 2, 1, 0, 0, 1, 2, 2, 1, 0, 0, 1));
  EXPECT_THAT(line(Border::wrap), ElementsAre(2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1));
  EXPECT_THAT(line(Border::zero),
              ElementsAre(-1, -1, -1, -1, -1, -1, -1, 0, 1, 2, -1, -1, -1, -1, -1));
}

}  // namespace
}  // namespace warplight::testing
