#include "compute/ops/matrix/arithmetic/arithmetic.hpp"

#include <complex>

#include "compute/ops/matrix/layouts.hpp"

namespace warplight::ops {
namespace {

struct OperatorWords {
  const char* name;
  const char* title;
  const char* summary;
  double usual_value;
};

const OperatorWords& words_for(Operator sign) {
  static constexpr OperatorWords kWords[] = {
      {"add", "Add", "Adds the matrix in with=, or else a value, element by element.", 1},
      {"subtract", "Subtract",
       "Subtracts the matrix in with=, or else a value, element by element.", 1},
      {"multiply", "Multiply",
       "Multiplies by the matrix in with=, or else by a value, element by element.", 2},
      {"divide", "Divide",
       "Divides by the matrix in with=, or else by a value, element by element. Dividing by zero "
       "gives infinity or NaN.",
       2}};
  return kWords[static_cast<int>(sign)];
}

template <Operator Sign>
Elementwise elementwise_of(const Call& call) {
  return {Sign,
          call.shape().dtype,
          call.shape().samples(),
          call.in(0).data,
          call.input_count() > 1 ? call.in(1).data : nullptr,
          call.arguments().real("value"),
          call.out().data};
}

template <class T>
WARPLIGHT_VECTORISED void compute_span(const Elementwise& work, std::int64_t first,
                                       std::int64_t end) {
  const T* a = reinterpret_cast<const T*>(work.a);
  const T* b = reinterpret_cast<const T*>(work.b);
  T* out = reinterpret_cast<T*>(work.out);
  const T value = number_from<T>(work.value);
  // With the operator a constant, the loops have no branches, and vectorise.
  const auto loop = [&](Operator sign) {
    if (b != nullptr) {
      for (std::int64_t i = first; i < end; ++i) out[i] = apply_operator(sign, a[i], b[i]);
    } else {
      for (std::int64_t i = first; i < end; ++i) out[i] = apply_operator(sign, a[i], value);
    }
  };
  if constexpr (!std::is_arithmetic_v<T>) return loop(work.sign);
  switch (work.sign) {
    case Operator::add: return loop(Operator::add);
    case Operator::subtract: return loop(Operator::subtract);
    case Operator::multiply: return loop(Operator::multiply);
    case Operator::divide: return loop(Operator::divide);
  }
}

void compute_exactly(Call& call, Operator sign) {
  const auto standard = [&](int input, int row, int column) {
    const auto [real, imag] = element_of(call.in(input), row, column);
    return std::complex(real, imag);
  };
  const double value = call.arguments().real("value");
  set_each_element(call.out(), [&](int row, int column) {
    const std::complex<double> result =
        apply_operator(sign, standard(0, row, column),
                       call.input_count() > 1 ? standard(1, row, column) : std::complex(value));
    return ComplexNumber<double>{result.real(), result.imag()};
  });
}

Operation elementwise_operation(Operator sign, Variant on_cpu, Variant on_gpu) {
  const OperatorWords& words = words_for(sign);
  return {
      .name = words.name,
      .title = words.title,
      .summary = words.summary,
      .inputs = {matrix_input(kNumberTypes), optional(matrix_input(kNumberTypes))},
      .effects = each_pixel(Numbers::toned),
      .parameters = {operand_parameter(sign)},
      .layout =
          [sign](const Request& request) {
            require_same_size(request, sign);
            return same_order_layout(request, request.shape());
          },
      .flops = samples_of,
      .reference = [sign](Call& call) { compute_exactly(call, sign); },
      .cases = matrix_cases({""}, 2, kNumberTypes) +
               matrix_cases({"value=-0.3"}, 1, {DType::f32, DType::c128}),
      .variants = {std::move(on_cpu), std::move(on_gpu)},
  };
}

template <Operator Sign>
Operation elementwise_operation() {
  return elementwise_operation(
      Sign, cpu<compute_elementwise, elementwise_of<Sign>>("A vectorised loop on all cores."),
      gpu<launch_elementwise, elementwise_of<Sign>>(
          "tuned", "Each thread moves 16 bytes, so memory is the only limit."));
}

}  // namespace

void compute_elementwise(const Elementwise& work) {
  with_number_type(work.dtype, [&]<class T>(T) {
    for_each_span(work.count, 1,
                  [&](std::int64_t first, std::int64_t end) { compute_span<T>(work, first, end); });
  });
}

Parameter operand_parameter(Operator sign) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  return real("value", words_for(sign).usual_value)
      .not_with("with", {})
      .range(-kLargest, kLargest)
      .slider(-10, 10)
      .help("The number to use where there is no with=.");
}

void require_same_size(const Request& request, Operator sign) {
  if (request.input_count() < 2) return;
  const Shape& a = request.shape(0);
  const Shape& b = request.shape(1);
  if (a.rows == b.rows && a.cols == b.cols) return;
  const char* cure = sign == Operator::multiply && a.cols == b.rows
                         ? "for the matrix product, use matmul"
                     : a.rows == b.cols && a.cols == b.rows ? "add a transpose step before it"
                                                            : "they must be the same size";
  throw Error("cannot {} {} and {} element by element; {}", words_for(sign).name, size_text(a),
              size_text(b), cure);
}

Operation add_matrices() { return elementwise_operation<Operator::add>(); }
Operation subtract_matrices() { return elementwise_operation<Operator::subtract>(); }
Operation multiply_matrices() { return elementwise_operation<Operator::multiply>(); }
Operation divide_matrices() { return elementwise_operation<Operator::divide>(); }

}  // namespace warplight::ops
