#include "app/session/file_cache.hpp"

#include <algorithm>

#include "app/session/streams.hpp"
#include "compute/core/error.hpp"
#include "compute/core/memory/host_memory.hpp"

namespace warplight::session {

io::Loaded FileCache::read(const Source& source, const Monitor& monitor) {
  if (is_live(source.path)) return read_source(source);
  std::error_code ignored;
  const Stamp stamp = is_no_file(source.path)
                          ? Stamp{}
                          : Stamp{std::filesystem::last_write_time(source.path, ignored),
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
    io::Loaded loaded = read_source(source, {.stop = monitor.stop, .progress = monitor.progress});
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

void FileCache::evict_unused(const Document& document, Location gpu, const Source* compared) {
  std::vector<Source> used;
  if (compared != nullptr) used.push_back(*compared);
  if (const Source* current = document.current_source()) used.push_back(*current);
  for (const Step& step : document.steps) {
    for (const auto& [port, input] : step.sources) {
      if (step.enabled && names_a_file(input))
        used.push_back(source_beside(document.current_source(), input));
    }
    for (const Mark& mark : marks_of(step)) {
      const Source drawn_on =
          source_beside(document.current_source(), sibling_source(mark.ground.file));
      if (step.enabled && std::ranges::count(used, drawn_on) == 0) used.push_back(drawn_on);
    }
  }
  const std::scoped_lock lock(mutex_);
  for (const Entry& entry : entries_) {
    if (std::ranges::count(used, entry.source) == 0) entry.loaded.value.evict(gpu);
  }
}

void FileCache::keep(Entry entry) {
  // Two always stay, however large, since a step may need both its inputs at every edit.
  const double most_bytes = std::min(1e9, static_cast<double>(host_memory_limit()) / 4);
  constexpr std::size_t kMostFiles = 32;
  const std::scoped_lock lock(mutex_);
  entries_.remove_if([&](const Entry& old) { return old.source == entry.source; });
  entries_.push_front(std::move(entry));
  const auto held_bytes = [](const Value& value) {
    return value.source() ? 0 : value.shape().bytes();
  };
  // A clip holds its decoders, with their processes and their memory on the GPU.
  int clips = 0;
  entries_.remove_if(
      [&](const Entry& kept) { return kept.loaded.value.facts().clip && ++clips > 2; });
  double bytes = 0;
  for (const Entry& kept : entries_) bytes += held_bytes(kept.loaded.value);
  while (entries_.size() > 2 && (bytes > most_bytes || entries_.size() > kMostFiles)) {
    bytes -= held_bytes(entries_.back().loaded.value);
    entries_.pop_back();
  }
}

}  // namespace warplight::session
