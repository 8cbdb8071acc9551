#include "tests/fuzz/target.hpp"

#include "compute/core/error.hpp"

namespace warplight::fuzz {

bool Target::run(std::string_view bytes) const {
  try {
    parse(bytes);
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::vector<Target> all_targets() {
  std::vector<Target> all;
  for (const auto& group : {image_targets(), matrix_targets(), text_targets(), flag_targets(),
                            code_targets(), drawing_targets()}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

}  // namespace warplight::fuzz
