#pragma once

// Finds steps by what they are for, and not only by what they are called.

#include "compute/core/operation/call.hpp"
#include "compute/core/operation/step.hpp"

namespace warplight::session {

/// An operation, or a recipe: the steps of a common job.
struct Offer {
  std::string name;
  std::string title;
  std::string summary;
  std::vector<std::string> specs;
  bool is_recipe = false;
};

std::vector<Offer> recipes();

/// For an image of several stains, a recipe that makes a mask starts by picking one: that of the
/// nuclei if a name tells it, or else the first. Nothing if it needs no such step.
std::optional<int> choice_of_stain(const Offer& recipe, const Layout& input);

/// Those that answer to every word, in any letter case, the best first. With no word, all of them.
std::vector<Offer> search(std::string_view query);

/// The operations and recipes that the index of purposes names.
std::vector<std::string> indexed_names();

}  // namespace warplight::session
