#pragma once

#include <set>

#include "app/session/document.hpp"
#include "app/session/flag_values.hpp"

namespace warplight::session {

struct BatchRequest {
  std::vector<std::filesystem::path> inputs;  ///< Files, and folders to take the files of.
  Pipeline steps;
  Source reading;                 ///< What to read from each file. Its path is not used.
  std::filesystem::path out_dir;  ///< Empty to write no file for each input.
  std::string format;             ///< An extension; empty to choose one for each result.
  std::filesystem::path table;    ///< Empty for no sheet.
  Shard shard;
};

/// One page of one file.
struct BatchItem {
  Source source;
  /// The output without its extension. No two items have the same, even ignoring case, and it does
  /// not depend on the shard. Empty if nothing is to be written.
  std::filesystem::path output_stem;
};

/// The work of one shard, checked before any of it starts.
class BatchPlan {
 public:
  /// Throws UsageError if the request is wrong or would overwrite an input.
  explicit BatchPlan(BatchRequest request);

  const BatchRequest& request() const { return request_; }
  const std::vector<BatchItem>& items() const { return items_; }

  /// Where an item's result goes. Throws UsageError rather than name an input or the sheet.
  std::filesystem::path output_for(const BatchItem& item, const Shape& result) const;

 private:
  void require_not_an_input(const std::filesystem::path& output) const;

  BatchRequest request_;
  std::vector<BatchItem> items_;
  std::set<std::filesystem::path> protected_;
};

}  // namespace warplight::session
