#include "app/session/session_json.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "app/session/json_document.hpp"
#include "app/session/source_options.hpp"
#include "compute/core/error.hpp"
#include "compute/core/limits.hpp"

namespace warplight::session {
namespace {

// Only for the format's own few keys, since it searches them all to add one.
using OrderedJson = nlohmann::ordered_json;

constexpr std::array<std::pair<const char*, std::string Step::*>, 3> kStepKeys = {
    {{"variant", &Step::variant}, {"as", &Step::name}, {"take", &Step::take}}};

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

Session session_from_json(std::string_view text) {
  return session_from(parse_document(text, "session"));
}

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
  require_small(text, "session");
  return text;
}

}  // namespace warplight::session
