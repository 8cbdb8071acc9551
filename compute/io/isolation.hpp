#pragma once

// For a library that believes what a file says: it runs in a copy of this process, where a crash,
// an endless loop or a huge allocation costs only the read.

#include <functional>

#include "compute/io/input.hpp"

namespace warplight::io {

using SendRecord = std::function<void(std::string_view)>;

/// Returns the records that `work` sends, and throws again an Error that it throws. If it dies, the
/// file is a damaged one of `format`. It has only one thread, and must take no lock of ours.
std::vector<std::string> read_in_isolation(Input& input, std::string_view format,
                                           const std::function<void(const SendRecord&)>& work);

}  // namespace warplight::io
