#include "compute/ops/solver/diagnosis.hpp"

#include "compute/core/value/noise.hpp"
#include "compute/ops/solver/algebra/algebra.hpp"

namespace warplight::ops::solver {

void require_square(const Request& request, std::string_view cure) {
  const Shape& shape = request.shape();
  if (shape.rows == shape.cols) return;
  throw Error("the matrix is {}, not square{}{}", size_text(shape), cure.empty() ? "" : "; ", cure);
}

void refuse_non_finite(std::string_view what) {
  throw Error("{} holds NaN or infinity; replace or remove those values first", what);
}

void refuse_singular(std::string_view cure) {
  throw Error("the matrix is singular, or too close to it for this precision; {}", cure);
}

Layout solution_layout(const Request& request) {
  const Shape& a = request.shape();
  const Value* from_file = request.facts().right_hand_side.get();
  const Shape b = request.input_count() > 1 ? request.shape(1)
                  : from_file != nullptr    ? from_file->shape()
                                            : Shape::matrix(a.dtype, a.rows, 1);
  if (b.kind != Kind::matrix || (is_complex(b.dtype) && !is_complex(a.dtype))) {
    throw Error("the file's b is a {}; give a real, dense one as with=", describe(b));
  }
  if (b.rows != a.rows) {
    throw Error(
        "the matrix is {}, so b needs {} rows, but it is {}{}", size_text(a), a.rows, size_text(b),
        b.cols == a.rows       ? "; transpose it first"
        : b.rows == a.rows + 1 ? "; if its first row is a header, give that a word for a name"
                               : "");
  }
  const Shape x = Shape::matrix(a.dtype, a.cols, b.cols);
  return a.rows == a.cols ? answer_layout(request, x) : numbers_layout(x);
}

std::optional<ConstStorage> given_right_hand_side(Call& call) {
  if (call.input_count() > 1) return call.input_data(1);
  if (call.facts().right_hand_side == nullptr) {
    call.note("with= gives no b, so it is A times a column of ones");
    return std::nullopt;
  }
  return call.facts().right_hand_side->fetch(call.input_data().location(), call.device());
}

std::vector<double> probe_solutions(int rows) {
  constexpr std::uint64_t kSeed = 1729;
  std::vector<double> numbers(std::size_t{kProbes} * rows);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = 2 * hashed_fraction(kSeed, i) - 1;
  return numbers;
}

void report_conditioning(Call& call, double probe_error) {
  call.figure("expected error", probe_error);
  if (probe_error < std::sqrt(epsilon_of(call.shape().dtype))) return;
  const int digits = static_cast<int>(-std::log10(probe_error));
  call.note(fmt::format("the matrix is close to singular: trust about {} digit{} of the result",
                        digits, digits == 1 ? "" : "s"));
}

void report_residual(Call& call, double residual) {
  if (!std::isfinite(residual)) {
    throw Error("the numbers grew too large for {}; scale the matrix first",
                name_of(call.shape().dtype));
  }
  call.figure("residual", residual);
}

}  // namespace warplight::ops::solver
