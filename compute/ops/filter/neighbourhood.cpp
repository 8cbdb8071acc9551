#include "compute/ops/filter/neighbourhood.hpp"

#include <array>
#include <cstring>

#include "compute/cuda/kernel/tensor_cores.hpp"

namespace warplight::ops {
namespace {

void copy_padded_row(const ConstView& in, int y, int margin, Border border, std::byte* to) {
  const std::size_t pixel = in.channels * size_of(in.dtype);
  const int row = inside(y, in.height, border);
  const auto copy = [&](int x, int source, int count) {
    if (row < 0 || source < 0) {
      std::memset(to + (x + margin) * pixel, 0, count * pixel);
    } else {
      std::memcpy(to + (x + margin) * pixel, in.row(row) + source * pixel, count * pixel);
    }
  };
  copy(0, 0, in.width);
  for (int i = 0; i < margin; ++i) {
    for (const int x : {-1 - i, in.width + i}) copy(x, inside(x, in.width, border), 1);
  }
}

TestCases cases_of_sizes(const std::vector<std::string>& settings,
                         const std::vector<std::pair<int, int>>& sizes) {
  return [=] {
    CaseList cases;
    for (const std::string& setting : settings) {
      for (const auto& [width, height] : sizes) {
        const std::size_t turn = cases.size();
        const DType dtype = std::array{DType::u8, DType::u16, DType::f32}[turn % 3];
        const auto channels = static_cast<int>(4 - turn % 4);
        const Alpha alpha = channels % 2 == 0 && turn % 8 >= 4 ? Alpha::straight : Alpha::none;
        cases.push_back(noise_case(with_each_border({setting})[(turn + turn / 4) % 4],
                                   {Shape::image(dtype, width, height, channels)},
                                   {.alpha = alpha}));
      }
    }
    return cases;
  };
}

}  // namespace

Parameter window_radius_parameter(int initial, int most) {
  return integer("radius", initial)
      .range(1, most)
      .slider(1, lesser(most / 5, 50))
      .unit("px")
      .help("The window is a square of side 2 × radius + 1.");
}

Layout signed_layout(const Request& request) {
  Layout layout = request.layout();
  layout.shape.dtype = DType::f32;
  layout.facts.role = Role::measurement;
  return layout;
}

void pass_alpha_on(const ConstView& in, const View& out, int colours) {
  if (colours == in.channels) return;
  const float divisor = full_scale(in.dtype) / full_scale(out.dtype);
  with_pixel_type(in.dtype, [&]<class T>(T) {
    for_each_row(in, [=](int y) {
      for (int i = colours; i < in.row_samples(); i += in.channels) {
        set_number(out.row(y), out.dtype, i, in.row<T>(y)[i] / divisor);
      }
    });
  });
}

void for_each_padded_strip(const Call& call, int margin, double sample_cost,
                           const std::function<void(const ConstView&, int)>& work) {
  const ConstView in = call.in();
  const Border border = border_of(call);
  // Thin strips stay in the cache, and narrow images need tall ones to be worth a call.
  const int rows = std::max({32, 4 * margin, 16'384 / in.row_samples()});
  const int strips = divide_up(in.height, rows);
  const double strip_cost = sample_cost * rows * in.row_samples();
  // Each turn gives every thread at least one strip, and takes about a tenth of a second.
  const int turn = thread_count() * static_cast<int>(clamp_to(3e8 / strip_cost, 1.0, 1e3));
  for (int done = 0; done < strips; done += turn) {
    call.progress(1.0 * done / strips);
    for_each_band(lesser(turn, strips - done), strip_cost, [&](int first, int end) {
      const Storage storage = Storage::allocate(Shape::image(
          in.dtype, in.width + 2 * margin, lesser(rows, in.height) + 2 * margin, in.channels));
      for (int top = (done + first) * rows; top < (done + end) * rows; top += rows) {
        const View padded = storage.view().band(0, lesser(rows, in.height - top) + 2 * margin);
        for (int y = 0; y < padded.height; ++y) {
          copy_padded_row(in, top - margin + y, margin, border, padded.row(y));
        }
        work(padded, top);
      }
    });
  }
}

void fold_exactly(const ConstView& in, const View& out, int radius, Border border, double start,
                  const std::function<double(double, double, int)>& fold) {
  const auto pass = [&](const ConstView& from, const View& to, int step_x, int step_y) {
    set_each_sample(to, [&](int x, int y, int c) {
      double so_far = start;
      for (int i = -radius; i <= radius; ++i) {
        so_far = fold(so_far, reference_sample(from, x + i * step_x, y + i * step_y, c, border),
                      i + radius);
      }
      return so_far;
    });
  };
  const Storage across =
      Storage::allocate(Shape::image(DType::f64, in.width, in.height, in.channels));
  pass(in, across.view(), 1, 0);
  pass(across.view(), out, 0, 1);
}

TestCases small_image_cases(const std::vector<std::string>& settings) {
  return cases_of_sizes(settings, {{1, 1}, {37, 1}, {1, 41}, {33, 9}, {41, 35}});
}

TestCases long_image_cases(const std::vector<std::string>& settings) {
  return cases_of_sizes(settings, {{300, 11}, {9, 150}, {70, 33}});
}

TestCases byte_image_cases(const std::vector<std::string>& settings) {
  return [settings] {
    CaseList cases;
    for (const std::string& one : with_each_border(settings)) {
      const std::size_t turn = cases.size();
      const auto channels = static_cast<std::int64_t>((turn + turn / 4) % 4 + 1);
      cases.push_back(noise_case(one, {Shape::image(DType::u8, 139, 70, channels)}));
    }
    return cases;
  };
}

Variant on_tensor_cores(const Variant& variant) {
  return variant
      .needs("a u8 image",
             [](const Request& request) { return request.shape().dtype == DType::u8; })
      .needs({"compute capability 9.0, and a build for such a card",
              [](const Request&, [[maybe_unused]] const DeviceInfo& device) {
                if constexpr (kBuiltWithCuda)
                  return cuda::built_capability_for(device.compute_capability) == 90;
                return false;
              }});
}

}  // namespace warplight::ops
