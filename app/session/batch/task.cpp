#include "app/session/batch/task.hpp"

#include <fstream>

#include <nlohmann/json.hpp>

#include "app/session/batch/item.hpp"
#include "app/session/session_json.hpp"
#include "app/session/streams.hpp"
#include "compute/core/handles.hpp"
#include "compute/core/memory/host_memory.hpp"
#include "compute/engine/execute/executor.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::session {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr int kTaskVersion = 2;

Json content_of(const std::string& path) {
  std::error_code failure;
  const std::uintmax_t size = fs::file_size(path, failure);
  if (failure) throw Error("{}: {}", path, system_reason(failure.value()));
  if (!fits_in_host_memory(4.0 * static_cast<double>(size)))
    throw Error("{}: it is too large to send; run it without --scheduler, or use Pipeline.map",
                path);
  std::vector<std::uint8_t> bytes(size);
  if (!std::ifstream(path, std::ios::binary)
           .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)))
    throw Error("{}: it cannot be read", path);
  return Json::binary(std::move(bytes));
}

void do_task(const Json& task, Json& answer) {
  if (task.at("version") != kTaskVersion)
    throw Error("the worker has another version of Warplight");
  // A worker's threads last, and opening a GPU takes longer than most files.
  thread_local std::map<std::string, OpenDevice> devices;
  const std::string choice = task.at("device");
  if (!devices.contains(choice)) devices.emplace(choice, open_device(parse_device(choice)));
  const OpenDevice& device = devices.at(choice);
  std::array<char, 256> machine{};
  gethostname(machine.data(), machine.size() - 1);
  answer["worker"] = fmt::format("{}, process {}, {}", machine.data(), getpid(), device.id());

  Document document = session_from_json(task.at("session").get<std::string>()).document;
  for (Step& step : document.steps) step.is_trusted = true;  // The batch has refused any other.
  Source& source = document.sources.at(0);
  source.path = task.at("path");
  const auto read = [&](const Source& file) {
    if (is_sample(file.path)) return read_source(file);
    return read_source(file, {},
                       std::as_bytes(std::span(task.at("files").at(file.path).get_binary())));
  };
  const io::Loaded loaded = read(source);
  engine::Executor executor(ops::catalog(), device.gpu.get(),
                            {.fall_back_to_cpu = !device.insists_on_gpu, .keep_steps = false});
  engine::Outcome outcome =
      executor.run({loaded.value, document.steps, [&](const std::string& path) {
                      return read(source_beside(&source, path)).value;
                    }});
  outcome.require_success();
  executor.download(outcome.result, outcome.report);
  const Shape& shape = outcome.result.shape();
  const std::string extension =
      extension_for(task.at("format"), source.path, loaded.value, outcome.result);
  answer["extension"] = extension;
  answer["notes"] = notes_of_item(source, loaded.notes, outcome.report);
  if (task.at("wants_file")) {
    io::WriteOptions writing{.metadata = task.at("metadata")};
    if (task.at("quality") > 0) writing.quality = task["quality"];
    const io::Encoded file =
        io::write_bytes(fs::path(source.path).stem().string() + extension, outcome.result, writing);
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(file.bytes.data());
    answer["file"] = Json::binary({bytes, bytes + file.bytes.size()});
    for (const std::string& note : file.notes) answer["notes"].push_back(note);
  }
  if (!task.at("wants_table")) return;
  require_table(shape);
  answer["table"] = table_json(outcome.result);
}

}  // namespace

std::string task_for(const BatchRequest& request, const BatchItem& item) {
  if (has_marks_on_files(request.steps))
    throw Error(
        "marks are tied to files of this machine; save a model, or run without --scheduler");
  Document document{{item.source}, 0, request.steps};
  document.sources[0].path = "input";  // A session holds only names that are valid UTF-8.
  Json files = Json::object();
  if (!is_sample(item.source.path)) files[item.source.path] = content_of(item.source.path);
  for (const Step& step : document.steps) {
    for (const auto& [port, path] : step.sources) {
      if (step.enabled && names_a_file(path) && !is_sample(path)) files[path] = content_of(path);
    }
  }
  return packed({{"version", kTaskVersion},
                 {"session", session_to_json({document})},
                 {"path", item.source.path},
                 {"files", std::move(files)},
                 {"device", request.device_of_workers},
                 {"wants_file", !item.output_stem.empty()},
                 {"wants_table", !request.table.empty()},
                 {"format", request.format},
                 {"quality", request.writing.quality.value_or(0)},
                 {"metadata", request.writing.metadata}});
}

std::string serve_task(std::string_view task) {
  Json answer = Json::object();
  try {
    do_task(Json::from_cbor(task), answer);
  } catch (const std::exception& error) {
    answer["error"] = error.what();
  }
  return packed(answer);
}

TaskAnswer answer_in(std::string_view answer) {
  Json json = Json::from_cbor(answer);
  TaskAnswer read{{.error = json.value("error", ""),
                   .notes = json.value("notes", std::vector<std::string>()),
                   .worker = json.value("worker", "")}};
  if (!read.result.error.empty()) return read;
  read.extension = json.at("extension");
  if (json.contains("file")) read.file = std::move(json["file"].get_binary());
  if (json.contains("table")) read.result.table = table_from(json["table"]);
  return read;
}

}  // namespace warplight::session
