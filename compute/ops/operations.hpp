#pragma once

#include "compute/core/operation/catalog.hpp"

namespace warplight::ops {

/// Every built-in operation.
const Catalog& catalog();

}  // namespace warplight::ops
