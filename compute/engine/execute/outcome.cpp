#include "compute/engine/execute/outcome.hpp"

#include <algorithm>

#include "compute/engine/tiles/lanes.hpp"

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
    const auto maker = std::ranges::find(
        steps, from.node, [](const StepOutcome& earlier) { return earlier.node->id; });
    if (maker == steps.end()) break;  // A feed made it.
    step = &*maker;
    links.push_back({step->results.empty() ? Value() : step->results.at(from.result), step});
  }
  std::ranges::reverse(links);
  return links;
}

void Outcome::count_tiles() {
  std::vector<Timing> copies;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    StepOutcome& step = steps[i];
    if (!step.tiles) continue;
    const StepReport so_far = is_of_one_frame ? step.tiles->latest_report() : step.tiles->report();
    if (is_of_one_frame) step.report.cached = false;
    report.total_ms += so_far.ms() - step.report.ms();
    step.report.kernels = so_far.kernels;
    step.report.cost = so_far.cost;
    std::vector<std::string>& notes = step.report.findings.notes;
    for (const std::string& note : so_far.findings.notes) {
      if (std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
    report.steps[i] = step.report;
    if (!is_of_one_frame) append(copies, step.tiles->transfers());
  }
  std::erase_if(report.transfers,
                [](const Timing& row) { return row.name.ends_with(" of tiles"); });
  for (Timing& row : merged(copies)) {
    row.name += " of tiles";
    report.transfers.push_back(std::move(row));
  }
}

void Outcome::require_success() const {
  if (failure) std::rethrow_exception(failure->exception);
}

}  // namespace warplight::engine
