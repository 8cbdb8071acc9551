#include "app/session/file_cache.hpp"

#include <algorithm>

#include "compute/core/error.hpp"

namespace warplight::session {

io::Loaded FileCache::read(const Source& source, const Monitor& monitor) {
  std::error_code ignored;
  const Stamp stamp{std::filesystem::last_write_time(source.path, ignored),
                    std::filesystem::file_size(source.path, ignored)};
  std::optional<io::Loaded> earlier;
  {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, source, &Entry::source);
    if (found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
      if (found->stamp == stamp) return found->loaded;
      earlier = found->loaded;
    }
  }
  try {
    io::Loaded loaded = read_source(source, monitor.stop, monitor.progress);
    keep({source, stamp, loaded});
    return loaded;
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    if (!earlier) throw;
    earlier->notes = {fmt::format("{}. Its earlier content is still shown.", error.what())};
    keep({source, stamp, *earlier});
    return *earlier;
  }
}

void FileCache::evict_unused(const Document& document, Location gpu) {
  std::vector<Source> used;
  if (const Source* current = document.current_source()) used.push_back(*current);
  for (const Step& step : document.steps) {
    for (const auto& [port, input] : step.sources) {
      if (step.enabled && names_a_file(input))
        used.push_back(source_beside(document.current_source(), input));
    }
  }
  const std::scoped_lock lock(mutex_);
  for (const Entry& entry : entries_) {
    if (std::ranges::count(used, entry.source) == 0) entry.loaded.value.evict(gpu);
  }
}

void FileCache::keep(Entry entry) {
  // Two always stay, however large, since a step may need both its inputs at every edit.
  constexpr double kMostBytes = 1e9;
  constexpr std::size_t kMostFiles = 32;
  const std::scoped_lock lock(mutex_);
  entries_.remove_if([&](const Entry& old) { return old.source == entry.source; });
  entries_.push_front(std::move(entry));
  double bytes = 0;
  for (const Entry& kept : entries_) bytes += kept.loaded.value.shape().bytes();
  while (entries_.size() > 2 && (bytes > kMostBytes || entries_.size() > kMostFiles)) {
    bytes -= entries_.back().loaded.value.shape().bytes();
    entries_.pop_back();
  }
}

}  // namespace warplight::session
