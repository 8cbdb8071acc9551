#pragma once

// The fixed sets of work behind `bench --suite`.

#include "app/cli/output.hpp"
#include "app/cli/setup.hpp"

namespace warplight::cli {

/// What a suite measures with, and where its figures go.
class SuiteRun {
 public:
  SuiteRun(const Options& options, const Streams& streams);

  const session::OpenDevice& device() const { return device_; }
  bool wants(const std::string& name) const;

  /// Keeps a row of times under its name, and prints it at once.
  void add(const std::string& name, const Json& times);
  /// The same for a sentence about them.
  void remark(const std::string& sentence);

  /// Throws UsageError if there is no row.
  Json json() const;

 private:
  std::vector<std::string> prefixes_;
  session::OpenDevice device_;
  std::ostream& log_;
  Json times_ = Json::object();
  std::vector<std::string> remarks_;
};

/// Every variant on each operation's own workloads.
void time_peer_workloads(SuiteRun& run);
/// Whole jobs on data with structure, as `auto` runs them.
void time_jobs(SuiteRun& run);
/// Each image operation over its radii, sizes, channels and types, with a remark for each step in
/// its time that the work does not explain.
void find_cliffs(SuiteRun& run);

int bench_suite(const Options& options, const Streams& streams);

}  // namespace warplight::cli
