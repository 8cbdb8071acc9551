#include "compute/ops/solver/system/system.hpp"

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/solver/diagnosis.hpp"
#include "compute/ops/solver/system/kernels.hpp"

namespace warplight::ops::solver {

std::vector<Port> sparse_system_ports() {
  return {sparse_input({DType::f64, DType::c128}),
          optional(matrix_input({DType::f64, DType::c128}))};
}

void solve_as_real(Call& call, bool keeps_symmetry,
                   const std::function<void(const RealSystem&)>& solve) {
  const ConstCsrView matrix = call.input_data().csr();
  const std::optional<ConstStorage> b = given_right_hand_side(call);
  const View x = call.out();
  if (!is_complex(matrix.dtype)) return solve({matrix, b, x, false});

  const Dispatcher dispatcher = dispatcher_of(call);
  const std::int64_t rows = std::int64_t{2} * matrix.rows;
  const Storage real =
      call.temporary(Shape::sparse(DType::f64, rows, rows, std::int64_t{4} * matrix.entries));
  const Storage real_b = call.temporary(Shape::matrix(DType::f64, rows, x.width));
  const Storage real_x = call.temporary(real_b.shape);
  dispatcher.each(
      moving("spread into real parts", call.shape().bytes() + real.shape.bytes()), matrix.rows,
      SpreadRow{matrix, b ? b->view() : ConstView{}, !keeps_symmetry, real.csr(), real_b.view()},
      20.0 * matrix.entries / matrix.rows);
  solve({ConstStorage(real).csr(), ConstStorage(real_b), real_x.view(), true});
  dispatcher.cells(moving("join the parts", 2 * x.bytes()), x.height, x.width,
                   JoinParts{real_x.view(), x});
}

}  // namespace warplight::ops::solver
