#include "compute/core/facts/clip.hpp"
#include "compute/engine/plan/plan.hpp"

namespace warplight::engine {
namespace {

/// The ids of the steps up to the last one that takes several times at once.
std::set<int> steps_on_whole_clips(const Catalog& catalog, const Pipeline& steps) {
  std::set<int> ids;
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    const Operation* operation = step->enabled ? catalog.find(step->operation) : nullptr;
    if (!ids.empty() || (operation != nullptr && operation->unit() == Unit::stack))
      ids.insert(step->id);
  }
  return ids;
}

Node for_one_frame(Node whole) {
  const Shape& shape = whole.inputs[0].shape;
  Node node = on_tiles(whole, tiles_beside(whole, {{}, {0, shape.planes}, {0, shape.rows}}));
  node.id = whole.id;
  node.sources = std::move(whole.sources);
  node.passed = whole.passed;
  node.lines_up = whole.lines_up;
  node.is_kept = whole.is_kept;
  node.may_fuse = whole.may_fuse;
  node.notes = std::move(whole.notes);
  return node;
}

}  // namespace

Plan with_one_frame(Plan plan, const Catalog& catalog, const Pipeline& steps) {
  const std::set<int> whole_steps = steps_on_whole_clips(catalog, steps);
  bool feeds_a_pick = false;  // That lines an input up, and needs all its times.
  for (auto node = plan.nodes.rbegin(); node != plan.nodes.rend(); ++node) {
    feeds_a_pick =
        node->lines_up && (feeds_a_pick || node->binding.operation->unit() == Unit::stack);
    if (!feeds_a_pick && !whole_steps.contains(node->step_id) && node->takes_a_clip())
      *node = for_one_frame(std::move(*node));
  }
  return plan;
}

}  // namespace warplight::engine
