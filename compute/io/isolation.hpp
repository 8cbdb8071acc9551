#pragma once

// For a library that believes what a file says: it runs in a copy of this process, where a crash,
// an endless loop or a huge allocation costs only the read.

#include <functional>

#include "compute/io/input.hpp"

namespace warplight::io {

using SendRecord = std::function<void(std::string_view)>;

/// Returns the records that `work` sends, and throws again an Error that it throws. If it dies, the
/// file is a damaged one of `format`. It has only one thread, and must take no lock of ours. Its
/// time and memory grow with the size of the input, and with the `other_bytes` that it reads.
std::vector<std::string> read_in_isolation(Input& input, std::string_view format,
                                           const std::function<void(const SendRecord&)>& work,
                                           std::uint64_t other_bytes = 0);

}  // namespace warplight::io
