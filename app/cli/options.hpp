#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <vector>

namespace warplight::cli {

enum class Command : std::uint8_t {
  desktop,
  present,
  run,
  batch,
  bench,
  watch,
  compare,
  check,
  info,
  ops,
  devices
};

/// The command line, split up but not yet interpreted.
struct Options {
  Command command = Command::desktop;
  std::vector<std::string> operands;  ///< Files, operations, or a program and its arguments.
  std::vector<std::string> specs;
  std::string device = "auto";
  bool json = false;
  bool trust = false;

  std::map<std::string, std::string> reading;  ///< By the name of each session::SourceOption.
  int quality = 0;                             // run, batch: 0 if not given
  std::string metadata = "keep";               // run, batch
  bool plan = false;                           // run
  bool overwrite = false;                      // run, batch

  std::string output;                 // run
  std::string session;                // batch
  std::string out_dir;                // batch
  std::string format;                 // run, batch
  std::string scheduler;              // batch
  std::string table;                  // batch
  std::string shard;                  // batch
  bool resume = false;                // batch
  std::string suite;                  // bench
  std::string sweep;                  // bench
  std::vector<std::string> only;      // bench
  bool no_window = false;             // watch
  std::string trace;                  // watch
  std::string report;                 // watch
  std::optional<double> fail_above;   // compare
  bool small = false;                 // check
  bool markdown = false;              // ops
  std::string search;                 // ops
  bool live = false;                  // desktop
  std::string screenshot;             // desktop, present, watch
  int frames = 0;                     // desktop, present
  std::string size;                   // desktop, present, watch
  std::vector<std::string> captions;  // present: one for each operand
  int monitor = 0;                    // present
  bool list = false;                  // present
  bool rehearse = false;              // present
  bool light = false;                 // present
  std::vector<std::string> inputs;    // present
  std::string saved_talk;             // present
  std::optional<int> notes_monitor;   // present
  std::string handout;                // present
};

/// `arguments` are without the program's name. Returns nothing once help or the version has been
/// written to `out`. Throws UsageError.
std::optional<Options> parse_options(std::span<const std::string> arguments, std::ostream& out);

}  // namespace warplight::cli
