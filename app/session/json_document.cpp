#include "app/session/json_document.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "compute/core/error.hpp"
#include "compute/core/limits.hpp"

namespace warplight::session {
namespace {

/// The parser could report the depth, but then takes quadratic time over a list of objects.
void require_shallow(std::string_view text) {
  int depth = 0;
  bool is_in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '"') is_in_string = !is_in_string;
    if (is_in_string) {
      if (letter == '\\') ++i;
    } else if (letter == ']' || letter == '}') {
      --depth;
    } else if ((letter == '[' || letter == '{') && ++depth > limits::kMaxNesting) {
      throw Error("it is nested more than {} deep", limits::kMaxNesting);
    }
  }
}

}  // namespace

std::string head_of(const std::filesystem::path& path, std::size_t most) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("it cannot be opened: {}", std::strerror(errno));
  std::string text(std::min<std::uintmax_t>(most, std::filesystem::file_size(path)), '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  return text;
}

void require_small(std::string_view text, const char* noun) {
  if (text.size() <= limits::kMaxSessionBytes) return;
  throw Error("it is too large for a {}: the limit is {} MiB", noun,
              limits::kMaxSessionBytes >> 20);
}

Json parse_document(std::string_view text, const char* noun) {
  require_small(text, noun);
  require_shallow(text);
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) throw Error("it ends too early: the file is empty or cut short");
    throw Error("line {} is not valid JSON; a {} is JSON in UTF-8",
                std::ranges::count(text.substr(0, error.byte - 1), '\n') + 1, noun);
  } catch (const Json::out_of_range&) {
    throw Error("it has a number that is too large");
  }
}

Json text_to_json(const std::string& text) {
  try {
    static_cast<void>(Json(text).dump());
    return text;
  } catch (const Json::type_error&) {
    return std::vector<unsigned char>(text.begin(), text.end());
  }
}

std::string text_from(const Json& json, std::string_view key) {
  if (json.is_string()) return json;
  if (json.is_number() || json.is_boolean()) return json.dump();
  const auto is_byte = [](const Json& item) { return item.is_number_unsigned() && item < 256; };
  if (!json.is_array() || !std::all_of(json.begin(), json.end(), is_byte))
    throw Error("\"{}\" must be text", key);
  const auto bytes = json.get<std::vector<unsigned char>>();
  return {bytes.begin(), bytes.end()};
}

Json member(const Json& object, const char* key, const Json& otherwise) {
  if (!object.is_object())
    throw Error("expected an object with \"{}\", but found {}", key, object.type_name());
  if (!object.contains(key)) return otherwise;
  const Json& found = object[key];
  if (otherwise.is_string()) return text_from(found, key);
  if (otherwise.is_number() ? !found.is_number_integer() : found.type() != otherwise.type()) {
    throw Error("\"{}\" must be of type {}, not {}", key, otherwise.type_name(), found.type_name());
  }
  return found;
}

}  // namespace warplight::session
