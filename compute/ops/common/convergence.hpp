#pragma once

// An iteration that stops short has not found the answer, so that is an error unless it is asked
// for.

#include "compute/core/error.hpp"
#include "compute/core/operation/call.hpp"

namespace warplight::ops {

inline Parameter partial_parameter() {
  return boolean("partial", false)
      .help("If it does not converge, gives what it has reached instead of an error.");
}

/// Throws, or leaves a note if the step has `partial` set.
inline void report_unconverged(Call& call, std::string_view state, std::string_view cure) {
  if (!call.arguments().boolean("partial")) {
    throw Error("it did not converge: {}; try {}, or take what it reached with partial=true", state,
                cure);
  }
  call.note(fmt::format("it did not converge: {}; try {}", state, cure));
}

}  // namespace warplight::ops
