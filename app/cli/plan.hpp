#pragma once

#include "app/cli/setup.hpp"

namespace warplight::cli {

/// What `run --plan` prints. It throws, and prints nothing, if a step cannot be planned.
int print_plan(const engine::Plan& plan, const Pipeline& steps, const session::OpenDevice& device,
               bool as_json, const Streams& streams);

}  // namespace warplight::cli
