// Planning needs neither data nor a GPU, so these tests have only descriptions of both.

#include "compute/engine/plan/plan.hpp"

#include "compute/ops/operations.hpp"
#include "tests/support/matchers.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

using engine::Node;

class Planning : public ::testing::Test {
 protected:
  engine::Plan plan(const std::vector<std::string>& specs,
                    const Catalog& catalog = ops::catalog()) const {
    return engine::with_fused_nodes(engine::plan_of(catalog, steps_of(specs), premises));
  }

  /// The steps of each node, such as "12 3".
  std::string groups(const std::vector<std::string>& specs) const {
    std::string text;
    for (const Node& node : plan(specs).nodes) {
      text += text.empty() ? "" : " ";
      for (const Node& member : node.fused.empty() ? std::span(&node, 1) : node.fused)
        text += std::to_string(member.step_id);
    }
    return text;
  }

  const DeviceInfo card{.compute_capability = 90, .multiprocessors = 132};
  const Layout photo{Shape::image(DType::u8, 30000, 20000, 3), {.placement = {.source = 1}}};
  engine::Premises premises{photo, [this](const std::string&) { return photo; }, &card};
};

TEST_F(Planning, DescribesEachResultItsVariantAndItsMemory) {
  const engine::Plan made = plan({"resize:scale=0.5", "grayscale", "threshold"});
  ASSERT_EQ(made.nodes.size(), 3);
  EXPECT_EQ(made.nodes[1].results.at(0).shape, Shape::image(DType::u8, 15000, 10000, 1));
  EXPECT_EQ(made.nodes[1].bytes(), 15e7);
  EXPECT_EQ(made.nodes[2].results.at(0).facts.role, Role::mask);
  EXPECT_EQ(made.nodes[2].variant->name, "tuned");
  premises.gpu = nullptr;
  EXPECT_EQ(plan({"threshold"}).nodes.at(0).variant->name, "cpu");
}

TEST_F(Planning, EndsAtAStepThatCannotRun) {
  const engine::Plan made = plan({"gaussian", "channel:index=3", "invert"});
  EXPECT_EQ(made.nodes.size(), 1);
  EXPECT_EQ(made.failure.value().step_id, 2);
  EXPECT_THAT(made.failure.value().message, ::testing::StartsWith("channel: a 30000×20000"));
}

TEST_F(Planning, GoesOnOnceAResultThatDependsOnDataIsKnown) {
  premises.input = Layout{Shape::matrix(DType::f64, 9, 9)};
  EXPECT_TRUE(plan({"sparse", "dense"}).awaits_results);
  EXPECT_EQ(groups({"sparse", "dense"}), "1");
  premises.learned[0] = {{Shape::sparse(DType::f64, 9, 9, 4)}};
  EXPECT_EQ(groups({"sparse", "dense"}), "1 2");
}

TEST_F(Planning, LinesTheInputUpUnderObjectsThatHaveMoved) {
  const std::vector<Node> nodes = plan({"flip", "threshold", "regions"}).nodes;
  ASSERT_EQ(nodes.size(), 4);
  EXPECT_STREQ(nodes[2].prepares, "line up: ");
  EXPECT_EQ(nodes[2].name(), "flip");
  EXPECT_THAT(nodes[3].sources, ElementsAre(engine::Source{1}, engine::Source{2}));
}

TEST_F(Planning, ConnectsPortsByName) {
  Port mask = optional(image_input());
  mask.name = "with.mask";
  Catalog catalog;
  catalog.add("test", {{.name = "mix",
                        .inputs = {image_input(), optional(image_input()), mask},
                        .variants = {{.name = "cpu"}}}});
  EXPECT_THAT(
      plan({"mix:as=a", "mix:with.mask=@a,with=b.png,in=@input"}, catalog).nodes.at(1).sources,
      ElementsAre(engine::Source{}, engine::Source{.file = "b.png"}, engine::Source{0}));
  const engine::Plan gapped = plan({"mix:with.mask=@input"}, catalog);
  EXPECT_FALSE(gapped.nodes.at(0).binding.request.has_input(1));
  EXPECT_TRUE(gapped.nodes.at(0).binding.request.has_input(2));
  EXPECT_EQ(plan({"mix:with.seeds=@input"}, catalog).failure.value().message,
            "mix: it has no such input, so with.seeds= does not apply");
}

TEST_F(Planning, FusesNeighboursWhoseResultsNothingElseWants) {
  EXPECT_EQ(groups({"levels", "gamma", "gaussian", "invert", "blend:with=@input", "convert"}),
            "12 3 456");
  EXPECT_EQ(groups({"levels:as=unused", "gamma:as=a", "invert", "add:with=@a"}), "12 34");
  EXPECT_EQ(groups({"levels", "gamma:in=@input"}), "1 2");
  EXPECT_EQ(groups({"levels", "gamma:variant=tuned", "invert"}), "1 2 3");
  EXPECT_EQ(groups({"grayscale", "gamma", "threshold", "threshold:method=otsu"}), "1 23 4");
  EXPECT_EQ(groups(std::vector<std::string>(9, "invert")), "12345678 9");
  premises.shown_steps = {2};
  EXPECT_EQ(groups({"levels", "gamma", "invert", "exposure"}), "12 34");
}

TEST_F(Planning, KnowsWhichPartOfAnInputAPartOfAResultNeeds) {
  const auto needed = [&](const std::string& spec) {
    return engine::needed_for(plan({spec}).nodes.at(0), 0, {2, 100, 10, 10});
  };
  const Region all{0, 0, 30000, 20000};
  EXPECT_EQ(needed("gamma"), (Region{2, 100, 10, 10}));
  EXPECT_EQ(needed("gaussian:sigma=2"), (Region{0, 94, 18, 22}));
  EXPECT_EQ(needed("flip"), (Region{29988, 100, 10, 10}));
  EXPECT_EQ(needed("gaussian:border=wrap"), all);
  EXPECT_EQ(needed("equalize"), all);
}

}  // namespace
}  // namespace warplight::testing
