#pragma once

// The machine code of a user's kernel as text, by NVIDIA's nvdisasm.

#include <optional>
#include <string>
#include <vector>

namespace warplight::user {

struct Instruction {
  std::string address;  ///< In hexadecimal. Empty for a label.
  std::string text;
  int line = 0;  ///< Of the user's source, through whatever was inlined there. 0 for our own code.
};

/// Reads what `nvdisasm --print-line-info-inline` printed.
std::vector<Instruction> read_disassembly(std::string_view listing);

/// Throws Error, with the cure, if nvdisasm is missing or fails.
std::vector<Instruction> disassemble(const std::string& machine_code);

/// What the instruction does, in a few words. Empty for one that is not known here.
std::string meaning_of(const Instruction& instruction);

}  // namespace warplight::user
