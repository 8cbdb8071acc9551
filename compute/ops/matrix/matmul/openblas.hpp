#pragma once

#include <string>

#include "compute/ops/matrix/matmul/kernels.hpp"

namespace warplight::ops {

void multiply_with_openblas(const Product& product);

/// The processor family whose kernels OpenBLAS is using, such as "Haswell".
std::string openblas_core();

}  // namespace warplight::ops
