#include "app/session/batch/batch.hpp"

#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "app/cli/setup.hpp"
#include "app/session/session_file.hpp"
#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::cli {
namespace {

session::BatchRequest request_of(const Options& options, const Streams& streams) {
  if (options.specs.empty() && options.session.empty())
    throw UsageError("batch needs --op SPEC or --session FILE");
  session::Document document;
  if (!options.session.empty()) {
    const session::Session saved = session::load_session(options.session);
    print_notes(streams, saved.notes);
    document = saved.document;
  }
  add_steps(options, document);

  // A session's projection and variable are part of its recipe, but the page on show is not.
  session::Source recipe;
  if (const session::Source* source = document.current_source()) recipe = *source;
  if (recipe.projection == session::Projection::none) recipe.pages.reset();
  session::BatchRequest request{.inputs = {options.operands.begin(), options.operands.end()},
                                .steps = document.steps,
                                .reading = with_reading_options(options, recipe),
                                .out_dir = options.out_dir,
                                .format = options.format,
                                .table = options.table,
                                .writing = write_options_of(options),
                                .overwrites = options.overwrite,
                                .resumes = options.resume,
                                .scheduler = options.scheduler,
                                .device_of_workers = options.device};
  if (!options.shard.empty()) request.shard = session::parse_shard(options.shard);
  return request;
}

Json result_json(const session::BatchResult& result) {
  Json json = {{"file", result.source.path}, {"page", result.page()}, {"ok", result.error.empty()}};
  if (!result.output.empty()) json["output"] = result.output.string();
  if (result.was_finished) json["skipped"] = true;
  if (result.gpu) json["gpu"] = *result.gpu;
  if (!result.worker.empty()) json["worker"] = result.worker;
  if (!result.error.empty()) json["error"] = result.error;
  if (!result.notes.empty()) json["notes"] = result.notes;
  return json;
}

}  // namespace

int batch(const Options& options, const Streams& streams) {
  const session::BatchPlan plan(request_of(options, streams));
  const bool is_local = options.scheduler.empty();
  const session::OpenDevice device = is_local ? device_of(options, streams) : session::OpenDevice{};
  for (const session::PassedOver& file : plan.passed_over())
    streams.messages << printable(session::outcome_text(file)) << '\n';
  const Stopwatch watch;
  const std::vector<session::BatchResult> results =
      session::run_batch(plan, device, {}, [&](const session::BatchResult& result, int finished) {
        streams.messages << fmt::format("[{}/{}] {}\n", finished, plan.items().size(),
                                        printable(session::outcome_text(result)));
        print_notes(streams, result.notes);
      });

  const auto failed =
      std::ranges::count_if(results, [](const auto& result) { return !result.error.empty(); });
  const auto count_of = [&](bool session::BatchResult::*fact) {
    return std::ranges::count(results, true, fact);
  };
  if (options.json) {
    Json json = {{"device", is_local ? device.id() : "cluster"},
                 {"done", std::ssize(results) - failed},
                 {"failed", failed},
                 {"ms", watch.elapsed_ms()},
                 {"skipped", count_of(&session::BatchResult::was_finished)},
                 {"gpu_decoded", count_of(&session::BatchResult::gpu_decoded)},
                 {"gpu_encoded", count_of(&session::BatchResult::gpu_encoded)},
                 {"files", Json::array()},
                 {"passed_over", Json::array()}};
    for (std::size_t i = 0; const double ms : session::mean_times(results).ms)
      json["stage_ms"][session::StageTimes::kNames.at(i++)] = ms;
    for (const auto& [path, reason] : plan.passed_over())
      json["passed_over"].push_back({{"file", path.string()}, {"reason", reason}});
    for (const session::BatchResult& result : results) json["files"].push_back(result_json(result));
    print_json(streams, json);
  } else {
    if (const std::string stages = session::stages_text(results); !stages.empty())
      streams.messages << stages << '\n';
    streams.out << session::summary_text(plan, results, watch.elapsed_ms()) << '\n';
  }
  return failed > 0 ? 1 : 0;
}

}  // namespace warplight::cli
