#include "compute/ops/common/index_limit.hpp"

#include <limits>

#include "compute/core/error.hpp"

namespace warplight::ops {
namespace {

void require_countable(const Shape& shape, const char* verb) {
  if (shape.samples() <= std::numeric_limits<std::int32_t>::max()) return;
  throw Error("it {} fewer than 2³¹ numbers, not a {}; use smaller data, or work on it in parts",
              verb, describe(shape));
}

void limit(Operation& operation) {
  operation.layout = [layout = std::move(operation.layout)](const Request& request) {
    for (int i = 0; i < request.input_count(); ++i) require_countable(request.shape(i), "takes");
    std::vector<Layout> results = layout ? layout(request) : std::vector{request.layout()};
    for (const Layout& result : results) require_countable(result.shape, "makes");
    return results;
  };
}

}  // namespace

std::vector<Operation> with_32_bit_indices(std::vector<Operation> family,
                                           const std::vector<std::string>& names) {
  for (Operation& operation : family) {
    if (names.empty() || std::ranges::count(names, operation.name) > 0) limit(operation);
  }
  return family;
}

}  // namespace warplight::ops
