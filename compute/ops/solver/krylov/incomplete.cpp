#include "compute/ops/solver/krylov/incomplete.hpp"

namespace warplight::ops::solver {
namespace {

// Each row waits for earlier ones, so this stays on one core.
class RowByRow final : public IncompleteFactors {
 public:
  RowByRow(const Call& call, const ConstCsrView& pattern, double* values)
      : call_(call), pattern_(pattern), values_(values) {}

  void factorise() override {
    const int* offsets = pattern_.offsets;
    const int* columns = pattern_.columns;
    diagonals_.resize(pattern_.rows);
    inverse_pivots_.resize(pattern_.rows);
    std::vector<int> entry_in_column(pattern_.rows, -1);
    for (int row = 0; row < pattern_.rows; ++row) {
      if (row % 4096 == 0) call_.progress(0);
      // What earlier rows left in the table is recognised by being too small.
      for (int i = offsets[row]; i < offsets[row + 1]; ++i) entry_in_column[columns[i]] = i;
      diagonals_[row] = entry_in_column[row];
      for (int i = offsets[row]; i < diagonals_[row]; ++i) {
        const int above = columns[i];
        const double multiple = values_[i] *= inverse_pivots_[above];
        for (int j = diagonals_[above] + 1; j < offsets[above + 1]; ++j) {
          const int entry = entry_in_column[columns[j]];
          if (entry >= offsets[row]) values_[entry] -= multiple * values_[j];
        }
      }
      inverse_pivots_[row] = 1 / values_[diagonals_[row]];
    }
  }

  void prepare(const double*, double*) override {}

  // The nearest neighbour comes last in each sum, since it has only just been computed.
  void apply(const double* from, double* to) override {
    const int* offsets = pattern_.offsets;
    const int* columns = pattern_.columns;
    for (int row = 0; row < pattern_.rows; ++row) {
      double sum = from[row];
      for (int i = offsets[row]; i < diagonals_[row]; ++i) sum -= values_[i] * to[columns[i]];
      to[row] = sum;
    }
    for (int row = pattern_.rows - 1; row >= 0; --row) {
      double sum = to[row];
      for (int i = offsets[row + 1] - 1; i > diagonals_[row]; --i) {
        sum -= values_[i] * to[columns[i]];
      }
      to[row] = sum * inverse_pivots_[row];
    }
  }

 private:
  const Call& call_;
  ConstCsrView pattern_;
  double* values_;
  std::vector<int> diagonals_;
  std::vector<double> inverse_pivots_;
};

}  // namespace

std::unique_ptr<IncompleteFactors> incomplete_on_cpu(const Call& call, const ConstCsrView& pattern,
                                                     double* values) {
  return std::make_unique<RowByRow>(call, pattern, values);
}

}  // namespace warplight::ops::solver
