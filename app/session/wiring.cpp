#include "app/session/wiring.hpp"

#include "compute/ops/operations.hpp"

namespace warplight::session {

std::vector<Wire> wires_of(const Pipeline& steps) {
  std::vector<Wire> wires;
  std::vector<int> busy_until;  // For each lane from the first.
  const auto add = [&](int from, int to, const std::string& port) {
    if (from + 1 == to && port == "in") return wires.push_back({from, to, port});
    auto lane = std::ranges::find_if(busy_until, [&](int end) { return end <= from; });
    if (lane == busy_until.end()) lane = busy_until.insert(lane, 0);
    *lane = to;
    wires.push_back({from, to, port, static_cast<int>(lane - busy_until.begin()) + 1});
  };
  for (int to = 0; to < std::ssize(steps); ++to) {
    const Step& step = steps[to];
    const Operation* operation = ops::catalog().find(step.operation);
    const bool reads = operation == nullptr || !operation->inputs.empty();
    if (!step.enabled || (reads && step.source("in").empty())) add(to - 1, to, "in");
    for (const auto& [port, source] : step.sources) {
      if (!step.enabled || !source.starts_with('@')) continue;
      const auto earlier = std::span(steps).first(to);
      const auto named = std::ranges::find(earlier, parse_reference(source).step, &Step::name);
      if (source == "@input") {
        add(Wire::kInput, to, port);
      } else if (named != earlier.end()) {
        add(static_cast<int>(named - earlier.begin()), to, port);
      }
    }
  }
  return wires;
}

}  // namespace warplight::session
