#pragma once

#include <mutex>

#include "app/session/batch/batch.hpp"
#include "compute/core/handles.hpp"

namespace warplight::session {

/// Enough of a file to tell that it is still the same one. It survives a change of name.
using FileStamp = std::array<std::int64_t, 3>;

/// All zeros if there is no such file.
FileStamp stamp_of(const std::filesystem::path& file);
FileStamp stamp_of(int descriptor);

/// What a batch has finished, so that the same batch can go on after an interruption. It lies in
/// the user's state folder, under a name made from the steps, the options and the destination. Any
/// thread may use it.
class Journal {
 public:
  /// Starts afresh unless the request resumes. Throws Error if that could run the steps on their
  /// own results.
  explicit Journal(const BatchPlan& plan);

  /// Nothing unless its input and its output are both as they were when it was finished.
  std::optional<BatchResult> finished(const BatchItem& item) const;

  /// `input` is from before it was read. Call it before the output takes its name: a result that
  /// replaces its input must never be there without its record.
  void record(const BatchResult& result, const FileStamp& input, const FileStamp& output);

 private:
  bool is_vital_;
  Descriptor file_;
  std::mutex mutex_;
  std::map<std::string, std::string> records_;  // By item.
};

}  // namespace warplight::session
