#include "app/desktop/editor/edit_times.hpp"

#include <fmt/format.h>

#include "app/session/code.hpp"
#include "compute/user/run.hpp"

namespace warplight::desktop {
namespace {

/// The settings that make another version, as the code does. Sliders do not.
std::string tuning_of(const Step& step) {
  const auto setting = [&](const char* key, const char* otherwise) {
    return step.settings.contains(key) ? step.settings.at(key) : otherwise;
  };
  const bool is_fast =
      std::get<bool>(boolean("fast_math", false).parse(setting("fast_math", "false")));
  const std::string block = setting("block_x", "0") + "×" + setting("block_y", "0");
  return (is_fast ? ", fast math" : "") + (block == "0×0" ? "" : ", " + block);
}

}  // namespace

double own_ms(const StepReport& report) {
  const auto row = std::ranges::find(report.kernels, user::kOwnRow, &Timing::name);
  return row != report.kernels.end() ? row->ms : 0;
}

EditTimes::EditTimes(Workspace& workspace)
    : TimeBars("Each version that runs is timed here. Double-click one to bring it back."),
      workspace_(workspace) {
  setObjectName("edits");
}

void EditTimes::record(const Step& step, const StepReport& report) {
  constexpr std::size_t kMostVersions = 30;
  if (report.cached || own_ms(report) == 0) return;
  std::deque<Version>& versions = versions_[step.id];
  auto same = std::ranges::find_if(versions, [&](const Version& version) {
    return session::code_of(version.step) == session::code_of(step) &&
           tuning_of(version.step) == tuning_of(step) && version.on_gpu == report.on_gpu;
  });
  if (same == versions.end()) {
    if (versions.size() == kMostVersions) versions.pop_back();
    versions.push_front({versions.empty() ? 1 : versions.front().number + 1, step, report.on_gpu});
    same = versions.begin();
  }
  same->ms.add(own_ms(report), report.signature);
}

double EditTimes::median_ms(const StepReport& report) {
  const std::deque<Version>& versions = versions_[report.step_id];
  const auto same = std::ranges::find(
      versions, report.signature, [](const Version& version) { return version.ms.signature(); });
  return same != versions.end() ? same->ms.spread().median : own_ms(report);
}

void EditTimes::show_step(int step_id) {
  std::vector<Bar> rows;
  for (const Version& version : versions_[step_id]) {
    const auto bring_back = [this, old = version.step] {
      workspace_.edit_step(old.id, "Bring back a version", [&](Step& step) {
        if (step.operation != old.operation) return;
        step.settings = old.settings;
        step.settings.erase("file");
      });
    };
    rows.push_back({fmt::format("Edit {}{}{}", version.number, tuning_of(version.step),
                                version.on_gpu ? "" : ", CPU"),
                    version.ms.spread().median, "Double-click or Enter brings it back.",
                    version.on_gpu, bring_back});
  }
  set_bars(std::move(rows));
}

}  // namespace warplight::desktop
