#pragma once

// Reads the little of PTX, CUDA's assembly language, that the address checks need.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warplight::user::ptx {

enum class Space : std::uint8_t { generic, global, shared, local, constant };

/// As PTX spells it, without the dot.
const char* name_of(Space space);

struct Variable {
  Space space = Space::global;
  std::string name;
  std::optional<std::int64_t> size;  ///< None for dynamic shared memory.
};

std::optional<Variable> variable_in(std::string_view statement);

/// An instruction's use of one address, `[base+offset]`.
struct Access {
  std::string guard;  ///< The predicate that it runs under, such as `%p1` or `!%p1`, if any.
  Space space = Space::generic;
  bool writes = false;
  std::string base;
  std::string offset = "0";
  int size = 1;  ///< 1 where it is not plain from the instruction.
};

/// Parameters and textures are left out, since they have no addresses.
std::vector<Access> accesses_in(std::string_view statement);

/// Follows `.loc` directives to the line of one source file that an instruction comes from, also
/// through functions that were inlined from other files.
class LineTracker {
 public:
  LineTracker(std::string_view ptx, std::string_view file);

  void read(std::string_view statement);
  /// 0 until the file has been reached.
  int line() const { return line_; }

 private:
  std::string file_number_;
  std::map<std::string, int> callers_;  // By "file line column".
  int line_ = 0;
};

}  // namespace warplight::user::ptx
