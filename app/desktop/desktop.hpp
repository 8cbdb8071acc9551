#pragma once

#include "app/session/device_choice.hpp"
#include "app/session/session_file.hpp"

namespace warplight::desktop {

/// What the command line says about the window. This header shows no Qt.
struct Launch {
  session::Session session;  ///< With no files and no steps, a sample opens.
  std::vector<std::string> operands;
  session::DeviceChoice device;
  std::string size;        ///< "WxH", or empty.
  std::string screenshot;  ///< Saves the window here once the result is drawn, and exits.
  int frames = 0;          ///< Draws this many frames of a sweep, prints their times, and exits.
  bool json = false;

  bool is_scripted() const { return !screenshot.empty() || frames > 0; }
};

/// Opens the window, and returns the exit status when it closes. Throws Error if it cannot open.
int run(Launch launch);

}  // namespace warplight::desktop
