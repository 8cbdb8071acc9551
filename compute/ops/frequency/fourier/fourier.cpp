#include "compute/ops/frequency/fourier/fourier.hpp"

#include <numbers>
#include <numeric>

#include "compute/cuda/libraries/installed.hpp"

namespace warplight::ops::frequency {

Fourier::Fourier(Call& call, DType real, int rows, int cols,
                 [[maybe_unused]] std::initializer_list<FftKind> kinds, int planes)
    : call_(call),
      dispatcher_(dispatcher_of(call)),
      real_(Shape::matrix(real, rows, cols).stacked(1, planes)) {
  if constexpr (kBuiltWithCuda) {
    if (!dispatcher_.is_gpu()) return;
    std::size_t work_bytes = 1;
    for (const FftKind kind : kinds) {
      const cuda::Fft plan(dispatcher_.queue(), kind, real == DType::f64, planes, rows, cols);
      work_bytes = std::max(work_bytes, plan.work_bytes());
      plans_.emplace(kind, plan);
    }
    work_ = dispatcher_.queue().scratch<std::byte>(work_bytes);
  }
}

View Fourier::real_grid() { return grids_.emplace_back(call_.temporary(real_)).view(); }

View Fourier::half_spectrum() {
  const DType dtype = real_.dtype == DType::f64 ? DType::c128 : DType::c64;
  const Shape shape = Shape::matrix(dtype, real_.rows, real_.cols / 2 + 1).stacked_like(real_);
  return grids_.emplace_back(call_.temporary(shape)).view();
}

void Fourier::transform(FftKind kind, const ConstView& from, const View& to) {
  const bool forward = kind == FftKind::forward || kind == FftKind::real_to_half;
  if constexpr (kBuiltWithCuda) {
    if (dispatcher_.is_gpu()) {
      const bool complex = is_complex(from.dtype) && is_complex(to.dtype);
      const Cost cost{from.bytes() + to.bytes(), (complex ? 2 : 1) * real_flops(), real_.dtype};
      return dispatcher_.timed({forward ? "cuFFT forward" : "cuFFT inverse", cost},
                               [&] { plans_.at(kind).run(from.data, to.data, work_); });
    }
  }
  call_.phase(forward ? "forward transform" : "inverse transform");
  transform_on_cpu(kind, {from, real_.planes}, {to, real_.planes});
}

float Fourier::transform_channel(const ConstView& image, int channel, const View& plane,
                                 const View& half) {
  const auto transform_with = [&](float stand_in, bool counts) {
    compute(TakeChannel{{plane}, {image, call_.shape().planes}, channel, stand_in, counts},
            image.bytes());
    transform(FftKind::real_to_half, plane, half);
  };
  // The first cell of a spectrum is the sum of the plane.
  const auto sum = [&] { return dispatcher_.read(half.row<float>(0)); };
  transform_with(NAN, false);
  if (is_integer(image.dtype) || !std::isnan(sum())) return 0;
  transform_with(0, true);
  const float count = greater(sum(), 1.0F);
  transform_with(0, false);
  const float mean = sum() / count;
  transform_with(mean, false);
  return mean;
}

double Fourier::real_flops() const { return fft_flops(static_cast<double>(real_.samples())) / 2; }

std::vector<Variant> fourier_variants(void (*run)(Call&), std::string cpu_idea,
                                      std::string gpu_idea) {
  std::vector<Variant> variants =
      cpu_and_gpu(run, std::move(cpu_idea), "cufft", std::move(gpu_idea));
  variants.back() = variants.back().needs(library_need<cuda::has_cufft>("cuFFT"));
  return variants;
}

double fft_flops(double cells) { return 5 * cells * std::log2(cells); }

void keep_alpha(Call& call, Fourier& fourier) {
  const int last = call.shape().channels - 1;
  if (last < colour_channels(call.layout())) return;
  fourier.compute(PutChannel{{call.out()}, call.in(), last}, call.in().bytes());
}

ExactGrid transform_exactly(ExactGrid grid, int cols, int sign, int planes) {
  // Each pass transforms the axis that varies fastest, and makes it the slowest.
  const auto cells = static_cast<int>(grid.size());
  for (const int length : {cols, cells / cols / planes, planes}) {
    const int lines = cells / length;
    ExactGrid roots(length);
    for (int i = 0; i < length; ++i) {
      roots[i] = std::polar(1.0, sign * 2 * std::numbers::pi * i / length);
    }
    ExactGrid turned(grid.size());
    for (int line = 0; line < lines; ++line) {
      for (std::int64_t k = 0; k < length; ++k) {
        for (int i = 0; i < length; ++i) {
          turned[k * lines + line] += grid[line * length + i] * roots[k * i % length];
        }
      }
    }
    grid = std::move(turned);
  }
  return grid;
}

ExactGrid exact_grid_of(const ConstView& view) {
  ExactGrid grid;
  for (int y = 0; y < view.height; ++y) {
    for (int x = 0; x < view.width; ++x) {
      const auto [real, imag] = complex_at(view.row(y), view.dtype, x * view.channels);
      grid.emplace_back(real, imag);
    }
  }
  return grid;
}

ExactGrid filled_grid_of(const ConstView& image, int channel) {
  ExactGrid grid;
  std::vector<std::size_t> gaps;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const bool is_gap = !is_data(image.at<float>(x, y, channel));
      if (is_gap) gaps.push_back(grid.size());
      grid.emplace_back(is_gap ? 0 : image.at(x, y, channel));
    }
  }
  const auto count = static_cast<double>(std::max<std::size_t>(grid.size() - gaps.size(), 1));
  const std::complex<double> mean = std::reduce(grid.begin(), grid.end()) / count;
  for (const std::size_t gap : gaps) grid[gap] = mean;
  return grid;
}

TestCases frequency_cases(const std::vector<std::string>& settings) {
  return [=] {
    CaseList cases;
    for (const std::string& setting : settings) {
      for (const Shape& shape :
           {Shape::image(DType::u8, 1, 1, 1), Shape::image(DType::u16, 32, 1, 2),
            Shape::image(DType::f32, 1, 9, 1), Shape::image(DType::f32, 33, 9, 3),
            Shape::image(DType::u16, 140, 17, 1)}) {
        cases.push_back(noise_case(setting, {shape}));
      }
      cases.push_back(
          noise_case(setting, {Shape::image(DType::u8, 33, 9, 4)}, {.alpha = Alpha::straight}));
    }
    return cases;
  };
}

}  // namespace warplight::ops::frequency
