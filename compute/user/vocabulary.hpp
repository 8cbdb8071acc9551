#pragma once

#include <cstdint>
#include <string_view>

namespace warplight::user {

enum class WordClass : std::uint8_t { name, keyword, type, of_cuda };

/// What a word of a kernel is, for the views that colour code.
WordClass class_of(std::string_view word);

}  // namespace warplight::user
