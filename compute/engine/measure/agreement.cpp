#include "compute/engine/measure/agreement.hpp"

#include <algorithm>

namespace warplight::engine {
namespace {

/// Each run may be as far from the truth as its variant allows, and a step passes on the error of
/// those before it.
double allowed_between(std::span<const StepReport> rival, const Outcome& own) {
  double allowed = 0;
  for (std::size_t i = 0; i < own.steps.size(); ++i) {
    const StepOutcome& step = own.steps[i];
    const Operation& operation = *step.node->binding.operation;
    const DType dtype = step.is_fused_away()
                            ? step.node->results[0].shape.dtype
                            : (step.passed() ? step.passed() : own.result).shape().dtype;
    const Variant* other = i < rival.size() ? operation.find_variant(rival[i].variant) : nullptr;
    for (const Variant* variant :
         {step.node->variant, other != nullptr ? other : step.node->variant}) {
      allowed += operation.tolerance_of(*variant, step.node->binding.request).for_type(dtype);
    }
  }
  return allowed;
}

std::optional<double> figure_in(const StepReport& step, std::string_view name) {
  const auto found = std::ranges::find(step.findings.figures, name, &Figure::name);
  return found != step.findings.figures.end() ? std::optional(found->value) : std::nullopt;
}

}  // namespace

Agreement agreement_of(const Value& result, std::span<const StepReport> steps, const Outcome& own) {
  const StepOutcome& last = own.steps.back();
  const Operation& operation = *last.node->binding.operation;
  const double allowed = allowed_between(steps, own);
  const Trial trial{last.node->binding.request, last.inputs, {&result, 1}, {&own.result, 1}};
  Agreement agreement{difference_between(result, own.result)};
  agreement.holds = numeric_error(trial, {allowed, allowed}) <= allowed;
  if (!operation.error || !agreement.difference.same_size) return agreement;

  const auto both = [&](std::string_view name) -> std::optional<std::pair<double, double>> {
    const auto theirs = figure_in(steps.back(), name);
    const auto ours = figure_in(last.report, name);
    return theirs && ours ? std::optional(std::pair(*theirs, *ours)) : std::nullopt;
  };
  // The measures that `check` has for solvers, models and graphs take far longer than the steps, so
  // the first two are judged by the figures that they report. Two sound solvers leave residuals of
  // one order of magnitude.
  if (const auto residuals = both("residual")) {
    agreement.holds = residuals->first <= allowed + 10 * residuals->second;
  } else if (const auto scores =
                 both("training R2") ? both("training R2") : both("training accuracy")) {
    if (agreement.difference.share() > std::sqrt(Tolerance{}.twice)) {
      agreement.score_gap = std::abs(scores->first - scores->second);
    }
  } else if (!agreement.holds && last.results.size() == 1 && !operation.inputs.empty() &&
             !operation.inputs[0].is_graph) {
    agreement.holds = operation.error(trial) <= allowed;
  }
  return agreement;
}

}  // namespace warplight::engine
