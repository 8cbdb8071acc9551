#pragma once

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/filter/cascade/kernels.hpp"
#include "compute/ops/tone/pointwise/chain.hpp"

namespace warplight::ops::tone {

inline constexpr const char* kCpuIdea = "A loop on all cores; a curve of integers becomes a table.";
inline constexpr const char* kGpuIdea =
    "Each thread works on four pixels in registers; a curve of bytes becomes a table in shared "
    "memory.";

/// Applies a function to every colour sample, where the variant runs.
void map_samples(Call& call, const char* name, const Operand& in, const View& out,
                 const Function& function, const Operand& other = {});

inline Operand operand_of(const Call& call, int input = 0) {
  return input >= 0 && input < call.input_count() ? Operand{call.in(input), call.facts(input).alpha}
                                                  : Operand{};
}

/// `body` gives nothing for a request that is not a function of each sample.
Fusion fusion_of(const std::function<std::optional<Function>(const Request&)>& body);

/// The ways in which a filter's `tuned` variant can share a kernel. It may have both, or neither.
struct Stencil {
  /// Launches it from the call's input to its result, between two curves.
  std::function<void(Call&, const ByteTables&)> among_curves;
  std::vector<CascadeStage> stages;
};

Fusion stencil_fusion(const std::function<Stencil(const Request&)>& body);

/// Completes an operation that is no more than `body`. What the declaration leaves out is the
/// usual: one image in, and tone_cases of the `settings`.
Operation pointwise(Operation declared, Function (*body)(const Request&),
                    const std::vector<std::string>& settings = {});

/// image_cases, and premultiplied images too.
TestCases tone_cases(const std::vector<std::string>& settings, int inputs = 1);

}  // namespace warplight::ops::tone
