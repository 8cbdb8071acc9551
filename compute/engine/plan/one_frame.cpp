#include "compute/core/drawing/marks.hpp"
#include "compute/core/facts/clip.hpp"
#include "compute/engine/plan/plan.hpp"

namespace warplight::engine {
namespace {

/// Whether one of the nodes that prepare a step's inputs reads all times of an earlier step's
/// result.
bool is_fed_from_whole_clip(const Plan& plan, int step_id) {
  return std::ranges::any_of(plan.nodes, [&](const Node& node) {
    return node.step_id == step_id && node.binding.operation->unit() == Unit::stack &&
           node.takes_a_clip() && node.sources[0].node != Source::kGiven &&
           plan.nodes[node.sources[0].node].prepares == nullptr;
  });
}

/// The ids of the steps up to the last one that takes several times at once.
std::set<int> steps_on_whole_clips(const Plan& plan, const Catalog& catalog,
                                   const Pipeline& steps) {
  std::set<int> ids;
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    const Operation* operation = step->enabled ? catalog.find(step->operation) : nullptr;
    const bool takes_all = operation != nullptr && operation->unit() == Unit::stack &&
                           !(operation->feeds && step->settings.contains(kMarksKey));
    if (!ids.empty() || takes_all || is_fed_from_whole_clip(plan, step->id)) ids.insert(step->id);
  }
  return ids;
}

Node for_one_frame(Node whole) {
  const Shape& shape = whole.inputs[0].shape;
  Node node = on_tiles(whole, tiles_beside(whole, {{}, {0, shape.planes}, {0, shape.rows}}));
  node.id = whole.id;
  node.sources = std::move(whole.sources);
  node.passed = whole.passed;
  node.prepares = whole.prepares;
  node.is_kept = whole.is_kept;
  node.may_fuse = whole.may_fuse;
  node.notes = std::move(whole.notes);
  return node;
}

}  // namespace

Plan with_one_frame(Plan plan, const Catalog& catalog, const Pipeline& steps) {
  const std::set<int> whole_steps = steps_on_whole_clips(plan, catalog, steps);
  bool feeds_a_pick = false;  // That lines an input up, and needs all its times.
  for (auto node = plan.nodes.rbegin(); node != plan.nodes.rend(); ++node) {
    feeds_a_pick = node->prepares != nullptr &&
                   (feeds_a_pick || node->binding.operation->unit() == Unit::stack);
    if (!feeds_a_pick && !whole_steps.contains(node->step_id) && node->takes_a_clip())
      *node = for_one_frame(std::move(*node));
  }
  return plan;
}

}  // namespace warplight::engine
