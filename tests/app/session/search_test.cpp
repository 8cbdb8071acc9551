#include "app/session/search.hpp"

#include "app/session/samples.hpp"
#include "app/session/wiring.hpp"
#include "compute/ops/operations.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

using session::Offer;

TEST(Search, FindsStepsByTheirPurpose) {
  for (const auto& [query, first] : {std::pair{"denoise", "nlmeans"},
                                     {"Segment", "count-cells"},
                                     {"NUCLEI", "count-cells"},
                                     {"count cells", "count-cells"},
                                     {"count", "count"},
                                     {"remove noise", "nlmeans"},
                                     {"straighten", "rotate"},
                                     {"gauss", "gaussian"}}) {
    const std::vector<Offer> found = session::search(query);
    ASSERT_FALSE(found.empty()) << query;
    EXPECT_EQ(found[0].name, first) << query;
  }
  EXPECT_THAT(session::search("denoise xylophone"), IsEmpty());
}

TEST(Search, ItsIndexNamesOnlyWhatExists) {
  const std::vector<Offer> all = session::search("");
  for (const std::string& name : session::indexed_names())
    EXPECT_EQ(std::ranges::count(all, name, &Offer::name), 1) << name;
}

TEST(Recipes, EachRunsOnASample) {
  const std::map<std::string, std::string> samples = {{"count-cells", "nuclei"},
                                                      {"count-touching", "nuclei"},
                                                      {"clean-mask", "nuclei"},
                                                      {"find-motion", "orbits"},
                                                      {"solve-sparse", "plate"}};
  for (const Offer& recipe : session::recipes()) {
    const std::string sample = samples.contains(recipe.name) ? samples.at(recipe.name) : "cat";
    const engine::Outcome outcome =
        engine::Executor(ops::catalog(), nullptr, {})
            .run({.input = session::read_sample("sample:" + sample).value,
                  .steps = steps_of(recipe.specs),
                  .frame = 3});
    ASSERT_FALSE(outcome.failure) << recipe.name << ": " << outcome.failure->message;
    EXPECT_GT(outcome.result.shape().rows, 20) << recipe.name;
  }
}

TEST(Wiring, BranchesGetLanesOfTheirOwn) {
  using session::Wire;
  EXPECT_THAT(session::wires_of(steps_of(
                  {"gaussian:as=a", "sobel:in=@input", "add:with=@a", "random", "add:with=@a"})),
              ElementsAre(Wire{-1, 0, "in"}, Wire{-1, 1, "in", 1}, Wire{1, 2, "in"},
                          Wire{0, 2, "with", 2}, Wire{3, 4, "in"}, Wire{0, 4, "with", 3}));
}

TEST(Idleness, NamesItsCause) {
  for (const auto& [spec, parameter, cause] :
       {std::tuple{"threshold:method=otsu", "value", "while method is otsu"},
        {"threshold", "value", ""},
        {"resize:width=300", "scale", "while width is 300"},
        {"resize:width=0.0", "scale", ""},
        {"add:with=@input", "value", "while with is set"}}) {
    EXPECT_EQ(session::idleness_in(parse_spec(spec), parameter), cause) << spec;
  }
}

}  // namespace
}  // namespace warplight::testing
