#pragma once

#include "compute/engine/plan/node.hpp"

namespace warplight::engine {

struct Failure {
  int step_id = 0;  ///< 0 if no one step is at fault.
  std::string message;
  std::exception_ptr exception;
};

/// The exception that is being handled, as a failure of `step_id`, with `operation` before its
/// message. Cancelled is thrown on.
Failure current_failure(int step_id, const std::string& operation = {});

/// What is to run, in order. It holds no data, and making it touches no GPU.
struct Plan {
  std::vector<Node> nodes;
  /// The last node is not settled, so whatever follows it is planned once it has been queued.
  bool awaits_results = false;
  /// Why the step after the last node cannot run.
  std::optional<Failure> failure;
};

/// All that the planner knows besides the steps.
struct Premises {
  std::optional<Layout> input;
  std::function<Layout(const std::string&)> describe_file;
  const DeviceInfo* gpu = nullptr;  ///< Null for the CPU.
  std::vector<int> shown_steps;     ///< The ids of those whose results are wanted too.
  /// By node: the results of those that have run, where these were not settled.
  std::map<int, std::vector<Layout>> learned;
};

Plan plan_of(const Catalog& catalog, const Pipeline& steps, const Premises& premises);

/// The memory that a plan may count on.
struct Room {
  /// So many tiles are on a GPU at once, so that the copies of one overlap the kernels of another.
  static constexpr int kStreams = 2;

  double gpu_bytes = HUGE_VAL;
  double host_bytes = HUGE_VAL;
  /// The ids of nodes that turned out not to fit, since their kernels borrow memory.
  std::vector<int> too_large;
};

/// Whether a node is too large to run at once, or takes a clip.
bool wants_tiles(const Node& node, const Room& room);

/// A rewrite: the nodes that follow the last step over several times take one frame of a clip.
Plan with_one_frame(Plan plan, const Catalog& catalog, const Pipeline& steps);

/// Where results are kept, a stencil stays apart, so that an edit after it does not run it again.
enum class Fusing : std::uint8_t { none, pointwise, stencils_too };

/// A rewrite: each run of nodes that can be one kernel, and whose results only the next one reads,
/// becomes one node.
Plan with_fused_nodes(Plan plan, const Room& room = {}, Fusing fusing = Fusing::pointwise);

/// A rewrite: each node that does not fit gets a Tiling, if its operation allows one.
Plan with_tiles(Plan plan, const Room& room);

}  // namespace warplight::engine
