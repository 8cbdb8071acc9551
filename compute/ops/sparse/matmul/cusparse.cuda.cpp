#include "compute/cuda/libraries/cusparse.hpp"

#include "compute/cuda/libraries/vendor_types.hpp"
#include "compute/ops/sparse/matmul/kernels.hpp"

namespace warplight::ops {
namespace {

using cuda::Cusparse;
constexpr cusparseOperation_t kAsItIs = CUSPARSE_OPERATION_NON_TRANSPOSE;

/// Asks `room_for` how much working memory `multiply` needs, and then times that.
template <class RoomFor, class Multiply, class... Arguments>
void call_with_room(cuda::Queue& queue, const Cusparse& cusparse, const char* name,
                    RoomFor room_for, Multiply multiply, Arguments... arguments) {
  std::size_t size = 0;
  cusparse.check(room_for(cusparse.handle(), arguments..., &size));
  void* room = queue.scratch<std::byte>(size);
  queue.timed({name}, [&] { cusparse.check(multiply(cusparse.handle(), arguments..., room)); });
}

/// Sparse × dense, or with `turned`, the product of their transposes, stored transposed.
void multiply_mixed(cuda::Queue& queue, const MixedProduct& product, bool turned) {
  const auto& [sparse, dense, out] = product;
  if (sparse.entries == 0) {
    return queue.timed({"clear"}, [&product, &queue] {
      queue.zero(product.out.data, product.out.stride * product.out.height);
    });
  }
  const Cusparse& cusparse = cuda::Gpu::of(queue).attachment<Cusparse>();
  const cusparseOperation_t turn = turned ? CUSPARSE_OPERATION_TRANSPOSE : kAsItIs;
  const void* one = cuda::vendor_one(out.dtype);
  const cudaDataType type = cuda::vendor_type(out.dtype);
  if ((turned ? out.height : out.width) == 1) {
    return call_with_room(queue, cusparse, "cusparseSpMV", cusparse.spmv_room, cusparse.spmv, turn,
                          one, cusparse.describe(sparse), cusparse.describe_vector(dense),
                          cuda::vendor_zero(), cusparse.describe_vector(out), type,
                          CUSPARSE_SPMV_ALG_DEFAULT);
  }
  call_with_room(queue, cusparse, "cusparseSpMM", cusparse.spmm_room, cusparse.spmm, turn, kAsItIs,
                 one, cusparse.describe(sparse), cusparse.describe(dense, turned),
                 cuda::vendor_zero(), cusparse.describe(out, turned), type,
                 CUSPARSE_SPMM_ALG_DEFAULT);
}

}  // namespace

void sparse_times_dense_with_cusparse(cuda::Queue& queue, const MixedProduct& product) {
  multiply_mixed(queue, product, false);
}

// cuSPARSE wants the sparse matrix first, and A·B is the transpose of Bᵀ·Aᵀ.
void dense_times_sparse_with_cusparse(cuda::Queue& queue, const MixedProduct& product) {
  multiply_mixed(queue, product, true);
}

void sparse_product_with_cusparse(cuda::Queue& queue, const ConstCsrView& a, const ConstCsrView& b,
                                  const SparseMaker& maker) {
  const std::size_t offset_bytes = (a.rows + 1) * sizeof(int);
  const auto make_empty = [&] {
    const CsrView out = maker(0);
    queue.timed({"clear"}, [&] { queue.zero(out.offsets, offset_bytes); });
  };
  if (a.entries == 0 || b.entries == 0) return make_empty();

  const Cusparse& cusparse = cuda::Gpu::of(queue).attachment<Cusparse>();
  int* offsets = queue.scratch<int>(a.rows + 1);
  cusparseSpMatDescr_t left = cusparse.describe(a);
  cusparseSpMatDescr_t right = cusparse.describe(b);
  cusparseSpMatDescr_t result =
      cusparse.describe(ConstCsrView{offsets, nullptr, nullptr, a.dtype, a.rows, b.cols, 0});
  cusparseSpGEMMDescr_t job = cusparse.start_spgemm();
  const auto call = [&](auto function, auto... room) {
    cusparse.check(function(cusparse.handle(), kAsItIs, kAsItIs, cuda::vendor_one(a.dtype), left,
                            right, cuda::vendor_zero(), result, cuda::vendor_type(a.dtype),
                            CUSPARSE_SPGEMM_DEFAULT, job, room...));
  };
  const auto run_stage = [&](const char* name, auto function) {
    std::size_t size = 0;
    call(function, &size, nullptr);
    void* room = queue.scratch<std::byte>(size);
    queue.timed({name}, [&] { call(function, &size, room); });
  };
  run_stage("cusparseSpGEMM_workEstimation", cusparse.spgemm_estimate);
  run_stage("cusparseSpGEMM_compute", cusparse.spgemm_compute);

  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;
  cusparse.check(cusparse.size_of(result, &rows, &cols, &entries));
  if (entries == 0) return make_empty();
  const CsrView out = maker(entries);
  cusparse.check(cusparse.set_arrays(result, offsets, out.columns, out.values));
  queue.timed({"cusparseSpGEMM_copy"}, [&] {
    call(cusparse.spgemm_copy);
    queue.copy(out.offsets, offsets, offset_bytes);
  });
}

}  // namespace warplight::ops
