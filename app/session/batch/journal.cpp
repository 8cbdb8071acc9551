#include "app/session/batch/journal.hpp"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/stat.h>

#include "app/session/batch/item.hpp"
#include "app/session/inputs.hpp"
#include "app/session/source_options.hpp"
#include "compute/core/error.hpp"
#include "compute/core/posix.hpp"

namespace warplight::session {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

FileStamp stamp_in(const struct stat& status) {
  return {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

std::string key_of(const Source& source) {
  return fs::absolute(source.path).lexically_normal().string() + '\0' +
         (source.pages ? to_text(*source.pages) : "");
}

/// Everything that decides what a batch writes, but for its inputs.
std::size_t hash_of(const BatchRequest& request) {
  Json all = {request.out_dir.empty() ? "" : identity_of(request.out_dir).string(),
              request.table.empty() ? "" : identity_of(request.table).string(),
              request.shard.index,
              request.shard.count,
              request.format,
              request.writing.quality.value_or(0),
              request.writing.metadata};
  for (const SourceOption& option : source_options()) all.push_back(option.get(request.reading));
  for (const Step& step : request.steps)
    all.push_back({step.operation, step.settings, step.sources, step.variant, step.name, step.take,
                   step.enabled});
  for (const fs::path& file : files_read_by({.steps = request.steps}))
    all.push_back(stamp_of(file));
  return std::hash<std::string>()(packed(all));
}

fs::path folder_of_journals() {
  const char* state = std::getenv("XDG_STATE_HOME");
  const char* home = std::getenv("HOME");
  return (state != nullptr && *state == '/'
              ? fs::path(state)
              : fs::path(home != nullptr ? home : "/") / ".local/state") /
         "warplight/batches";
}

void remove_old_journals(const fs::path& folder) {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::days(60);
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.last_write_time(ignored) < long_ago) fs::remove(entry, ignored);
  }
}

}  // namespace

FileStamp stamp_of(const fs::path& file) {
  struct stat status {};
  return stat(file.c_str(), &status) == 0 ? stamp_in(status) : FileStamp{};
}

FileStamp stamp_of(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 ? stamp_in(status) : FileStamp{};
}

Journal::Journal(const BatchPlan& plan) : is_vital_(plan.request().overwrites) {
  const BatchRequest& request = plan.request();
  const fs::path folder = folder_of_journals();
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  remove_old_journals(folder);
  const fs::path path = folder / fmt::format("{:016x}", hash_of(request));
  // A batch runs without a journal, as in a home that is read-only. It then cannot be resumed.
  const int how = !request.resumes ? O_CREAT | O_TRUNC : is_vital_ ? 0 : O_CREAT;
  file_ = Descriptor(open(path.c_str(), O_RDWR | O_APPEND | O_CLOEXEC | how, 0600));
  if (request.resumes && is_vital_ && !file_) {
    throw Error(
        "there is no record of a batch with these steps and options, so results cannot be told "
        "from "
        "inputs; leave out --resume if none has run");
  }
  if (!request.resumes || !file_) return;

  const std::string all = contents_of(file_);
  std::size_t whole = 0;
  for (std::uint64_t size = 0; all.size() - whole >= sizeof size; whole += sizeof size + size) {
    std::memcpy(&size, all.data() + whole, sizeof size);
    if (size > all.size() - whole - sizeof size) break;
    std::string record = all.substr(whole + sizeof size, size);
    const Json json = Json::from_cbor(record, true, false);
    if (!json.contains("item")) break;
    records_[json["item"]] = std::move(record);
  }
  // An interruption may have cut the last record.
  if (ftruncate(file_.get(), static_cast<off_t>(whole)) != 0) file_ = Descriptor();
}

std::optional<BatchResult> Journal::finished(const BatchItem& item) const {
  const auto found = records_.find(key_of(item.source));
  if (found == records_.end()) return std::nullopt;
  const Json record = Json::from_cbor(found->second);
  BatchResult result{.source = item.source, .was_finished = true};
  if (!item.output_stem.empty()) {
    const std::string name = record.at("name");
    if (!name.starts_with(item.output_stem.filename().string() + '.')) return std::nullopt;
    result.output = item.output_stem.parent_path() / name;
    if (record.at("output") != stamp_of(result.output)) return std::nullopt;
  }
  const bool is_replaced =
      !result.output.empty() && identity_of(result.output) == identity_of(item.source.path);
  if (!is_replaced && record.at("input") != stamp_of(item.source.path)) return std::nullopt;
  if (record.contains("table")) result.table = table_from(record["table"]);
  return result;
}

void Journal::record(const BatchResult& result, const FileStamp& input, const FileStamp& output) {
  Json json = {{"item", key_of(result.source)},
               {"name", result.output.filename().string()},
               {"input", input},
               {"output", output}};
  if (result.table) json["table"] = table_json(result.table);
  std::string record = packed(json);
  const std::uint64_t size = record.size();
  record.insert(0, reinterpret_cast<const char*>(&size), sizeof size);
  const std::scoped_lock lock(mutex_);
  if (!file_) return;
  const bool is_written = write(file_.get(), record.data(), record.size()) == std::ssize(record) &&
                          (!is_vital_ || fdatasync(file_.get()) == 0);
  if (!is_written && is_vital_)
    throw Error("its progress cannot be recorded in {}, so the input stays as it was",
                folder_of_journals().string());
}

}  // namespace warplight::session
