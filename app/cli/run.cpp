#include "compute/user/run.hpp"

#include <iostream>

#include <unistd.h>

#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "app/cli/progress.hpp"
#include "app/cli/setup.hpp"
#include "app/session/folder.hpp"
#include "app/session/inputs.hpp"
#include "app/session/streams.hpp"
#include "compute/core/error.hpp"
#include "compute/core/facts/clip.hpp"
#include "compute/core/text/text.hpp"
#include "compute/engine/measure/statistics.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::cli {
namespace {

void print_report(std::ostream& out, const Report& report) {
  if (report.steps.empty()) return;
  TextTable table("<>>>");
  table.add({"", "time", "GB/s", "GFLOP/s"});
  const auto add = [&](std::string name, const Timing& timing) {
    table.add({std::move(name), duration_text(timing.ms), rate_text(timing.gigabytes_per_second()),
               rate_text(timing.gigaflops())});
  };
  std::string fused;
  for (const StepReport& step : report.steps) {
    fused += step.operation + (step.fused_into != 0 ? " + " : "");
    if (step.fused_into != 0) continue;
    add(fmt::format("{} ({})", std::exchange(fused, ""), step.variant),
        {.ms = step.ms(), .cost = step.cost});
    if (step.kernels.size() < 2) continue;
    for (const Timing& kernel : step.kernels) add("  " + kernel.name, kernel);
  }
  for (const Timing& transfer : report.transfers) add(transfer.name, transfer);
  table.print(out);
  for (const StepReport& step : report.steps) {
    for (const Figure& figure : step.findings.figures) {
      out << fmt::format("{}: {} = {:.6g}\n", step.operation, figure.name, figure.value);
    }
  }
}

/// How a clip went through the steps, from its first frame to the end of the output.
Json streaming_json(const Clip& input, const engine::Outcome& outcome, double elapsed_ms) {
  int frames = input.frames;
  for (const engine::StepOutcome& step : outcome.steps) {
    const std::vector<Layout>& results = step.node->results;
    if (!results.empty() && results[0].facts.clip) frames = results[0].facts.clip->frames;
  }
  Json json = {
      {"frames", frames}, {"ms", elapsed_ms}, {"frames_per_second", 1000 * frames / elapsed_ms}};
  if (input.file) json["decoder"] = input.counts->by_gpu > 0 ? "NVDEC" : "ffmpeg";
  if (input.is_endless) json["dropped"] = input.counts->dropped.load();
  return json;
}

/// What stands for the name of the standard output. An array stays one, and any other value takes a
/// format that holds it whole.
std::string name_for_pipe(const Options& options, const session::Source* input,
                          const Shape& result) {
  const std::string name = "output";
  if (!options.format.empty())
    return name + (options.format.starts_with('.') ? "" : ".") + options.format;
  constexpr std::string_view kNumPy = "\x93NUMPY";
  const auto start = input != nullptr && input->path == session::kPipe
                         ? session::piped_bytes()
                         : std::span<const std::byte>();
  const bool is_array = std::string_view(reinterpret_cast<const char*>(start.data()), start.size())
                            .starts_with(kNumPy) ||
                        (input != nullptr && lower_case(input->path).ends_with(".npy"));
  return name +
         (is_array && result.kind == Kind::image ? ".npy" : session::lossless_extension(result));
}

void check_output(const Options& options, const Streams& streams) {
  if (options.output != session::kPipe) {
    if (!options.format.empty())
      throw UsageError("--format is for -o -; a file's extension names its format");
    if (!options.output.empty()) io::require_writable_format(options.output);
    return;
  }
  if (&streams.out == &std::cout && isatty(STDOUT_FILENO) != 0)
    throw UsageError("-o - writes to a pipe, but the standard output is a terminal");
  if (!options.format.empty()) io::require_writable_format(name_for_pipe(options, nullptr, {}));
}

}  // namespace

int run(const Options& options, const Streams& streams) {
  const bool is_piped = options.output == session::kPipe;
  const Streams reports{is_piped && !options.plan ? streams.messages : streams.out,
                        streams.messages};
  const session::Document document = document_of(options, reports);
  io::WriteOptions writing = write_options_of(options);
  check_output(options, streams);
  if (!options.output.empty() && !is_piped && !options.overwrite) {
    session::require_not_among(session::files_read_by(document), options.output,
                               "choose another name, or give --overwrite");
  }
  const session::OpenDevice device = device_of(options, reports);

  engine::Executor executor(ops::catalog(), device.gpu.get(),
                            {.fall_back_to_cpu = !device.insists_on_gpu, .keep_steps = false});
  const engine::Job job = job_of(document, reports);
  if (options.plan)
    return print_plan(*executor.plan(job), job.steps, device, options.json, reports);
  ProgressLine progress(reports);
  const Stopwatch watch;
  engine::Outcome outcome = executor.run(job, progress.monitor("running"));
  outcome.require_success();
  executor.download(outcome.result, outcome.report, progress.monitor("collecting"));
  // A result that is too large to hold is worked out as it is written, and only then.
  std::vector<ChannelStatistics> channels;
  std::vector<std::string> losses;
  if (outcome.result.source())
    writing.observe = [&](const ConstStorage& slab) { include(channels, slab); };
  writing.monitor = progress.monitor("writing");
  if (is_piped) {
    io::Encoded encoded =
        io::write_bytes(name_for_pipe(options, document.current_source(), outcome.result.shape()),
                        outcome.result, writing);
    streams.out.write(reinterpret_cast<const char*>(encoded.bytes.data()),
                      std::ssize(encoded.bytes));
    losses = std::move(encoded.notes);
  } else if (!options.output.empty()) {
    losses = io::write_file(options.output, outcome.result, writing);
  }
  if (channels.empty())
    channels =
        engine::statistics_of(outcome.result, device.gpu.get(), progress.monitor("measuring"));
  progress.clear();
  const std::shared_ptr<const Clip> clip = job.input ? job.input.facts().clip : nullptr;
  const Json streaming = clip ? streaming_json(*clip, outcome, watch.elapsed_ms()) : Json();
  print_notes(reports, notes_on_frames(clip.get()));
  if (clip && clip->counts->dropped > 0)
    losses.push_back(fmt::format("{} of the camera's frames came too soon, and were dropped",
                                 clip->counts->dropped.load()));
  outcome.count_tiles();
  for (const StepReport& step : outcome.report.steps) {
    print_notes(reports, step.findings.notes, step.operation);
    for (const char* name : {user::kWarningsListing, user::kConsoleListing}) {
      const std::string text = step.findings.listing(name);
      if (text.empty()) continue;
      for (const std::string& line : split(trimmed(text, "\n"), '\n'))
        reports.messages << printable(line) << '\n';
    }
  }
  print_notes(reports, losses);

  if (!options.json) {
    reports.out << device.title() << '\n';
    print_report(reports.out, outcome.report);
    if (clip) {
      reports.out << fmt::format(
          "{:.1f} frames a second{}\n", streaming["frames_per_second"].get<double>(),
          clip->file ? ", decoded by " + streaming.value("decoder", "") : "");
    }
    print_value(reports.out, outcome.result, channels);
    return 0;
  }
  Json json = {{"device", device.id()},
               {"device_name", device.title()},
               {"steps", Json::array()},
               {"transfers", Json::array()},
               {"result", to_json(outcome.result, channels)}};
  if (clip) json["video"] = streaming;
  for (const StepReport& step : outcome.report.steps) json["steps"].push_back(to_json(step));
  for (const Timing& transfer : outcome.report.transfers)
    json["transfers"].push_back(to_json(transfer));
  print_json(reports, json);
  return 0;
}

}  // namespace warplight::cli
