#pragma once

#include "compute/core/cells/amounts.hpp"
#include "compute/io/output.hpp"

namespace warplight::io {

/// Calls `print(index, text)` for each index below `count` on all cores, and writes the texts in
/// order. `numbers` is about how many numbers they hold in all.
void print_in_parallel(std::int64_t count, std::int64_t numbers, Output& output,
                       const std::function<void(int, std::string&)>& print);

}  // namespace warplight::io
