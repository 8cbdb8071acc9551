#include <complex>

#include "compute/ops/matrix/parts/kernels.hpp"
#include "compute/ops/sparse/assembly/assemble.hpp"
#include "compute/ops/sparse/checking.hpp"

namespace warplight::ops {
namespace {

Layout real_layout(const Request& request) {
  return same_order_layout(request, request.shape().with_dtype(part_type(request.shape().dtype)));
}

template <NumberPart Part>
void take_parts(Call& call) {
  if (call.shape().kind == Kind::sparse)
    return assemble(call, EntryParts{call.input_data().csr(), Part}, call.shape().entries,
                    real_layout(call));
  const ConstView in = call.in();
  const View out = call.out();
  if (launched<launch_take_parts>(call, in, out, Part)) return;
  for_each_span(in.samples(), 10, [=](std::int64_t first, std::int64_t end) {
    for (std::int64_t i = first; i < end; ++i) take_part(in, out, i, Part);
  });
}

void take_parts_exactly(Call& call, NumberPart part) {
  const PlainMatrix in(call.input_data());
  const Shape& shape = call.shape();
  make_reference(call, shape.kind, shape.rows, shape.cols, [&](int row, int column) {
    const std::complex z(in(row, column).real, in(row, column).imag);
    const double parts[] = {std::abs(z), z.real(), z.imag(), std::arg(z)};
    return ComplexNumber<double>{parts[static_cast<int>(part)], 0};
  });
}

template <NumberPart Part>
Operation part_operation(Kind kind) {
  constexpr const char* kWords[][3] = {
      {"abs", "Magnitude", "Takes the absolute value of each real or complex element."},
      {"real", "Real part", "Takes the real part of each element."},
      {"imag", "Imaginary part", "Takes the imaginary part of each element."},
      {"phase", "Phase", "Takes the angle of each element, in radians from -π to π."}};
  const auto& [name, title, summary] = kWords[static_cast<int>(Part)];
  const auto density = kind == Kind::sparse ? std::optional(0.5) : std::nullopt;
  return {
      .name = name,
      .title = title,
      .summary = summary,
      .inputs = {{kind, kNumberTypes}},
      .effects = each_pixel(Numbers::stated),
      .layout =
          [kind](const Request& request) {
            return kind == Kind::sparse ? no_layout_yet(request)
                                        : std::vector{real_layout(request)};
          },
      .reference = [](Call& call) { take_parts_exactly(call, Part); },
      .cases = sparse_cases({{{1, 1, density}}, {{33, 31, density}}}),
      .variants = kind == Kind::sparse ? assembling_variants(take_parts<Part>)
                                       : cpu_and_gpu(take_parts<Part>, "A loop on all cores.",
                                                     "tuned", "One thread for each element."),
  };
}

}  // namespace

Operation abs_of_matrix() { return part_operation<NumberPart::abs>(Kind::matrix); }
Operation real_of_matrix() { return part_operation<NumberPart::real>(Kind::matrix); }
Operation imag_of_matrix() { return part_operation<NumberPart::imag>(Kind::matrix); }
Operation phase_of_matrix() { return part_operation<NumberPart::phase>(Kind::matrix); }
Operation abs_of_sparse() { return part_operation<NumberPart::abs>(Kind::sparse); }
Operation real_of_sparse() { return part_operation<NumberPart::real>(Kind::sparse); }
Operation imag_of_sparse() { return part_operation<NumberPart::imag>(Kind::sparse); }
Operation phase_of_sparse() { return part_operation<NumberPart::phase>(Kind::sparse); }

}  // namespace warplight::ops
