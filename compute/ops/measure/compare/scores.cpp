#include "compute/ops/measure/compare/scores.hpp"

#include <unordered_map>
#include <unordered_set>

#include "compute/ops/measure/measurement.hpp"
#include "compute/ops/measure/objects/objects.hpp"

namespace warplight::ops {
namespace {

/// An input's labels, on the host. A mask is labelled, and so is a picture of only one grey.
std::vector<int> labels_of(Call& call, int input) {
  const Dispatcher dispatcher = dispatcher_of(call);
  const ConstView in = call.in(input);
  const ScanObjects scan{in};
  const ObjectNumbers numbers =
      dispatcher.fold(moving("scan numbers", in.bytes()), scan.runs_in_row() * in.height, scan,
                      4 * ScanObjects::kRun);
  const bool by_value = numbers.are_whole && numbers.least >= INT32_MIN &&
                        numbers.most <= INT32_MAX &&
                        (numbers.least < numbers.most || call.facts(input).is_labels());
  const Mask mask{in, false, by_value, call.shape(input).planes};
  const Array<int> labels = dispatcher.array<int>(in.samples());
  if (by_value) {
    dispatcher.cells({"read labels"}, in.height, in.width, WriteKeys{mask, labels.data()});
  } else {
    label_objects(call, {mask, labels.data()});
  }
  return dispatcher.download(labels);
}

}  // namespace

Parameter iou_parameter() {
  return real("iou", 0.5)
      .range(0.01, 1)
      .help(
          "An object matches a true one if they share this much of their union. The best pairs are "
          "taken first.");
}

bool are_objects(const Layout& found, const Layout& truth) {
  const bool is_elsewhere = found.facts.placement.source != truth.facts.placement.source;
  return is_categorical(found.facts.role) && found.shape.channels == 1 &&
         truth.shape.channels == 1 &&
         (is_categorical(truth.facts.role) ||
          (found.facts.is_labels() && is_elsewhere && !truth.facts.is_shaded));
}

void write_scores(Call& call, double* to) {
  require_numbered_pixels(call.shape());
  const std::array labels = {labels_of(call, 0), labels_of(call, 1)};
  call.phase("match objects");
  std::array<std::unordered_map<int, double>, 2> areas;
  std::map<std::pair<int, int>, double> shared;
  double in_both = 0;
  double in_either = 0;
  for (std::size_t start = 0, end = 0; start < labels[0].size(); start = end) {
    const std::pair pair(labels[0][start], labels[1][start]);
    while (end < labels[0].size() && std::pair(labels[0][end], labels[1][end]) == pair) ++end;
    const auto length = static_cast<double>(end - start);
    if (pair.first != 0) areas[0][pair.first] += length;
    if (pair.second != 0) areas[1][pair.second] += length;
    in_either += pair != std::pair(0, 0) ? length : 0;
    if (pair.first == 0 || pair.second == 0) continue;
    shared[pair] += length;
    in_both += length;
  }

  std::multimap<double, std::pair<int, int>, std::greater<>> candidates;
  for (const auto& [pair, area] : shared) {
    const double iou = area / (areas[0][pair.first] + areas[1][pair.second] - area);
    if (iou >= call.arguments().real("iou")) candidates.emplace(iou, pair);
  }
  std::array<std::unordered_set<int>, 2> taken;
  double sum = 0;
  for (const auto& [iou, pair] : candidates) {
    if (taken[0].contains(pair.first) || taken[1].contains(pair.second)) continue;
    taken[0].insert(pair.first);
    taken[1].insert(pair.second);
    sum += iou;
  }
  const auto found = static_cast<double>(areas[0].size());
  const auto wanted = static_cast<double>(areas[1].size());
  const auto matched = static_cast<double>(taken[0].size());
  const auto share = [](double part, double whole) { return whole > 0 ? part / whole : NAN; };
  dispatcher_of(call).write(
      to,
      std::vector{share(2 * matched, found + wanted), share(matched, found), share(matched, wanted),
                  share(sum, matched), share(in_both, in_either), found, wanted, matched});
}

}  // namespace warplight::ops
