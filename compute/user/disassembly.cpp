#include "compute/user/disassembly.hpp"

#include <unistd.h>

#include "compute/core/error.hpp"
#include "compute/core/posix.hpp"
#include "compute/core/text/text.hpp"
#include "compute/user/diagnostics.hpp"

namespace warplight::user {
namespace {

std::string find_disassembler() {
  const char* path = std::getenv("PATH");
  std::vector<std::string> folders = split(path != nullptr ? path : "", ':');
  if (const char* home = std::getenv("CUDA_HOME")) folders.push_back(std::string(home) + "/bin");
  folders.emplace_back("/usr/local/cuda/bin");
  for (const std::string& folder : folders) {
    std::string program = folder + "/nvdisasm";
    if (folder.starts_with('/') && access(program.c_str(), X_OK) == 0) return program;
  }
  throw Error("nvdisasm was not found; install it with the CUDA toolkit, and put it on PATH");
}

/// 0 unless the comment names a line of the user's.
int own_line_in(std::string_view comment) {
  const std::string place = fmt::format("{}\", line ", kUserFile);
  const std::size_t at = comment.find(place);
  if (at == std::string_view::npos) return 0;
  return static_cast<int>(
      parse_number(words_in(comment.substr(at + place.size())).at(0)).value_or(0));
}

}  // namespace

std::vector<Instruction> read_disassembly(std::string_view listing) {
  std::vector<Instruction> all;
  int line = 0;
  bool is_among_places = false;
  for (const std::string& whole : split(listing, '\n')) {
    const std::string_view text = trimmed(whole, " \t;");
    const bool is_place = text.starts_with("//## File");
    // Places come in a row, from the innermost function outwards.
    if (is_place && (!is_among_places || line == 0)) line = own_line_in(text);
    is_among_places = is_place;
    const std::size_t end = text.find("*/");
    if (text.starts_with("/*") && end != std::string_view::npos) {
      const std::string_view code = trimmed(text.substr(end + 2));
      if (code != "NOP" && !code.starts_with('.'))
        all.push_back({std::string(text.substr(2, end - 2)), std::string(code), line});
    } else if (text.starts_with(".L_") && text.ends_with(':')) {
      all.push_back({"", std::string(text)});
    }
  }
  while (!all.empty() && all.back().address.empty()) all.pop_back();
  return all;
}

std::vector<Instruction> disassemble(const std::string& machine_code) {
  const Descriptor code = memory_file(machine_code);
  const Descriptor listing = memory_file();
  const int status = reap(
      spawn({find_disassembler(), "--print-code", "--print-line-info-inline", "/proc/self/fd/0"},
            std::array{code.get(), listing.get(), listing.get()}));
  if (status != 0) throw Error("nvdisasm failed: {}", trimmed(contents_of(listing), " \n"));
  return read_disassembly(contents_of(listing));
}

std::string meaning_of(const Instruction& instruction) {
  static constexpr std::pair<const char*, const char*> kMeanings[] = {
      {"LDG LD", "load from global memory"},
      {"STG ST", "store to global memory"},
      {"LDS", "load from shared memory"},
      {"STS", "store to shared memory"},
      {"LDL", "load a spill or a local array"},
      {"STL", "store a spill or a local array"},
      {"LDC ULDC LDCU", "load a constant or an argument"},
      {"TEX TLD", "texture fetch"},
      {"ATOM ATOMG ATOMS RED REDG", "atomic"},
      {"FFMA", "f32 multiply-add"},
      {"FADD FMUL FMNMX", "f32 arithmetic"},
      {"DFMA DADD DMUL DSETP", "f64: slow on GeForce cards"},
      {"MUFU", "special function, on a slower unit"},
      {"I2F F2I F2F FRND", "conversion, on a slower unit"},
      {"BAR", "wait for the block"},
      {"SHFL VOTE", "exchange within the warp"},
      {"BRA", "branch"},
      {"CALL", "call, often to a slow path"},
      {"HMMA IMMA", "tensor cores"}};
  const std::vector<std::string> words = words_in(instruction.text, ".");
  const std::size_t name = !words.empty() && words[0].starts_with('@') ? 1 : 0;
  for (const auto& [names, meaning] : kMeanings) {
    if (name < words.size() && std::ranges::count(words_in(names), words[name]) > 0) return meaning;
  }
  return {};
}

}  // namespace warplight::user
