#pragma once

// After some errors, such as a kernel's illegal access, CUDA refuses all work until the process
// starts again. Any thread may be the first to meet one, so it is kept for the whole process.

#include <string>

namespace warplight::cuda {

/// Only the first counts.
void note_fault(const std::string& message);

/// Empty while the GPUs can be used.
std::string fault();

}  // namespace warplight::cuda
