#include "compute/core/column.hpp"

#include <fmt/core.h>

namespace warplight {

std::string default_column_name(int index) { return fmt::format("column {}", index + 1); }

}  // namespace warplight
