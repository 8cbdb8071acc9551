// libFuzzer's entry points. WARPLIGHT_FUZZ_TARGET names the target. Without it, the program lists
// the targets, and writes the seeds of each into a folder of that name in the current one.

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "tests/fuzz/target.hpp"

namespace {

using warplight::fuzz::Target;

[[noreturn]] void write_seeds() {
  for (const Target& target : warplight::fuzz::all_targets()) {
    std::filesystem::create_directory(target.name);
    int number = 0;
    for (const std::string& seed : target.seeds()) {
      std::ofstream(target.name + "/" + std::to_string(++number), std::ios::binary) << seed;
    }
    std::cout << target.name << '\n';
  }
  std::exit(0);
}

Target chosen_target() {
  const char* name = std::getenv("WARPLIGHT_FUZZ_TARGET");
  if (name == nullptr) write_seeds();
  for (const Target& target : warplight::fuzz::all_targets()) {
    if (target.name == name) return target;
  }
  std::cerr << "there is no target " << name << '\n';
  std::exit(2);
}

const Target* current = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  static const Target target = chosen_target();
  current = &target;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  current->run({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
