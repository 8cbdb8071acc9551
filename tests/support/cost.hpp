#pragma once

#include <functional>
#include <string>

namespace warplight::testing {

/// Expects `work` to throw an Error that mentions `reason`, within a second and 200 MB. It runs in
/// a new process, which first repeats the test up to this call.
void expect_cheap_refusal(const std::function<void()>& work, const std::string& reason);

/// What this process has from malloc and has not freed.
double heap_mb();

}  // namespace warplight::testing
