#pragma once

// How a key of one table is matched with a key of another, whatever their types.

#include "compute/ops/table/join/kernels.hpp"
#include "compute/ops/table/keys/keys.hpp"

namespace warplight::ops {

struct KeyPair {
  int left;
  int right;
};

/// Adds a pair to both lists, and makes `joined`, which starts as the left column, fit for the
/// cells of both. Returns where those come from.
JoinedColumn match_keys(const Dispatcher& dispatcher, KeyPair pair, KeyList& left, KeyList& right,
                        Column& joined);

}  // namespace warplight::ops
