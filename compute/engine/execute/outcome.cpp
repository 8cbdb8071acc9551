#include "compute/engine/execute/outcome.hpp"

#include <algorithm>

namespace warplight::engine {

const StepOutcome* Outcome::find(int step_id) const {
  const auto found = std::ranges::find(steps, step_id, &StepOutcome::step_id);
  return found != steps.end() ? &*found : nullptr;
}

std::vector<Outcome::Link> Outcome::lineage(const StepOutcome* step) const {
  if (step == nullptr) return input ? std::vector<Link>{{input}} : std::vector<Link>{};
  std::vector<Link> links = {{step == &steps.back() ? result : step->passed(), step}};
  while (!step->node->sources.empty()) {
    const Source& from = step->node->sources.front();
    if (from.node == Source::kGiven) {
      links.push_back({from.file.empty()      ? input
                       : step->inputs.empty() ? Value()
                                              : step->inputs[0]});
      break;
    }
    step = &*std::ranges::find(steps, from.node,
                               [](const StepOutcome& earlier) { return earlier.node->id; });
    links.push_back({step->results.empty() ? Value() : step->results.at(from.result), step});
  }
  std::ranges::reverse(links);
  return links;
}

void Outcome::require_success() const {
  if (failure) std::rethrow_exception(failure->exception);
}

}  // namespace warplight::engine
