#include "compute/ops/solver/eigs/subspace.hpp"

#include "compute/ops/learning/linear/linear.hpp"

namespace warplight::ops::solver {

Subspace::Subspace(const Dispatcher& dispatcher, const ConstCsrView& matrix, double scale,
                   double top, int width)
    : dispatcher_(dispatcher),
      matrix_(matrix),
      scale_(scale),
      top_(top),
      width_(width),
      block_(dispatcher.array<double>(std::int64_t{matrix.rows} * width)),
      spare_(dispatcher.array<double>(block_.size())) {
  dispatcher.cells({"start"}, matrix.rows, width, ScatterBlock{1, cells_of(block_)});
  find_best_vectors();
}

void Subspace::multiply(double of_product, double of_block, double of_out) const {
  dispatcher_.cells(moving("multiply", 12.0 * matrix_.entries + 3 * block_.bytes()), matrix_.rows,
                    width_,
                    MultiplyBlock{matrix_, cells_of(block_), scale_ * of_product, of_block, of_out,
                                  cells_of(spare_)},
                    4 + 2.0 * matrix_.entries / matrix_.rows);
}

std::vector<double> Subspace::products_with(const Array<double>& other) const {
  std::vector<double> products;
  for (const Sums<1>& sum : dispatcher_.finish_fold(dispatcher_.start_fold(
           moving("multiply vectors", 2 * block_.bytes()), matrix_.rows, width_ * width_,
           MultiplyColumns{cells_of(block_), cells_of(other)})))
    products.push_back(sum.of[0]);
  return products;
}

void Subspace::turn(const std::vector<double>& weights) {
  const Array<double> placed = dispatcher_.upload(weights);
  dispatcher_.cells(moving("turn vectors", 2 * block_.bytes()), matrix_.rows, width_,
                    TurnBlock{cells_of(block_), placed.data(), cells_of(spare_)}, 2.0 * width_);
  std::swap(block_, spare_);
}

// From the eigenvectors of the vectors' own products, each time with half the digits that are lost.
void Subspace::orthonormalise() {
  constexpr int kMostPasses = 6;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    SquareMatrix products{width_, products_with(block_)};
    std::vector<double> lengths(width_);
    for (int i = 0; i < width_; ++i) lengths[i] = std::sqrt(greater(products(i, i), 1e-300));
    for (int i = 0; i < width_ * width_; ++i)
      products.numbers[i] /= lengths[i / width_] * lengths[i % width_];
    Eigenpairs pairs = eigenpairs_of(std::move(products));
    for (int i = 0; i < width_ * width_; ++i) {
      pairs.vectors.numbers[i] /= lengths[i % width_] * std::sqrt(greater(pairs.values[i / width_],
                                                                          1e-15 * pairs.values[0]));
    }
    turn(pairs.vectors.numbers);
    if (pairs.values.back() > 0.1 * pairs.values.front()) return;
  }
}

void Subspace::find_best_vectors() {
  orthonormalise();
  multiply(-1, 0, 0);  // So the lowest come first.
  const Eigenpairs pairs = eigenpairs_of({width_, products_with(spare_)});
  turn(pairs.vectors.numbers);
  values_ = pairs.values;
  for (double& value : values_) value = 0 - value;
  multiply(1, 0, 0);
  const Array<double> placed = dispatcher_.upload(values_);
  misfits_.clear();
  for (const Sums<1>& sum : dispatcher_.finish_fold(dispatcher_.start_fold(
           moving("measure residuals", 2 * block_.bytes()), matrix_.rows, width_,
           MeasureMisfit{cells_of(block_), cells_of(spare_), placed.data()})))
    misfits_.push_back(std::sqrt(sum.of[0]));
}

int Subspace::improve(int wanted, int most_products) {
  constexpr double kHighestDegree = 400;
  // The lowest vector may gain e^12 on the last, and no more, or it would drown the others.
  constexpr double kMostGain = 12;
  // Where many eigenvalues are equal, the block's last is no further in than the last wanted one.
  const double last = values_[wanted - 1];
  const double cut =
      greater(values_.back(), last + (top_ - last) * std::pow(1 / kHighestDegree, 2));
  const double centre = (top_ + cut) / 2;
  const double half = greater((top_ - cut) / 2, 1e-9);
  const double growth = std::acosh(greater((centre - values_.front()) / half, 1.0));
  const int degree = static_cast<int>(clamp_to(kMostGain / greater(growth, 1e-9), 1.0,
                                               lesser<double>(kHighestDegree, most_products)));
  dispatcher_.timed(moving("filter", degree * (12.0 * matrix_.entries + 3 * block_.bytes())), [&] {
    for (int term = 0; term < degree; ++term) {
      const double factor = (term == 0 ? 1 : 2) / half;
      multiply(factor, -factor * centre, term == 0 ? 0 : -1);
      std::swap(block_, spare_);
    }
  });
  find_best_vectors();
  return degree;
}

void Subspace::write(const Cells& to) const {
  std::vector<double> weights(std::size_t{1} * to.columns * width_);
  for (int i = 0; i < to.columns; ++i) weights[i * width_ + i] = 1;
  const Array<double> placed = dispatcher_.upload(weights);
  dispatcher_.cells({"turn vectors"}, to.rows, to.columns,
                    TurnBlock{cells_of(block_), placed.data(), to});
}

}  // namespace warplight::ops::solver
