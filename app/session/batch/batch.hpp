#pragma once

#include "app/session/batch/plan.hpp"
#include "app/session/device_choice.hpp"

namespace warplight::session {

/// Where an item's time goes, by the clock of the thread that has it.
struct StageTimes {
  static constexpr std::array kNames = {"read", "decode", "wait", "kernels", "encode", "write"};
  enum Stage : std::uint8_t { read, decode, wait, kernels, encode, write };

  std::array<double, kNames.size()> ms{};
};

/// What became of one item.
struct BatchResult {
  Source source;
  std::filesystem::path output;  ///< Empty if none was written.
  Value table;                   ///< Kept for the sheet.
  std::string error;
  std::vector<std::string> notes;
  std::optional<int> gpu;     ///< Which of the chosen GPUs it ran on, from 0.
  std::string worker;         ///< Of a cluster: its machine, its process and its device.
  bool was_finished = false;  ///< By an earlier run, which this one resumes.
  bool gpu_decoded = false;
  bool gpu_encoded = false;
  StageTimes times;

  int page() const { return source.pages ? source.pages->first : 1; }
};

/// One line: the file, and where its result went or why there is none.
std::string outcome_text(const BatchResult& result);
std::string outcome_text(const PassedOver& file);

/// One line that accounts for every file.
std::string summary_text(const BatchPlan& plan, std::span<const BatchResult> results,
                         double elapsed_ms);

/// The mean over the items that were worked on here.
StageTimes mean_times(std::span<const BatchResult> results);
/// One line with those, and how many files the GPU decoded and encoded. Empty if there are none.
std::string stages_text(std::span<const BatchResult> results);

/// Told of each item as it ends, with how many have. Calls come from several threads, one at a
/// time.
using BatchObserver = std::function<void(const BatchResult&, int finished)>;

/// Runs a plan, and writes its sheet. Files are decoded and encoded by many threads, JPEG through
/// the GPU, and one thread for each GPU runs the steps, unless the job is small. An item that fails
/// is reported and the rest go on. After a stop, the items not done are marked "cancelled". The
/// results are in the plan's order.
std::vector<BatchResult> run_batch(const BatchPlan& plan, const OpenDevice& device,
                                   const std::stop_token& stop, const BatchObserver& observer);

/// One CSV of every table: `file`, `page`, each column that any of them has, and `error`. A result
/// with no rows or with an error still gets one row.
std::string sheet_of(std::span<const BatchResult> results);

}  // namespace warplight::session
