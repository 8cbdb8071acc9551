#pragma once

#include "compute/ops/table/rows/kernels.hpp"
#include "compute/ops/table/tables.hpp"

namespace warplight::ops {

/// Makes the result from these rows of the input, with their labels and spellings.
void make_from_rows(const Dispatcher& dispatcher, const Array<int>& rows);

}  // namespace warplight::ops
