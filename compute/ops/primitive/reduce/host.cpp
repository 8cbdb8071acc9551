#include "compute/ops/matrix/layouts.hpp"
#include "compute/ops/primitive/reduce/kernels.hpp"

namespace warplight::ops {
namespace {

/// Folds `count` neighbouring terms, each into its own result.
template <Fold Kind>
WARPLIGHT_VECTORISED void fold_into(const Reduction& reduction, std::int64_t first, int count,
                                    double* results) {
  const auto fold_each = [=](const auto& term) {
    for (int i = 0; i < count; ++i) results[i] = folded<double>(Kind, results[i], term(first + i));
  };
  if (is_complex(reduction.in.dtype) || reduction.unit != 1) {
    return fold_each([&](std::int64_t i) { return reduction.term_at(i); });
  }
  with_real_type(reduction.in.dtype, [&]<class T>(T) {
    const T* in = reduction.in.row<T>(0);
    switch (reduction.term) {
      case Term::value: return fold_each([=](std::int64_t i) { return in[i]; });
      case Term::modulus: return fold_each([=](std::int64_t i) { return std::abs(in[i]); });
      case Term::square: return fold_each([=](std::int64_t i) { return double{in[i]} * in[i]; });
    }
  });
}

/// The fold of a run of terms. Many separate results let vector units do it.
template <Fold Kind>
double fold_run(const Reduction& reduction, std::int64_t first, std::int64_t count) {
  constexpr std::int64_t kMostLanes = 128;
  const std::int64_t lanes = lesser(count, kMostLanes);
  double results[kMostLanes];
  std::fill_n(results, lanes, neutral_for(Kind));
  for (std::int64_t done = 0; done < count; done += lanes) {
    fold_into<Kind>(reduction, first + done, static_cast<int>(lesser(lanes, count - done)),
                    results);
  }
  double result = neutral_for(Kind);
  for (int i = 0; i < lanes; ++i) result = folded(Kind, result, results[i]);
  return result;
}

// Long lines are cut into parts, whose results are folded in order, whichever core made them.
template <Fold Kind>
void reduce_with(const Reduction& reduction, double* out) {
  const int lines = reduction.results();
  const std::int64_t length = reduction.terms_per_result();
  const bool down = reduction.axis == FoldAxis::down && lines > 1;
  const int most_parts = down ? 64 : divide_up(64, lines);
  const std::int64_t part_length =
      greater<std::int64_t>(divide_up<std::int64_t>(length, most_parts), 64);
  const auto parts = static_cast<int>(divide_up(length, part_length));
  std::vector<double> results(std::size_t{1} * parts * lines, neutral_for(Kind));

  const int jobs = down ? parts : parts * lines;
  for_each_band(jobs, static_cast<double>(reduction.in.samples()) / jobs, [&](int first, int end) {
    for (std::int64_t job = first; job < end; ++job) {
      const std::int64_t start = (down ? job : job / lines) * part_length;
      const std::int64_t count = lesser(part_length, length - start);
      if (!down) results[job] = fold_run<Kind>(reduction, job % lines * length + start, count);
      for (std::int64_t row = start; down && row < start + count; ++row) {
        fold_into<Kind>(reduction, row * lines, lines, &results[job * lines]);
      }
    }
  });
  for (int line = 0; line < lines; ++line) {
    double result = results[line];
    for (std::int64_t part = 1; part < parts; ++part) {
      result = folded(Kind, result, results[part * lines + line]);
    }
    out[line] = result / reduction.divisor;
  }
}

}  // namespace

void reduce_on_host(const Reduction& reduction, double* out) {
  switch (reduction.fold) {
    case Fold::sum: return reduce_with<Fold::sum>(reduction, out);
    case Fold::min: return reduce_with<Fold::min>(reduction, out);
    case Fold::max: return reduce_with<Fold::max>(reduction, out);
  }
}

}  // namespace warplight::ops
