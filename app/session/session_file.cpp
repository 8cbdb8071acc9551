#include "app/session/session_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include <nlohmann/json.hpp>

#include "app/session/code.hpp"
#include "app/session/samples.hpp"
#include "compute/core/error.hpp"
#include "compute/core/limits.hpp"

namespace warplight::session {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr std::size_t kMostBytes = std::size_t{16} << 20;
constexpr int kMostDepth = 16;
constexpr std::array<std::pair<const char*, std::string Step::*>, 5> kStepKeys = {
    {{"variant", &Step::variant},
     {"as", &Step::name},
     {"in", &Step::in},
     {"with", &Step::with},
     {"take", &Step::take}}};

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
  const auto text = [&](const char* key) { return member(json, key, "").get<std::string>(); };
  if (text("path").empty()) throw Error("an input has no \"path\"");
  return {text("path"), parse_pages(text("page")), parse_projection(text("project")),
          text("variable"), parse_kind(text("kind"))};
}

Json source_to_json(const Source& source) {
  Json json = {{"path", text_to_json(source.path)}};
  if (source.pages) json["page"] = to_text(*source.pages);
  if (source.projection != Projection::none) json["project"] = name_of(source.projection);
  if (!source.variable.empty()) json["variable"] = text_to_json(source.variable);
  if (source.kind) json["kind"] = name_of(*source.kind);
  return json;
}

Step step_from(const Json& json) {
  Step step{.operation = member(json, "op", ""),
            .settings = settings_from(member(json, "parameters", Json::object())),
            .enabled = member(json, "enabled", true)};
  if (step.operation.empty()) throw Error("a step has no \"op\"");
  for (const auto& [key, field] : kStepKeys) step.*field = member(json, key, step.*field);
  step.is_trusted = !holds_code(step);
  return step;
}

Json step_to_json(const Step& step) {
  Json json = {{"op", step.operation}, {"parameters", settings_to_json(step.settings)}};
  for (const auto& [key, field] : kStepKeys) {
    if (step.*field != Step{}.*field) json[key] = text_to_json(step.*field);
  }
  if (!step.enabled) json["enabled"] = false;
  return json;
}

std::string head_of(const fs::path& path, std::size_t most) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("it cannot be opened: {}", std::strerror(errno));
  std::string text(std::min<std::uintmax_t>(most, fs::file_size(path)), '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  return text;
}

Json parse_json(const std::string& text) {
  if (text.size() > kMostBytes) throw Error("it is too large for a session: the limit is 16 MiB");
  try {
    return Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
      if (depth > kMostDepth) throw Error("it is nested more than {} deep", kMostDepth);
      return true;
    });
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) throw Error("it ends too early: the file is empty or cut short");
    const std::string_view before = std::string_view(text).substr(0, error.byte - 1);
    throw Error("line {} is not valid JSON; a session is JSON in UTF-8",
                std::ranges::count(before, '\n') + 1);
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

  Session session{.view = settings_from(member(json, "view", Json::object()))};
  Document& document = session.document;
  for (const Json& input : member(json, "inputs", Json::array()))
    document.sources.push_back(source_from(input));
  const Json steps = member(json, "steps", Json::array());
  if (std::ssize(steps) > limits::kMaxSteps)
    throw Error("it has {} steps, and the limit is {}", steps.size(), limits::kMaxSteps);
  for (const Json& step : steps) document.insert(step_from(step));
  const std::int64_t current = member(json, "current", 0);
  document.current = static_cast<int>(std::clamp<std::int64_t>(
      current, 0, std::max<std::int64_t>(std::ssize(document.sources) - 1, 0)));
  return session;
}

}  // namespace

bool is_session_file(const fs::path& path) {
  if (path.extension() == kSessionExtension) return true;
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored) || !std::ifstream(path)) return false;
  std::string head = head_of(path, 64);
  std::erase_if(head, [](unsigned char c) { return c <= ' '; });
  return head.starts_with("{\"warplight\":");
}

Session load_session(const fs::path& path) {
  try {
    if (fs::is_directory(path)) throw Error("it is a folder, not a session");
    Session session = session_from(parse_json(head_of(path, kMostBytes + 1)));
    anchor_paths(session.document, path.parent_path());
    session.notes = read_followed_files(session.document);
    return session;
  } catch (const std::exception& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

void save_session(const fs::path& path, const Session& session) {
  Document document = session.document;
  anchor_paths(document, ".");
  const fs::path folder = fs::weakly_canonical(fs::absolute(path).parent_path());
  for_each_path(document, [&](std::string& file) {
    file = fs::path(file).lexically_relative(folder);
    if (file.starts_with('@') || is_sample(file)) file = "./" + file;
  });
  Json json = {{"warplight", kSessionVersion},
               {"inputs", Json::array()},
               {"current", document.current},
               {"steps", Json::array()},
               {"view", settings_to_json(session.view)}};
  for (const Source& source : document.sources) json["inputs"].push_back(source_to_json(source));
  for (const Step& step : document.steps) json["steps"].push_back(step_to_json(step));
  io::replace_file(path, json.dump(2) + '\n');
}

}  // namespace warplight::session
