#include "app/presenter/presenter.hpp"

#include <thread>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "app/presenter/unattended.hpp"
#include "app/presenter/view/lectern.hpp"
#include "app/session/source.hpp"
#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"
#include "compute/cuda/machine/devices.hpp"
#include "compute/io/format.hpp"
#include "render/gl/interop.hpp"

namespace warplight::presenter {
namespace {

using Json = nlohmann::ordered_json;

void list_scenes(bool as_json, std::ostream& out) {
  Json scenes = Json::array();
  for (const Slide& slide : all_scenes(nullptr)) {
    const bool is_new = scenes.empty() || scenes.back()["name"] != scene_of(slide);
    if (is_new) scenes.push_back({{"name", scene_of(slide)}, {"slides", Json::array()}});
    std::vector<std::string> controls;
    for (const Parameter& control : slide.controls) controls.push_back(control.name);
    const std::string takes = slide.takes.empty() ? "" : name_of(slide.takes.front());
    scenes.back()["slides"].push_back({{"name", slide.name},
                                       {"title", slide.title},
                                       {"notice", slide.notice},
                                       {"controls", controls},
                                       {"takes", takes}});
    if (as_json) continue;
    if (is_new && slide.name != scene_of(slide)) out << scene_of(slide) << '\n';
    out << fmt::format("{:<24}{} ({}){}\n",
                       (slide.name == scene_of(slide) ? "" : "  ") + slide.name, slide.title,
                       fmt::join(controls, ", "), takes.empty() ? "" : "; takes a " + takes);
  }
  if (as_json) out << scenes.dump(2) << '\n';
}

void give_talk(const Theatre& theatre, std::optional<int> notes_monitor) {
  constexpr double kLookEverySeconds = 0.004;
  // Where nothing waits for the monitor's refresh, drawing faster would only disturb the timings.
  constexpr std::chrono::milliseconds kLeastFrame(6);
  const auto& [screen, projector, show] = theatre;
  std::uint64_t drawn_revision = 0;
  const std::shared_ptr<void> back_to_slides(nullptr,
                                             [&theatre](void*) { theatre.screen.make_current(); });
  std::optional<Lectern> lectern;
  if (notes_monitor) lectern.emplace(*notes_monitor);
  while (!screen.is_closing()) {
    bool has_input = screen.wait(kLookEverySeconds);
    std::vector<Stroke> strokes = screen.take_strokes();
    if (lectern) std::ranges::move(lectern->screen().take_strokes(), std::back_inserter(strokes));
    for (const Stroke& stroke : strokes) {
      has_input = true;
      if (show.type(stroke) || !stroke.key) continue;
      if (stroke.key == Key::quit) return;
      if (stroke.key == Key::full_screen) screen.set_full(!screen.is_full());
      if (stroke.key == Key::notes)
        lectern ? lectern.reset() : static_cast<void>(lectern.emplace(0));
      show.press(*stroke.key);
    }
    if (lectern && lectern->screen().is_closing()) lectern.reset();
    if (lectern) lectern->refresh(show, lectern->screen().wait(0));
    screen.make_current();
    const bool has_news = show.cover == Show::Cover::none && show.live() != nullptr &&
                          show.live()->revision() != drawn_revision;
    if (!has_input && !has_news) continue;
    const auto next = std::chrono::steady_clock::now() + kLeastFrame;
    drawn_revision = projector.draw(show, screen.size(), screen.take_pointer()).revision;
    screen.swap();
    std::this_thread::sleep_until(next);
  }
}

/// With a second monitor, notes go to one that the slides do not fill.
std::optional<int> monitor_for_notes(const Launch& launch, const Talk& talk) {
  const bool has_notes =
      std::ranges::any_of(talk, [](const Slide& slide) { return !slide.notes.empty(); });
  if (launch.notes_monitor || !has_notes || Screen::monitor_count() < 2)
    return launch.notes_monitor;
  return launch.monitor > 1 ? 1 : 2;
}

}  // namespace

int run(const Launch& launch, std::ostream& out, std::ostream& messages) {
  if (launch.lists) {
    list_scenes(launch.script.json, out);
    return 0;
  }
  if (!launch.handout.empty() && !io::extension_of(launch.handout).starts_with(".htm"))
    throw UsageError("--export writes a web page, so its name must end in .html");
  session::TalkFile outline = outline_of(launch.operands, launch.captions);
  if (!launch.saved_talk.empty()) {
    session::save_talk(launch.saved_talk, with_inputs(std::move(outline), launch.inputs));
    return 0;
  }
  if (launch.device.mode != session::DeviceChoice::Mode::cpu)
    render::prefer_nvidia_opengl([] { return Screen({.is_hidden = true}).opengl_vendor(); });
  const session::OpenDevice device = session::open_device(launch.device);
  TaskThreads threads(device);
  Talk talk = talk_of(outline, launch.inputs, threads.gpu());

  // After a rehearsal the talk goes on, while all is warm, if someone is there to give it.
  const bool is_attended =
      !launch.script.is_unattended() && launch.handout.empty() &&
      (!launch.rehearses || (isatty(STDIN_FILENO) != 0 && !launch.script.json));
  const bool has_saved_talk = std::ranges::any_of(
      launch.operands, [](const std::string& operand) { return session::is_talk_file(operand); });
  for (Slide& slide : talk) {
    // A kernel that the speaker names is their own, and one from a talk's file may be anyone's.
    if (slide.shows_code && has_saved_talk) slide.untrusted_code = slide.code;
    if (launch.trusts) slide.untrusted_code.clear();
    if (!slide.untrusted_code.empty() && !is_attended)
      throw Error("{} holds code, which would run with your rights; read it, and then add --trust",
                  printable(slide.name));
  }
  constexpr instruments::WindowSize kFullHd{1920, 1080};
  Screen screen({.size = is_attended ? launch.script.size : launch.script.size.value_or(kFullHd),
                 .monitor = launch.monitor,
                 .is_hidden = !is_attended && launch.script.frames == 0,
                 .waits_for_refresh = is_attended});
  const std::unique_ptr<Device> display =
      threads.gpu() != nullptr ? cuda::open_gpu(threads.gpu()->ordinal, cuda::Priority::high)
                               : nullptr;
  Projector projector(display.get());
  Show show(std::move(talk), threads, launch.is_light);
  show.minutes = outline.minutes;
  const Theatre theatre{screen, projector, show};

  if (launch.rehearses &&
      !rehearse(theatre, device.gpu.get(),
                launch.script.json && !launch.script.is_unattended() ? &out : nullptr, messages))
    return 1;
  if (!launch.handout.empty()) export_handout(theatre, launch.handout, messages);
  if (launch.script.is_unattended()) run_script(theatre, launch.script, out);
  show.go_to(0);
  show.press(Key::restart_timer);
  if (is_attended) give_talk(theatre, monitor_for_notes(launch, show.talk()));
  return 0;
}

}  // namespace warplight::presenter
