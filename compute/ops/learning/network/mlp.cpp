#include "compute/ops/learning/examples/outcome.hpp"
#include "compute/ops/learning/network/training.hpp"

namespace warplight::ops {
namespace {

void fit(Call& call) {
  const Dispatcher dispatcher(call);
  const Examples examples(dispatcher, call.arguments().choice<Task>("task"));
  report_learnt(dispatcher, examples,
                train_network(dispatcher, examples, network_settings(call.arguments())));
  examples.mention_gaps(call);
}

}  // namespace

Operation neural_network() {
  std::vector<Parameter> parameters = network_parameters(2000, 256);
  parameters.push_back(task_parameter());
  return {
      .name = "mlp",
      .title = "Neural network",
      .summary =
          "Learns a column with a small neural network, by back-propagation, and adds its "
          "predictions.",
      .inputs = {table_input()},
      .parameters = with_example_parameters(std::move(parameters), Task::automatic),
      .results = {"predictions", "importance", "model"},
      .layout = no_layout_yet,
      // Rounding leads two runs apart, so only scores can be compared. Each case checks its own
      // gradient.
      .tolerance = {.twice = 0.02},
      .error = score_gap,
      .cases = each_with_each(
          {"target=kind,steps=150,layers=9;17,check_gradient=true",
           "target=amount,steps=200,batch=77,layers=70,check_gradient=true"},
          {3, 19}, [](int features) { return std::vector{example_table(1025, features)}; }),
      .variants = cpu_and_gpu(fit, "Each layer is a vectorised product of matrices, on all cores.",
                              "layers",
                              "Going forward, going back and the gradient are each a tiled product "
                              "of matrices, and the host waits only to plot the loss."),
  };
}

}  // namespace warplight::ops
