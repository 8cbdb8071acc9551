#pragma once

#include "compute/ops/common/shards.hpp"
#include "compute/ops/matrix/matmul/kernels.hpp"

namespace warplight::ops {

/// Gives each shard a band of A's rows and all of B, has `multiply` make its band of C, and gathers
/// the bands.
void multiply_in_shards(Call& call, const Product& product,
                        const std::function<void(const Dispatcher&, const Product&)>& multiply);

}  // namespace warplight::ops
