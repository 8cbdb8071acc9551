#pragma once

// What the files of sessions and of talks share. `noun` names the kind in an error.

#include <filesystem>

#include <nlohmann/json.hpp>

namespace warplight::session {

using Json = nlohmann::json;

/// Up to `most` bytes of a file.
std::string head_of(const std::filesystem::path& path, std::size_t most);

void require_small(std::string_view text, const char* noun);
Json parse_document(std::string_view text, const char* noun);

/// JSON holds only UTF-8, and a file's name may be any bytes. Such a name is stored as numbers.
Json text_to_json(const std::string& text);
std::string text_from(const Json& json, std::string_view key);

/// The member `key`, which must have the type of `otherwise` if it is there.
Json member(const Json& object, const char* key, const Json& otherwise);

}  // namespace warplight::session
