#include "app/presenter/scenes/scenes.hpp"
#include "app/session/code.hpp"
#include "app/session/file_cache.hpp"
#include "app/session/folder.hpp"
#include "app/session/session_file.hpp"
#include "app/session/streams.hpp"
#include "compute/core/error.hpp"
#include "compute/core/facts/clip.hpp"
#include "compute/core/operation/slider.hpp"
#include "compute/engine/execute/aligner.hpp"
#include "compute/ops/operations.hpp"
#include "render/data/look_settings.hpp"

namespace warplight::presenter {
namespace {

/// A control, and the parameter that it moves.
struct Link {
  Parameter control;
  std::size_t step;
  std::string key;
};

/// A step's first number that has an effect, and every slider that its code declares.
std::vector<Link> links_of(const Pipeline& steps) {
  constexpr std::size_t kMost = 4;
  std::vector<Link> links;
  for (std::size_t position = 0; position < steps.size(); ++position) {
    const Step& step = steps[position];
    const Operation& operation = *ops::catalog().find(step.operation);
    std::vector<Parameter> offered = operation.declared_parameters
                                         ? operation.declared_parameters(step.settings)
                                         : operation.parameters;
    std::erase_if(offered, [&](const Parameter& parameter) {
      return !step.enabled || !parameter.is_number() ||
             !session::idleness_in(step, parameter.name).empty();
    });
    if (!operation.declared_parameters && !offered.empty()) offered.resize(1);
    for (const Parameter& parameter : offered) {
      Link link{parameter, position, parameter.name};
      if (step.settings.contains(link.key)) link.control.default_text = step.settings.at(link.key);
      if (std::ranges::count(links, link.key, &Link::key) > 0)
        link.control.name += fmt::format(" {}", position + 1);
      if (links.size() < kMost) links.push_back(link);
    }
  }
  return links;
}

struct Player {
  explicit Player(Device* gpu) : executor(ops::catalog(), gpu, {}) {}

  session::FileCache files;
  engine::Executor executor;
  std::optional<int> frame;
  engine::Aligner aligner{ops::catalog()};
};

Still still_of(SlideContext& context, const engine::Outcome& outcome, int frame,
               const render::DisplaySettings& look) {
  Value shown;
  for (const auto& [passed, step] :
       outcome.lineage(outcome.steps.empty() ? nullptr : &outcome.steps.back())) {
    // Measurements of an image leave that image on show.
    const bool follows_picture = shown && shown.shape().kind != Kind::table;
    if (passed &&
        (passed.shape().kind != Kind::table || passed.facts().plot_hint || !follows_picture))
      shown = passed;
  }
  if (!shown || shown.shape().rows == 0)
    throw Error("this session's table has no rows, and so no picture");
  shown = context.state<Player>(context.gpu()).executor.frame_of(shown, frame, context.monitor());
  Still still = context.still(shown, look);
  still.is_annotated = true;
  engine::Aligner& aligner = context.state<Player>(context.gpu()).aligner;
  const auto moves = shown.facts().is_labels() && outcome.input
                         ? engine::moves_under(engine::description_of(outcome.input),
                                               engine::description_of(shown))
                         : std::nullopt;
  if (moves && !outcome.input.facts().is_labels()) {
    const Value under = aligner.moved(outcome.input, *moves, context.gpu(), context.monitor());
    still.subject.underlay = context.still(under).subject.picture;
  }
  aligner.end_round();
  return still;
}

bool session_round(SlideContext& context, const session::Session& saved,
                   const std::vector<Link>& links) {
  auto& player = context.state<Player>(context.gpu());
  const auto read = [&](const session::Source& source) {
    return player.files.read(source, context.monitor()).value;
  };
  const session::Source* source = saved.document.current_source();
  engine::Job job{context.input()     ? context.input()
                  : source != nullptr ? read(*source)
                                      : Value(),
                  saved.document.steps, [&](const std::string& path) {
                    return read(session::source_beside(source, path));
                  }};
  for (const Link& link : links)
    assign(job.steps[link.step], link.key,
           fmt::format("{}", number_in(context.controls(), link.control)));
  const std::shared_ptr<const Clip> clip = job.input ? job.input.facts().clip : nullptr;
  if (clip) job.frame = context.frame_due(*clip);
  const bool is_new = context.round() == 0 || std::exchange(player.frame, job.frame) != job.frame;
  if (!is_new && clip && context.is_steady()) return true;
  const engine::Outcome outcome = player.executor.run(job, context.monitor());
  outcome.require_success();

  render::BarChart chart;
  double total_ms = 0;
  std::vector<StepReport> reports;
  if (!is_new) reports = player.executor.time_again(outcome.steps, context.monitor());
  for (const StepReport& report : reports.empty() ? outcome.report.steps : reports) {
    if (report.fused_into != 0) continue;
    const engine::Node& node = *outcome.find(report.step_id)->node;
    const int position = saved.document.position_of(report.step_id);
    const std::string label =
        node.fused.empty()
            ? fmt::format("{}. {}", position + 1, node.binding.operation->title)
            : fmt::format("{}–{}. Fused", saved.document.position_of(node.fused[0].step_id) + 1,
                          position + 1);
    const Run run = context.note(label, job.steps[position], *node.binding.operation, {{}, report});
    chart.bars.push_back({label, {run.role()}, run.ms, duration_text(run.ms)});
    total_ms += run.ms;
  }
  if (is_new)
    context.show(0,
                 {still_of(context, outcome, job.frame.value_or(0), render::look_from(saved.view)),
                  describe(outcome.result.shape(), outcome.result.facts()), &Palette::quiet});
  context.show(1, chart.bars.empty() ? PaneContent{.remark = "It has no steps."}
                                     : PaneContent{chart, duration_text(total_ms)});
  return context.is_steady() || total_ms > 500;
}

}  // namespace

Slide session_slide(const std::string& path) {
  session::Session saved = session::load_session(path);
  Pipeline& steps = saved.document.steps;
  Slide slide{.name = std::filesystem::path(path).filename(),
              .title = std::filesystem::path(path).stem(),
              .panes = split_at(0.68, "Result", "Time")};
  std::vector<std::string> titles;
  for (Step& step : steps) {
    if (step.enabled && !step.is_trusted) slide.untrusted_code += session::code_of(step) + "\n\n";
    step.is_trusted = true;  // The slide as a whole waits for the speaker instead.
  }
  try {
    ops::catalog().validate(steps);
  } catch (const UsageError& error) {
    throw Error("{}: {}", path, error.what());
  }
  for (Step& step : steps) {
    // A step that is off stays only to pass its name on, and need not be a known one.
    if (!step.enabled)
      step = {.id = step.id, .operation = "invert", .name = step.name, .enabled = false};
    if (step.enabled) titles.push_back(ops::catalog().find(step.operation)->title);
  }
  const std::vector<Link> links = links_of(steps);
  for (const Link& link : links) slide.controls.push_back(link.control);
  slide.notice = saved.notes.empty() ? list_text(titles, "and") : saved.notes.front();
  const session::Source* source = saved.document.current_source();
  const bool moves = source != nullptr &&
                     (session::is_camera(source->path) || session::names_a_video(source->path) ||
                      source->path == "sample:orbits");
  slide.tasks = {
      {.round = [=](SlideContext& context) { return session_round(context, saved, links); },
       .rest_ms = moves ? 2.0 : 250}};
  return slide;
}

}  // namespace warplight::presenter
