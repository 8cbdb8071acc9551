#include "app/presenter/unattended.hpp"

#include <set>

#include <nlohmann/json.hpp>

#include "app/session/json_text.hpp"
#include "compute/core/error.hpp"
#include "compute/core/operation/slider.hpp"
#include "compute/core/text/text.hpp"
#include "compute/engine/check/conformance.hpp"
#include "compute/io/io.hpp"

namespace warplight::presenter {
namespace {

using Json = nlohmann::ordered_json;

std::string text_of(const Json& json) { return session::json_text(json, -1); }

/// The first slider moves again as soon as the screen shows its last move.
instruments::FrameTimes measure_frames(const Theatre& theatre, int frames) {
  const auto& [screen, projector, show] = theatre;
  const std::vector<Parameter>& controls = show.slide().controls;
  const double start = controls.empty() ? 0 : show.place_of(0);
  projector.draw(show, screen.size());
  instruments::FrameTimes times(controls.empty() ? "" : controls.front().name, projector.status(),
                                show.threads().gpu());
  std::optional<Stopwatch> since_move;
  for (int moves = 0; std::ssize(times.intervals) < frames || times.latencies.empty();) {
    const Stopwatch watch;
    for (int tries = 0; !since_move; ++tries) {
      if (controls.empty() || tries == kDragPeriod || show.move(0, place_in_drag(start, ++moves)))
        since_move.emplace();
    }
    screen.wait(0);
    const Board board = projector.draw(show, screen.size());
    screen.swap();
    if (!board.failure.empty()) throw Error("{}: {}", show.slide().name, board.failure);
    if (std::ssize(times.intervals) < frames) times.intervals.push_back(watch.elapsed_ms());
    if (board.settings_shown >= show.settings() || show.slide().tasks.empty())
      times.latencies.push_back(std::exchange(since_move, {})->elapsed_ms());
  }
  times.finish(projector.status());
  return times;
}

/// Throws the first disagreement of an operation that has not been checked yet.
void check_operations(const LiveSlide& live, Device* gpu, std::set<const Operation*>& checked) {
  for (const auto& [label, entry] : live.entries()) {
    if (!checked.insert(entry.operation).second) continue;
    for (const engine::Verdict& verdict : engine::check(*entry.operation, gpu, {.small = true})) {
      if (!verdict.failures.empty())
        throw Error("{}, {}: {}", entry.operation->name, verdict.variant->name,
                    verdict.failures.front());
    }
  }
}

}  // namespace

void Theatre::settle_on(int position, double seconds) const {
  show.go_to(position);
  for (const Stopwatch watch; !show.board().is_whole || watch.elapsed_ms() < 1000 * seconds;) {
    screen.wait(0.01);
    if (screen.is_closing()) throw Error("the window was closed early");
  }
  const std::string failure = projector.draw(show, screen.size()).failure;
  if (!failure.empty()) throw Error("{}: {}", show.slide().name, failure);
}

Value Theatre::capture() const {
  return Screen::capture(screen.size(), [this] { projector.draw(show, screen.size()); });
}

void run_script(const Theatre& theatre, const instruments::Script& script, std::ostream& out) {
  if (!script.screenshot.empty()) {
    theatre.settle_on(0);
    io::write_file(script.screenshot, theatre.capture());
  }
  if (script.frames == 0) {
    if (script.json) out << text_of({{"display", name_of(theatre.projector.status().route)}});
    return;
  }
  std::optional<instruments::FrameTimes> all;
  Json slides = Json::object();
  for (int position = 0; position < std::ssize(theatre.show.talk()); ++position) {
    theatre.settle_on(position);
    const instruments::FrameTimes times = measure_frames(theatre, script.frames);
    const std::string& name = theatre.show.slide().name;
    slides[name] = Json::parse(times.json());
    if (!script.json) out << printable(name) << '\n' << times.text() << '\n';
    if (all) all->include(times);
    if (!all) all = times;
  }
  Json json = Json::parse(all->json());
  json["slides"] = slides;
  if (script.json) out << text_of(json);
}

bool rehearse(const Theatre& theatre, Device* gpu, std::ostream* json, std::ostream& messages) {
  Json slides = Json::array();
  std::set<const Operation*> checked;
  int failed = 0;
  for (int position = 0; position < std::ssize(theatre.show.talk()); ++position) {
    const Slide& slide = theatre.show.talk()[position];
    std::string verdict = "ready";
    const Stopwatch watch;
    if (!slide.untrusted_code.empty()) {
      verdict = "not run: its code waits to be trusted";
    } else {
      try {
        theatre.settle_on(position);
        theatre.screen.swap();
        check_operations(*theatre.show.live(), gpu, checked);
      } catch (const Error& error) {
        if (theatre.screen.is_closing()) throw;
        verdict = fmt::format("failed: {}", error.what());
        ++failed;
      }
    }
    slides.push_back({{"name", slide.name},
                      {"ok", verdict == "ready"},
                      {"verdict", verdict},
                      {"ms", watch.elapsed_ms()}});
    messages << fmt::format("{:<24}{:>9}  {}", printable(slide.name),
                            duration_text(watch.elapsed_ms()), printable(verdict))
             << std::endl;
  }
  if (json != nullptr)
    *json << text_of({{"gpu", gpu != nullptr ? Json(gpu->info().name) : Json()},
                      {"failed", failed},
                      {"slides", slides}});
  return failed == 0;
}

}  // namespace warplight::presenter
