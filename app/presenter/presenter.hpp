#pragma once

#include <ostream>

#include "app/instruments/script.hpp"
#include "app/session/device_choice.hpp"

namespace warplight::presenter {

/// What the command line says about a talk. docs/presenting.md gives the meanings.
struct Launch {
  std::vector<std::string> operands;
  std::vector<std::string> captions;
  std::vector<std::string> inputs;
  session::DeviceChoice device;
  instruments::Script script;
  std::string handout;
  std::string saved_talk;
  int monitor = 0;
  std::optional<int> notes_monitor;
  bool lists = false;
  bool rehearses = false;
  bool is_light = false;
  bool trusts = false;
};

/// Gives the talk, and returns the exit status. Throws Error if it cannot start.
int run(const Launch& launch, std::ostream& out, std::ostream& messages);

}  // namespace warplight::presenter
