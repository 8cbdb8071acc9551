#pragma once

namespace warplight::cuda {

/// The compute capability of the code that a card runs, such as 86. It is less than the card's own
/// if the program was built for an older one, whose code lacks the newer mma instructions.
int built_capability_for(int compute_capability);

/// Whether the toolkit of the build knew the instructions for fp8.
bool is_built_with_fp8();

}  // namespace warplight::cuda
