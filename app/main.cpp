#include <iostream>

#include "app/cli/cli.hpp"
#include "app/cli/setup.hpp"
#include "app/desktop/desktop.hpp"
#include "compute/core/error.hpp"
#include "compute/user/child/serve.hpp"

namespace {

using namespace warplight;

int open_window([[maybe_unused]] const cli::Options& options) {
#if WARPLIGHT_HAS_DESKTOP
  return desktop::run({.session = cli::session_of(options),
                       .operands = options.operands,
                       .device = session::parse_device(options.device),
                       .size = options.size,
                       .screenshot = options.screenshot,
                       .frames = options.frames,
                       .json = options.json});
#else
  throw UsageError("this build has no window; see warplight --help for the commands");
#endif
}

}  // namespace

int main(int count, char** arguments) {
  user::serve_if_child(count, arguments);
  return cli::run_command_line(std::vector<std::string>(arguments + 1, arguments + count),
                               {std::cout, std::cerr}, open_window);
}
