#pragma once

#include <list>

#include "app/session/document.hpp"
#include "compute/core/operation/call.hpp"

namespace warplight::session {

/// The files read lately, so that an edit does not read them again. Any thread may use it.
class FileCache {
 public:
  /// Reads the file unless it is here and unchanged on disk. If it has changed and can no longer
  /// be read, as when it is half written or gone, the last good content comes with a note.
  io::Loaded read(const Source& source, const Monitor& monitor = {});

  /// Drops what a GPU holds of the files that `document` does not read now, but for one that it is
  /// compared with.
  void evict_unused(const Document& document, Location gpu, const Source* compared = nullptr);

 private:
  struct Stamp {
    std::filesystem::file_time_type modified;
    std::uintmax_t size = 0;

    bool operator==(const Stamp&) const = default;
  };

  struct Entry {
    Source source;
    Stamp stamp;
    io::Loaded loaded;
  };

  void keep(Entry entry);

  std::mutex mutex_;
  std::list<Entry> entries_;  // The most recently used first.
};

}  // namespace warplight::session
