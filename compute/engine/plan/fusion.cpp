#include "compute/engine/plan/plan.hpp"

namespace warplight::engine {
namespace {

/// Whether it has a body to fuse, for images that need no conversion.
bool has_body(const Node& node, const Room& room, Fusing fusing) {
  const Request& request = node.binding.request;
  const Fusion& fusion = node.binding.operation->fusion;
  if (!node.may_fuse || !node.is_settled || !fusion.body ||
      node.results[0].shape.kind != Kind::image)
    return false;
  for (int i = 0; i < request.input_count(); ++i) {
    const Shape& given = node.inputs[i].shape;
    if (given.kind != Kind::image || (given != request.shape(i) && !node.binding.is_flattened))
      return false;
  }
  if (fusion.is_stencil() && fusing != Fusing::stencils_too) return false;
  // Only its own operation can tell a function that depends on the place where a tile lies.
  return fusion.body(request).has_value() && (node.reach() || !wants_tiles(node, room));
}

/// Each member that cares must agree.
bool is_one_kernel(std::vector<Node> chain, const Node& next) {
  chain.push_back(next);
  const std::vector<FusedStep> steps = fused_steps(chain);
  return std::ranges::all_of(chain, [&](const Node& member) {
    const Fusion& fusion = member.binding.operation->fusion;
    return !fusion.is_stencil() || fusion.takes(chain.front().inputs[0], steps);
  });
}

bool continues(const std::vector<Node>& chain, const Node& next, const Room& room, Fusing fusing) {
  const Node& last = chain.back();
  return std::ssize(chain) < Fusion::kMostSteps && !last.is_kept && has_body(last, room, fusing) &&
         has_body(next, room, fusing) && next.sources[0] == Source{last.id} &&
         next.variant->on_gpu == last.variant->on_gpu &&
         next.binding.operation->fusion.run == last.binding.operation->fusion.run &&
         is_one_kernel(chain, next);
}

Node fused(std::vector<Node> chain) {
  if (chain.size() == 1) return std::move(chain.front());
  Node node = chain.back();
  node.sources = {chain.front().sources[0]};
  node.inputs = {chain.front().inputs[0]};
  node.key.clear();
  for (const Node& member : chain) {
    node.sources.insert(node.sources.end(), member.sources.begin() + 1, member.sources.end());
    node.inputs.insert(node.inputs.end(), member.inputs.begin() + 1, member.inputs.end());
    node.key += fmt::format("{}/{}|", member.key, member.inputs.size());
  }
  node.fused = std::move(chain);
  return node;
}

}  // namespace

Plan with_fused_nodes(Plan plan, const Room& room, Fusing fusing) {
  std::vector<Node> chain;
  for (Node& node : std::exchange(plan.nodes, {})) {
    if (!chain.empty() && !continues(chain, node, room, fusing))
      plan.nodes.push_back(fused(std::exchange(chain, {})));
    chain.push_back(std::move(node));
  }
  if (!chain.empty()) plan.nodes.push_back(fused(std::move(chain)));
  return plan;
}

}  // namespace warplight::engine
