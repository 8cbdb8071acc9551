#pragma once

#include <span>
#include <string>
#include <vector>

namespace warplight::cli {

/// What the last of `words` could become, given those before it. They are without the program's
/// name. With no answer, the shell offers files.
std::vector<std::string> completions(std::span<const std::string> words);

}  // namespace warplight::cli
