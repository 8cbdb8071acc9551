#include "render/data/rasteriser.hpp"

#include "compute/core/facts/colour.hpp"
#include "compute/cuda/dispatch/dispatcher.hpp"

namespace warplight::render {
namespace {

template <class Real>
Scale<Real> scale_of(const Shading& shading) {
  const Range& range = shading.range;
  if (!shading.logarithmic) return {{range.low, range.high}, false};
  return {{std::log10(range.low), std::log10(range.high)}, true};
}

Tints tints_of(const Shading& shading) {
  static_assert(Tints::kMost == Stain::kMostShown);
  if (!shading.stains) return {};
  Tints tints{.count = 0};
  for (const Stain& stain : *shading.stains) {
    const auto part = [&](int shift) {
      return static_cast<float>(stain.colour >> shift & 0xFF) / 255;
    };
    tints.each[tints.count++] = {stain.channel,
                                 static_cast<float>(stain.range.low),
                                 static_cast<float>(1 / (stain.range.high - stain.range.low)),
                                 part(16),
                                 part(8),
                                 part(0)};
  }
  return tints;
}

void rasterise_dense(const Picture& picture, const Shading& shading, Window window,
                     const Canvas& canvas, Device* gpu) {
  std::size_t index = 0;
  double shrink = 1;
  for (; window.step > 2 * shrink && index + 1 < picture.levels.size(); shrink *= 2) ++index;
  window.left /= shrink;
  window.top /= shrink;
  window.step /= shrink;

  const ConstView level = picture.levels[index].view();
  const Shape& shape = picture.shape();
  const Blend blend = shading.style == Style::labels ? Blend::label
                      : keeps_extremes(shape, picture.value.facts()) && window.step > 1
                          ? Blend::magnitude
                          : Blend::area;
  const std::shared_ptr<const ColourTable>& table = shading.profile;
  ColourLookup lookup = table ? table->lookup() : ColourLookup{};
  Memory copy;
  if (table && gpu != nullptr) {
    const auto bytes = std::as_bytes(std::span(table->numbers));
    copy = gpu->allocate(bytes.size());
    gpu->upload(copy->data, bytes.data(), bytes.size());
    lookup = table->lookup(reinterpret_cast<const float*>(copy->data));
  }
  with_reader(level.dtype, [&]<class Read>(Read) {
    Dispatcher(gpu).grid(
        {"display"}, window.width, window.height,
        Resample<Read>{level, shape.cols / shrink, shape.rows / shrink, window,
                       scale_of<typename Read::Real>(shading), blend, shading.alpha,
                       shading.first_channel, shading.colours, canvas, lookup, tints_of(shading)});
  });
}

std::optional<Density> rasterise_sparse(const Picture& picture, const Shading& shading,
                                        const Window& window, const Canvas& canvas, Device* gpu) {
  constexpr int kLargestSideWithValues = 16;
  const ConstCsrView matrix = picture.data().csr();
  // No square is smaller than a pixel, so no entry can fall between two.
  const int side = static_cast<int>(std::clamp(std::ceil(window.step), 1.0, 0x1p30));
  const auto visible = [&](double start, int pixels, int size) {
    const auto square_at = [&](double at) {
      return static_cast<int>(std::clamp(at, 0.0, size - 1.0)) / side;
    };
    return std::pair(square_at(start) * side,
                     square_at(start + pixels * window.step) - square_at(start) + 1);
  };
  const auto [first_row, down] = visible(window.top, window.height, matrix.rows);
  const auto [first_column, across] = visible(window.left, window.width, matrix.cols);

  // The size follows the pane and not the zoom, so that the pool has the block from last time.
  const Memory room =
      Dispatcher(gpu).allocate(sizeof(unsigned) * (window.width + 3) * (window.height + 3));
  const Squares squares{first_row,
                        first_column,
                        side,
                        across,
                        down,
                        side > kLargestSideWithValues,
                        reinterpret_cast<unsigned*>(room->data)};
  const std::size_t count = static_cast<std::size_t>(across) * down;
  if (gpu != nullptr) {
    cuda::queue_of(*gpu).zero(room->data, (count + 1) * sizeof(unsigned));
  } else {
    std::fill_n(squares.data, count + 1, 0);
  }
  const int workers =
      gpu != nullptr ? std::min(matrix.entries / Scatter::kRun + 1, 1 << 20) : thread_count();
  Dispatcher(gpu).grid({"display"}, workers, 1,
                       Scatter{matrix, squares, scale_of<double>(shading), workers},
                       8.0 * matrix.entries / workers);
  Dispatcher(gpu).grid({"display"}, window.width, window.height,
                       PaintSquares{squares, matrix.rows, matrix.cols, window, canvas});
  if (!squares.counts) return std::nullopt;
  return Density{
      side, gpu != nullptr ? cuda::queue_of(*gpu).read(squares.data + count) : squares.data[count]};
}

}  // namespace

std::optional<Density> rasterise(const Picture& picture, const Shading& shading,
                                 const Window& window, const Canvas& canvas, Device* device) {
  Device* gpu = holder_of(picture.data(), device);
  if (picture.shape().kind == Kind::sparse)
    return rasterise_sparse(picture, shading, window, canvas, gpu);
  rasterise_dense(picture, shading, window, canvas, gpu);
  return std::nullopt;
}

}  // namespace warplight::render
