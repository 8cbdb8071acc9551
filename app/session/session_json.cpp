#include "app/session/session_json.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "app/session/source_options.hpp"
#include "compute/core/error.hpp"
#include "compute/core/limits.hpp"

namespace warplight::session {
namespace {

using Json = nlohmann::json;
// Only for the format's own few keys, since it searches them all to add one.
using OrderedJson = nlohmann::ordered_json;

constexpr std::array<std::pair<const char*, std::string Step::*>, 3> kStepKeys = {
    {{"variant", &Step::variant}, {"as", &Step::name}, {"take", &Step::take}}};

/// JSON holds only UTF-8, and a file's name may be any bytes. Such a name is stored as numbers.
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

/// The member `key`, which must have the type of `otherwise` if it is there.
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

Settings settings_from(const Json& object) {
  Settings settings;
  for (const auto& [key, value] : object.items()) settings[key] = text_from(value, key);
  return settings;
}

Json settings_to_json(const Settings& settings) {
  Json object = Json::object();
  for (const auto& [key, value] : settings) object[key] = text_to_json(value);
  return object;
}

Source source_from(const Json& json) {
  Source source{member(json, "path", "")};
  if (source.path.empty()) throw Error("an input has no \"path\"");
  for (const SourceOption& option : source_options())
    option.set(source, member(json, option.name.c_str(), "").get<std::string>());
  return source;
}

OrderedJson source_to_json(const Source& source) {
  OrderedJson json = {{"path", text_to_json(source.path)}};
  for (const SourceOption& option : source_options()) {
    if (const std::string text = option.get(source); !text.empty())
      json[option.name] = text_to_json(text);
  }
  return json;
}

Step step_from(const Json& json) {
  Step step{.operation = member(json, "op", ""),
            .settings = settings_from(member(json, "parameters", Json::object())),
            .enabled = member(json, "enabled", true),
            .is_trusted = false};
  if (step.operation.empty()) throw Error("a step has no \"op\"");
  for (const auto& [key, field] : kStepKeys) step.*field = member(json, key, step.*field);
  for (const auto& [key, source] : json.items()) {
    if (names_a_port(key)) assign(step, key, text_from(source, key));
  }
  return step;
}

OrderedJson step_to_json(const Step& step) {
  OrderedJson json = {{"op", text_to_json(step.operation)},
                      {"parameters", settings_to_json(step.settings)}};
  for (const auto& [key, field] : kStepKeys) {
    if (step.*field != Step{}.*field) json[key] = text_to_json(step.*field);
  }
  for (const auto& [port, source] : step.sources) json[port] = text_to_json(source);
  if (!step.enabled) json["enabled"] = false;
  return json;
}

void require_few_steps(std::size_t count) {
  if (count > limits::kMaxSteps)
    throw Error("it has {} steps, and the limit is {}", count, limits::kMaxSteps);
}

void require_small(std::string_view text) {
  if (text.size() <= limits::kMaxSessionBytes) return;
  throw Error("it is too large for a session: the limit is {} MiB", limits::kMaxSessionBytes >> 20);
}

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

Json parse_json(std::string_view text) {
  require_small(text);
  require_shallow(text);
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) throw Error("it ends too early: the file is empty or cut short");
    throw Error("line {} is not valid JSON; a session is JSON in UTF-8",
                std::ranges::count(text.substr(0, error.byte - 1), '\n') + 1);
  } catch (const Json::out_of_range&) {
    throw Error("it has a number that is too large");
  }
}

Session session_from(const Json& json) {
  if (!json.is_object() || !json.contains("warplight"))
    throw Error("it is not a session: it has no \"warplight\" version");
  const std::int64_t version = member(json, "warplight", 0);
  if (version > kSessionVersion) {
    throw Error(
        "it is from a newer Warplight (format {}, and this one reads up to {}); update to open it",
        version, kSessionVersion);
  }
  if (version < 1) throw Error("{} is not a version of the format", version);

  Session session{.view = settings_from(member(json, "view", Json::object())),
                  .format = static_cast<int>(version)};
  Document& document = session.document;
  for (const Json& input : member(json, "inputs", Json::array()))
    document.sources.push_back(source_from(input));
  const Json steps = member(json, "steps", Json::array());
  require_few_steps(steps.size());
  for (const Json& step : steps) {
    document.steps.push_back(step_from(step));
    document.steps.back().id = static_cast<int>(document.steps.size());
  }
  const std::int64_t current = member(json, "current", 0);
  document.current = static_cast<int>(std::clamp<std::int64_t>(
      current, 0, std::max<std::int64_t>(std::ssize(document.sources) - 1, 0)));
  return session;
}

}  // namespace

Session session_from_json(std::string_view text) { return session_from(parse_json(text)); }

std::string session_to_json(const Session& session) {
  const Document& document = session.document;
  require_few_steps(document.steps.size());
  OrderedJson json = {{"warplight", session.format},
                      {"inputs", OrderedJson::array()},
                      {"current", document.current},
                      {"steps", OrderedJson::array()},
                      {"view", settings_to_json(session.view)}};
  for (const Source& source : document.sources) json["inputs"].push_back(source_to_json(source));
  for (const Step& step : document.steps) json["steps"].push_back(step_to_json(step));
  std::string text;
  try {
    text = json.dump(2) + '\n';
  } catch (const Json::type_error&) {
    throw Error("a slider's name is not UTF-8; save its code in that encoding");
  }
  require_small(text);
  return text;
}

}  // namespace warplight::session
