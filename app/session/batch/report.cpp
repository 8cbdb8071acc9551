// What the user is told of a batch.

#include "app/session/batch/batch.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::session {
namespace {

bool was_timed(const BatchResult& result) {
  return result.error.empty() && result.times.ms[StageTimes::kernels] > 0;
}

}  // namespace

std::string outcome_text(const BatchResult& result) {
  const Source& source = result.source;
  if (result.error.starts_with(source.path)) return "failed: " + result.error;
  const std::string name =
      source.pages ? fmt::format("{}, page {}", source.path, to_text(*source.pages)) : source.path;
  if (!result.error.empty()) return fmt::format("failed: {}: {}", name, result.error);
  if (result.was_finished) return "already done: " + name;
  return result.output.empty() ? name : fmt::format("{} → {}", name, result.output.string());
}

std::string outcome_text(const PassedOver& file) {
  return fmt::format("passed over: {}: {}", file.path.string(), file.reason);
}

std::string summary_text(const BatchPlan& plan, std::span<const BatchResult> results,
                         double elapsed_ms) {
  const auto done = std::ranges::count(results, "", &BatchResult::error);
  const std::size_t others = plan.passed_over().size();
  const auto earlier = std::ranges::count(results, true, &BatchResult::was_finished);
  return fmt::format("{} done and {} failed, in {}{}{}", done, std::ssize(results) - done,
                     duration_text(elapsed_ms),
                     earlier > 0 ? fmt::format("; {} had been done before", earlier) : "",
                     others > 0 ? fmt::format("; {} passed over", others) : "");
}

StageTimes mean_times(std::span<const BatchResult> results) {
  const auto count = static_cast<double>(std::ranges::count_if(results, was_timed));
  StageTimes mean;
  for (const BatchResult& result : results) {
    for (std::size_t i = 0; was_timed(result) && i < mean.ms.size(); ++i)
      mean.ms.at(i) += result.times.ms.at(i) / count;
  }
  return mean;
}

std::string stages_text(std::span<const BatchResult> results) {
  if (std::ranges::none_of(results, was_timed)) return {};
  std::string text = "for each file:";
  for (std::size_t i = 0; const double ms : mean_times(results).ms) {
    text += fmt::format("{} {} {}", i > 0 ? "," : "", StageTimes::kNames.at(i), duration_text(ms));
    ++i;
  }
  const auto decoded = std::ranges::count(results, true, &BatchResult::gpu_decoded);
  const auto encoded = std::ranges::count(results, true, &BatchResult::gpu_encoded);
  if (decoded + encoded > 0)
    text += fmt::format("; nvJPEG decoded {} and encoded {}", decoded, encoded);
  return text;
}

}  // namespace warplight::session
