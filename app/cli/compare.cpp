#include <cmath>

#include "app/cli/commands.hpp"
#include "app/cli/run_record.hpp"
#include "compute/core/error.hpp"

namespace warplight::cli {
namespace {

using Item = RunRecord::Item;

/// One thing in the old run, the new one or both.
struct Change {
  const Item* old = nullptr;
  const Item* now = nullptr;

  const std::string& name() const { return (now != nullptr ? now : old)->name; }
  bool is_in_both() const { return old != nullptr && now != nullptr; }

  /// Clocks and caches differ between two runs by more than any spread within one shows, and a
  /// GPU's timer has steps. So there is a floor under the three standard errors.
  double noise_ms() const {
    constexpr double kLeastShare = 0.03;
    constexpr double kLeastMs = 0.0005;
    return std::max(
        {3 * std::hypot(old->error_ms, now->error_ms), kLeastShare * old->ms, kLeastMs});
  }
  double percent_of(double ms) const { return 100 * ms / std::max(old->ms, 1e-6); }
  double percent() const { return percent_of(now->ms - old->ms); }

  std::string verdict() const {
    if (!is_in_both()) return old != nullptr ? "gone" : "new";
    if (std::abs(now->ms - old->ms) <= noise_ms()) return "within noise";
    return now->ms > old->ms ? "slower" : "faster";
  }
};

/// In the new run's order, with what is gone at the end.
std::vector<Change> changes_between(const RunRecord& old, const RunRecord& now) {
  std::multimap<std::string_view, const Item*> unmatched;
  for (const Item& item : old.items) unmatched.emplace(item.key, &item);
  std::vector<Change> changes;
  for (const Item& item : now.items) {
    const auto twin = unmatched.lower_bound(item.key);
    const bool has_twin = twin != unmatched.end() && twin->first == item.key;
    changes.push_back({has_twin ? unmatched.extract(twin).mapped() : nullptr, &item});
  }
  for (const auto& [key, item] : unmatched) changes.push_back({item, nullptr});
  return changes;
}

std::string calls_text(const Change& change) {
  const auto count = [](const Item* item) {
    return item != nullptr && item->calls ? fmt::format("{:.0f}", *item->calls) : "";
  };
  const std::string old = count(change.old);
  const std::string now = count(change.now);
  return old.empty() || old == now ? now : now.empty() ? old : old + " → " + now;
}

void print_changes(std::ostream& out, std::span<const Change> changes, bool has_calls) {
  const auto time = [](const Item* item) {
    return item != nullptr ? fine_duration_text(item->ms) : "–";
  };
  TextTable table("<>>>>><");
  table.add({"", has_calls ? "calls" : "", "old", "new", "change", "noise"});
  for (const Change& change : changes) {
    const bool both = change.is_in_both();
    table.add({change.name(), calls_text(change), time(change.old), time(change.now),
               both ? fmt::format("{:+.1f}%", change.percent()) : "",
               both ? fmt::format("±{:.1f}%", change.percent_of(change.noise_ms())) : "",
               change.verdict()});
  }
  table.print(out);
}

Json comparison_json(const Change& change) {
  Json row = {{"name", change.name()}, {"verdict", change.verdict()}};
  if (change.old != nullptr) row["old_ms"] = change.old->ms;
  if (change.now != nullptr) row["new_ms"] = change.now->ms;
  if (change.is_in_both()) {
    row.update({{"change_percent", change.percent()},
                {"noise_percent", change.percent_of(change.noise_ms())}});
  }
  return row;
}

}  // namespace

int compare(const Options& options, const Streams& streams) {
  const std::vector<std::string>& paths = options.operands;
  if (paths.size() != 2) throw UsageError("compare needs two files: OLD.json NEW.json");
  if (!(options.fail_above.value_or(0) >= 0))
    throw UsageError("--fail-above must be a percentage of 0 or more");
  const RunRecord old = read_run_record(paths[0]);
  const RunRecord now = read_run_record(paths[1]);
  if (old.maker != now.maker) {
    throw Error("{} is a run of {}, but {} is one of {}; compare two of a kind", paths[0],
                old.maker, paths[1], now.maker);
  }
  const std::vector<Change> changes = changes_between(old, now);
  if (std::ranges::none_of(changes, &Change::is_in_both))
    throw Error("{} and {} have no timing in common", paths[0], paths[1]);

  print_notes(streams, old.flaws, paths[0]);
  print_notes(streams, now.flaws, paths[1]);
  if (old.device != now.device) {
    print_notes(streams, std::array{fmt::format("the runs were on different devices: {} and {}",
                                                old.device, now.device)});
  }
  std::vector<std::string> failing;
  Json rows = Json::array();
  for (const Change& change : changes) {
    rows.push_back(comparison_json(change));
    if (options.fail_above && change.verdict() == "slower" &&
        change.percent() > *options.fail_above)
      failing.push_back(change.name());
  }
  if (options.json) {
    print_json(streams, {{"changes", rows}, {"failing", failing}});
  } else {
    print_changes(streams.out, changes, now.maker == "watch");
  }
  if (!failing.empty())
    throw Error("slower by more than {}%: {}", *options.fail_above, list_text(failing, "and"));
  // Work that was cut short would pass for faster work.
  if (options.fail_above && !now.flaws.empty())
    throw Error("{} cannot pass, since {}", paths[1], now.flaws.front());
  return 0;
}

}  // namespace warplight::cli
