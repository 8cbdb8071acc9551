#include "compute/engine/execute/aligner.hpp"

namespace warplight::engine {

Value Aligner::moved(const Value& value, const Moves& moves, Device* device,
                     const Monitor& monitor) {
  if (moves.empty()) return value;
  Job job{value};
  std::string key = std::to_string(value.id());
  for (const Move* move : moves) {
    Step& step = job.steps.emplace_back(move->step);
    // A frame of a clip has been picked already.
    if (value.facts().clip && value.shape().times == 1) step.settings.erase("t");
    key += "#" + move->key;
  }
  current_.insert(earlier_.extract(key));
  if (const auto kept = current_.find(key); kept != current_.end()) return kept->second;
  const Outcome outcome = Executor(*catalog_, device, {.keep_steps = false}).run(job, monitor);
  outcome.require_success();
  return current_[key] = outcome.result;
}

}  // namespace warplight::engine
