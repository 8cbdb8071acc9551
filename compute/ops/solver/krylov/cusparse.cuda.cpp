#include "compute/cuda/libraries/cusparse_triangular.hpp"
#include "compute/cuda/libraries/vendor_types.hpp"
#include "compute/ops/solver/krylov/incomplete.hpp"

namespace warplight::ops::solver {
namespace {

class CusparseFactors final : public IncompleteFactors {
 public:
  CusparseFactors(const ConstCsrView& pattern, cuda::Gpu& gpu, double* values)
      : gpu_(gpu),
        cusparse_(gpu.attachment<cuda::Cusparse>()),
        routines_(gpu.attachment<cuda::CusparseTriangular>()),
        matrix_(pattern),
        values_(values) {
    matrix_.values = reinterpret_cast<const std::byte*>(values);
  }

  void factorise() override {
    const cusparseMatDescr_t description =
        made(routines_.create_description, routines_.destroy_description);
    const csrilu02Info_t plan = made(routines_.create_ilu, routines_.destroy_ilu);
    const auto run = [&](auto routine, auto... last) {
      cusparse_.check(routine(cusparse_.handle(), matrix_.rows, matrix_.entries, description,
                              values_, matrix_.offsets, matrix_.columns, plan, last...));
    };
    int bytes = 0;
    run(routines_.ilu_room, &bytes);
    if (ilu_room_ == nullptr) ilu_room_ = gpu_.scratch<std::byte>(bytes);
    run(routines_.ilu_analyse, CUSPARSE_SOLVE_POLICY_USE_LEVEL, ilu_room_);
    run(routines_.ilu, CUSPARSE_SOLVE_POLICY_USE_LEVEL, ilu_room_);
  }

  void prepare(const double* from, double* to) override {
    from_ = describe(from);
    to_ = describe(to);
    const cusparseDnVecDescr_t between = describe(gpu_.scratch<double>(matrix_.rows));
    lower_ = analyse(CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_UNIT, from_, between);
    upper_ = analyse(CUSPARSE_FILL_MODE_UPPER, CUSPARSE_DIAG_TYPE_NON_UNIT, between, to_);
  }

  void apply(const double* from, double* to) override {
    cusparse_.check(routines_.set_vector(from_, const_cast<double*>(from)));
    cusparse_.check(routines_.set_vector(to_, to));
    run_on(lower_, routines_.spsv);
    run_on(upper_, routines_.spsv);
  }

 private:
  struct Triangle {
    cusparseSpMatDescr_t matrix = nullptr;
    cusparseDnVecDescr_t from = nullptr;
    cusparseDnVecDescr_t to = nullptr;
    cusparseSpSVDescr_t plan = nullptr;
  };

  /// An object of the library's that lasts until the step ends.
  template <class Object>
  Object* made(cusparseStatus_t (*create)(Object**), cusparseStatus_t (*destroy)(Object*)) {
    Object* object = nullptr;
    cusparse_.check(create(&object));
    gpu_.retain(std::shared_ptr<Object>(object, destroy));
    return object;
  }

  cusparseDnVecDescr_t describe(const double* vector) const {
    return cusparse_.describe_vector(
        {reinterpret_cast<const std::byte*>(vector), DType::f64, 1, matrix_.rows});
  }

  template <class Routine, class... Last>
  void run_on(const Triangle& triangle, Routine routine, Last... last) const {
    cusparse_.check(routine(cusparse_.handle(), CUSPARSE_OPERATION_NON_TRANSPOSE,
                            cuda::vendor_one(DType::f64), triangle.matrix, triangle.from,
                            triangle.to, CUDA_R_64F, CUSPARSE_SPSV_ALG_DEFAULT, triangle.plan,
                            last...));
  }

  /// Sorts the rows into levels, within each of which they do not depend on one another.
  Triangle analyse(cusparseFillMode_t half, cusparseDiagType_t diagonal, cusparseDnVecDescr_t from,
                   cusparseDnVecDescr_t to) {
    const Triangle triangle{cusparse_.describe(matrix_), from, to,
                            made(routines_.create_spsv, routines_.destroy_spsv)};
    cusparse_.check(
        routines_.set_attribute(triangle.matrix, CUSPARSE_SPMAT_FILL_MODE, &half, sizeof half));
    cusparse_.check(routines_.set_attribute(triangle.matrix, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal,
                                            sizeof diagonal));
    std::size_t bytes = 0;
    run_on(triangle, routines_.spsv_room, &bytes);
    run_on(triangle, routines_.spsv_analyse, gpu_.scratch<std::byte>(bytes));
    return triangle;
  }

  cuda::Gpu& gpu_;
  const cuda::Cusparse& cusparse_;
  const cuda::CusparseTriangular& routines_;
  ConstCsrView matrix_;
  double* values_;
  std::byte* ilu_room_ = nullptr;
  cusparseDnVecDescr_t from_ = nullptr;
  cusparseDnVecDescr_t to_ = nullptr;
  Triangle lower_;
  Triangle upper_;
};

}  // namespace

std::unique_ptr<IncompleteFactors> incomplete_by_cusparse(const ConstCsrView& pattern,
                                                          cuda::Queue& queue, double* values) {
  return std::make_unique<CusparseFactors>(pattern, cuda::Gpu::of(queue), values);
}

}  // namespace warplight::ops::solver
