#include <iostream>

#include "app/cli/cli.hpp"
#include "app/cli/setup.hpp"
#include "app/desktop/desktop.hpp"
#include "app/desktop/watch/launch.hpp"
#include "app/presenter/presenter.hpp"
#include "app/watch/watch.hpp"
#include "compute/core/error.hpp"
#include "compute/engine/execute/abandonable.hpp"
#include "compute/user/child/serve.hpp"

namespace {

using namespace warplight;

int watch_program(const cli::Options& options) {
  const instruments::Script script =
      instruments::script_of(options.size, options.screenshot, 0, false);
  watch::Watch watch(options, {std::cout, std::cerr});
#if WARPLIGHT_HAS_DESKTOP
  if (!options.no_window) desktop::show_watch(watch, script);
#else
  if (script.is_unattended()) throw UsageError("this build has no window to take a screenshot of");
#endif
  return watch.conclude().pass_on();
}

int open_window(const cli::Options& options) {
  if (options.command == cli::Command::watch) return watch_program(options);
#if WARPLIGHT_HAS_DESKTOP
  const instruments::Script script =
      instruments::script_of(options.size, options.screenshot, options.frames, options.json);
  if (options.command == cli::Command::present) {
    return presenter::run({.operands = options.operands,
                           .captions = options.captions,
                           .inputs = options.inputs,
                           .device = session::parse_device(options.device),
                           .script = script,
                           .handout = options.handout,
                           .saved_talk = options.saved_talk,
                           .monitor = options.monitor,
                           .notes_monitor = options.notes_monitor,
                           .lists = options.list,
                           .rehearses = options.rehearse,
                           .is_light = options.light,
                           .trusts = options.trust},
                          std::cout, std::cerr);
  }
  return desktop::run({.session = cli::session_of(options),
                       .operands = options.operands,
                       .device = session::parse_device(options.device),
                       .script = script,
                       .is_live = options.live});
#else
  throw UsageError("this build has no window; see warplight --help for the commands");
#endif
}

}  // namespace

int main(int count, char** arguments) {
  user::serve_if_child(count, arguments);
  const int status =
      cli::run_command_line(std::vector<std::string>(arguments + 1, arguments + count),
                            {std::cout, std::cerr}, open_window);
  if (engine::has_abandoned_calls()) {
    std::cout.flush();
    std::_Exit(status);
  }
  return status;
}
