#include "compute/ops/matrix/matmul/sharded.hpp"

namespace warplight::ops {
namespace {

/// A matrix's bytes, which the call keeps.
Array<std::byte> borrowed(const ConstView& matrix) {
  const std::int64_t size = matrix.stride * matrix.height;
  return {std::make_shared<Block>(Block{const_cast<std::byte*>(matrix.data)}), size};
}

}  // namespace

void multiply_in_shards(Call& call, const Product& product,
                        const std::function<void(const Dispatcher&, const Product&)>& multiply) {
  const Shards shards(call, product.rows());
  const Shards::Each<std::byte> a = shards.scatter(borrowed(product.a), product.a.stride);
  Shards::Each<std::byte> b = {borrowed(product.b)};
  for (int shard = 1; shard < shards.count(); ++shard)
    b.push_back(shards[shard].array<std::byte>(b.front().size()));
  shards.broadcast(b);

  const std::int64_t slot = product.c.stride * shards.most_rows();
  const Shards::Each<std::byte> c = shards.arrays<std::byte>(slot * shards.count());
  for (int shard = 0; shard < shards.count() && shards.rows_in(shard) > 0; ++shard) {
    Product band = product.band(0, shards.rows_in(shard));
    band.a.data = a[shard].data();
    band.b.data = b[shard].data();
    band.c.data = c[shard].data() + shard * slot;
    multiply(shards[shard], band);
  }
  shards.all_gather(c);
  shards[0].copy(product.c.data, c.front().data(), product.c.stride * product.rows());
}

}  // namespace warplight::ops
