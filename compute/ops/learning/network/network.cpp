#include "compute/ops/learning/network/network.hpp"

namespace warplight::ops {
namespace {

constexpr int kRows = 4;
constexpr int kColumns = 16;

/// The sums stay in vector registers. It reads up to a whole block past the last column.
WARPLIGHT_VECTORISED void multiply_block(const LayerProduct product, int left) {
  for (int top = 0; top < product.rows; top += kRows) {
    float sums[kRows][kColumns] = {};
    for (int k = 0; k < product.inner; ++k) {
      const float* line = product.b.data + std::int64_t{k} * product.b.down + left;
      for (int y = 0; y < kRows; ++y) {
        const float weight = product.a.at(lesser(top + y, product.rows - 1), k);
#pragma omp simd
        for (int x = 0; x < kColumns; ++x) sums[y][x] += weight * line[x];
      }
    }
    for (int y = 0; y < lesser(kRows, product.rows - top); ++y) {
      for (int x = 0; x < lesser(kColumns, product.columns - left); ++x)
        product.store(top + y, left + x, sums[y][x]);
    }
  }
}

/// Both operands run along the inner dimension.
WARPLIGHT_VECTORISED void multiply_row(const LayerProduct product, int row) {
  const float* a = product.a.data + std::int64_t{row} * product.a.down;
  for (int column = 0; column < product.columns; ++column) {
    const float* b = product.b.data + std::int64_t{column} * product.b.across;
    float sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(32)
    for (int k = 0; k < product.inner; ++k) sum += a[k] * b[k];
    product.store(row, column, sum);
  }
}

}  // namespace

Perceptron::Perceptron(const Dispatcher& dispatcher, const Model& model, int most_rows)
    : dispatcher_(dispatcher),
      widths_(model.widths),
      starts_(1),
      // An odd number of cache lines, so that the units do not compete for the same few sets.
      pitch_(round_up(most_rows, 2 * kColumns) + kColumns),
      weights_(dispatcher.upload(std::vector<float>(model.weights.begin(), model.weights.end()))) {
  for (std::size_t layer = 0; layer < widths_.size(); ++layer) {
    const std::int64_t numbers = std::int64_t{widths_[layer]} * pitch_;
    units_.push_back(dispatcher.is_gpu() ? dispatcher.array<float>(numbers + pitch_)
                                         : dispatcher.zeros<float>(numbers + pitch_));
    dispatcher.each({"clear"}, pitch_, SetOnes{units_.back().data() + numbers}, 1);
    if (layer > 0) starts_.push_back(starts_.back() + widths_[layer] * (widths_[layer - 1] + 1));
  }
}

void Perceptron::multiply(const char* name, const LayerProduct& product) const {
  const cuda::Label label{name, {.flops = 2.0 * product.rows * product.columns * product.inner}};
  if constexpr (kBuiltWithCuda) {
    if (dispatcher_.is_gpu()) return launch_layer_product(dispatcher_.queue(), label, product);
  }
  const bool is_blocked = product.b.across == 1;
  const int parts = is_blocked ? divide_up(product.columns, kColumns) : product.rows;
  dispatcher_.timed(label, [&] {
    for_each_band(parts, label.cost.flops / 16 / parts, [&](int first, int end) {
      for (int part = first; part < end; ++part)
        is_blocked ? multiply_block(product, part * kColumns) : multiply_row(product, part);
    });
  });
}

void Perceptron::read(const Design& design, const Batch& batch) const {
  dispatcher_.cells({"read a batch"}, batch.count, design.count,
                    ReadBatch{design, batch, inputs(), pitch_});
}

void Perceptron::forward(int rows) const {
  for (std::size_t layer = 1; layer < widths_.size(); ++layer) {
    const int inputs = widths_[layer - 1] + 1;
    multiply("forward", {{weights_.data() + starts_[layer - 1], inputs, 1},
                         {units_[layer - 1].data(), pitch_, 1},
                         units_[layer].data(),
                         pitch_,
                         widths_[layer],
                         rows,
                         inputs,
                         layer + 1 < widths_.size()});
  }
}

std::vector<Array<float>> Perceptron::room_for_errors() const {
  std::vector<Array<float>> errors;
  for (const int width : std::span(widths_).subspan(1))
    errors.push_back(dispatcher_.zeros<float>(std::int64_t{width} * pitch_));
  return errors;
}

void Perceptron::backward(int rows, const std::vector<Array<float>>& errors,
                          float* gradient) const {
  for (std::size_t layer = widths_.size() - 1; layer > 0; --layer) {
    const int inputs = widths_[layer - 1] + 1;
    const Strided own{errors[layer - 1].data(), pitch_, 1};
    const float* before = units_[layer - 1].data();
    multiply("gradient", {own,
                          {before, 1, pitch_},
                          gradient + starts_[layer - 1],
                          inputs,
                          widths_[layer],
                          inputs,
                          rows});
    if (layer == 1) break;
    multiply("backward", {{weights_.data() + starts_[layer - 1], 1, inputs},
                          own,
                          errors[layer - 2].data(),
                          pitch_,
                          inputs - 1,
                          rows,
                          widths_[layer],
                          false,
                          before});
  }
}

}  // namespace warplight::ops
