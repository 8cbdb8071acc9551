#pragma once

#include <set>

#include "app/session/document.hpp"
#include "app/session/flag_values.hpp"
#include "app/session/folder.hpp"

namespace warplight::session {

struct BatchRequest {
  std::vector<std::filesystem::path> inputs;  ///< Files, and folders to take the files of.
  Pipeline steps;
  Source reading;                 ///< What to read from each file. Its path is not used.
  std::filesystem::path out_dir;  ///< Empty to write no file for each input.
  std::string format;             ///< An extension; empty to choose one for each result.
  std::filesystem::path table;    ///< Empty for no sheet.
  Shard shard;
  io::WriteOptions writing;
  bool overwrites = false;  ///< A result may replace the file that it was made from.
  bool resumes = false;     ///< Skips what an earlier run of the same request has finished.
  std::string scheduler;    ///< Of a Dask cluster, or empty to do the work here.
  std::string device_of_workers = "auto";
};

/// One page of one file.
struct BatchItem {
  Source source;
  /// The output without its extension. No two items have the same, even ignoring case, and it does
  /// not depend on the shard. Empty if nothing is to be written.
  std::filesystem::path output_stem;
};

/// The `format` of a request, or else the input's own where that holds the result.
std::string extension_for(const std::string& format, const std::filesystem::path& input,
                          const Value& read, const Value& made);

/// The work of one shard, checked before any of it starts.
class BatchPlan {
 public:
  /// Throws UsageError if the request is wrong or would overwrite an input.
  explicit BatchPlan(BatchRequest request);

  const BatchRequest& request() const { return request_; }
  const std::vector<BatchItem>& items() const { return items_; }
  /// What the folders hold besides the inputs.
  const std::vector<PassedOver>& passed_over() const { return passed_over_; }

  /// Where an item's result goes. Throws UsageError rather than name an input or the sheet.
  std::filesystem::path output_for(const BatchItem& item, const std::string& extension) const;

 private:
  std::vector<std::filesystem::path> gather_files();
  void require_writable(const BatchItem& item, const std::filesystem::path& output) const;

  BatchRequest request_;
  std::vector<BatchItem> items_;
  std::vector<PassedOver> passed_over_;
  std::set<std::filesystem::path> inputs_;
  std::set<std::filesystem::path> shared_inputs_;  // Those that steps name, which every item reads.
  std::set<std::filesystem::path>
      spared_;  // Text that is passed over, and which no result may replace.
};

}  // namespace warplight::session
