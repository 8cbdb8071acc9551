#pragma once

// What a user's source says about itself, found without compiling it. docs/kernels.md has the
// rules.

#include <optional>

#include "compute/core/operation/parameter.hpp"
#include "compute/core/value/shape.hpp"
#include "compute/user/diagnostics.hpp"

namespace warplight::user {

enum class Level : std::uint8_t { formula, pixel, kernel };

/// The arrays of a run, in the order in which they are laid out.
enum class Slot : std::uint8_t { a, b, out };

struct Block {
  int x = 32;
  int y = 8;

  bool operator==(const Block&) const = default;
};

struct Program {
  enum class Output : std::uint8_t { same, product, transposed, fixed };

  Level level = Level::formula;
  std::string body;      ///< The source, with empty lines where `includes` and the sliders were.
  std::string includes;  ///< Each with its line number.
  std::vector<Parameter> sliders;

  std::string entry;            ///< The name of a whole kernel.
  std::vector<Slot> arguments;  ///< Of that, or of `pixel`.
  bool uses_textures = false;
  bool uses_volumes = false;     ///< Those textures are in 3-D.
  bool uses_block_size = false;  ///< As the constants BLOCK_X and BLOCK_Y.

  Block block;
  int shared_bytes = 0;  ///< Dynamic shared memory.
  bool shares_per_thread = false;
  bool grid_covers_input = false;
  Output output = Output::same;
  int output_rows = 0;
  int output_cols = 0;

  std::vector<Diagnostic> problems;  ///< It cannot run unless there are none.

  bool needs_second_input() const;
};

Program read_formula(std::string_view text);
/// A `pixel` or a `voxel` function, or a whole `__global__` kernel.
Program read_source(std::string_view text);

}  // namespace warplight::user
