#include "compute/ops/learning/checking/judges.hpp"
#include "compute/ops/learning/examples/outcome.hpp"
#include "compute/ops/learning/forest/growing.hpp"
#include "compute/ops/learning/trees/declaration.hpp"

namespace warplight::ops {
namespace {

void grow(Call& call) {
  const Dispatcher dispatcher(call);
  const Arguments& arguments = call.arguments();
  const Examples examples(dispatcher, arguments.choice<Task>("task"));
  const auto tried = static_cast<int>(arguments.real("column_share") * examples.term_count());
  report_learnt(dispatcher, examples,
                grow_forest(dispatcher, examples,
                            {arguments.integer("trees"), arguments.integer("depth"),
                             arguments.real("row_share"), greater(tried, 1),
                             arguments.integer("bins"), arguments.integer<std::uint64_t>("seed")}));
}

}  // namespace

Operation random_forest() {
  Operation operation = learner_of_trees(
      true, {trees_parameter(100, "How many trees."), depth_parameter(10)},
      {"target=kind,trees=24,depth=6", "target=side,trees=8,depth=4,column_share=1",
       "target=amount,trees=12,depth=7,column_share=0.9"});
  operation.name = "forest";
  operation.title = "Random forest";
  operation.summary =
      "Learns a column as the average of trees that each see part of the data, and adds its "
      "predictions.";
  operation.variants = cpu_and_gpu(
      grow, "Each core grows whole trees, from histograms of the rows in a node.", "histogram",
      "One launch grows a level of all the trees, with a block for each node and its "
      "histograms in shared memory.");
  return operation;
}

}  // namespace warplight::ops
