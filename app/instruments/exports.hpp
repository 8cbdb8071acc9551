#pragma once

#include "app/instruments/profile.hpp"
#include "app/instruments/sweep.hpp"

// docs/measuring.md gives these formats.
namespace warplight::instruments {

struct Dossier {
  std::string input;  ///< The file's name, if there is one.
  Profile profile;
  Sweep sweep;
  Table device;
};

std::string to_csv(const Dossier& dossier);
std::string to_json(const Dossier& dossier);
/// For chrome://tracing and Perfetto.
std::string to_chrome_trace(const Dossier& dossier);
std::string to_html(const Dossier& dossier);

}  // namespace warplight::instruments
