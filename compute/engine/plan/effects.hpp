#pragma once

#include "compute/engine/plan/binding.hpp"

namespace warplight::engine {

/// The facts of a result: those that its layout states, and those of `input`, the step's first, as
/// the operation's Effects change them.
Facts facts_after(const Binding& binding, const Layout& input, const Layout& result);

}  // namespace warplight::engine
