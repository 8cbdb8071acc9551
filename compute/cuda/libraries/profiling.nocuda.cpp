#include "compute/cuda/libraries/profiling.hpp"

#include "compute/core/error.hpp"

namespace warplight::cuda {

NamedRange::NamedRange(const std::string& /*name*/) {}
NamedRange::~NamedRange() {}

std::unique_ptr<Recorder> start_recording() { throw Error("this build has no CUDA support"); }

}  // namespace warplight::cuda
