#include "compute/ops/tone/pointwise/pointwise.hpp"

namespace warplight::ops::tone {
namespace {

using MapRun = std::function<void(const SampleRun&)>;

constexpr auto kOnes = [] {
  std::array<float, Planes::kPixels> ones{};
  ones.fill(1);
  return ones;
}();

template <class T, int Channels>
WARPLIGHT_VECTORISED void split_channels(const T* __restrict from, int count, float scale,
                                         Planes& __restrict planes) {
  for (int i = 0; i < count; ++i) {
    for (int c = 0; c < Channels; ++c) {
      planes.at[c][i] = static_cast<float>(from[i * Channels + c]) * scale;
    }
  }
}

template <class T, int Channels>
WARPLIGHT_VECTORISED void join_channels(const Planes& __restrict planes, int count,
                                        T* __restrict to) {
  for (int i = 0; i < count; ++i) {
    for (int c = 0; c < Channels; ++c) {
      to[i * Channels + c] = to_pixel<T>(planes.at[c][i] * full_scale(kDTypeOf<T>));
    }
  }
}

void map_pieces(const Pointwise& job, FunctionTraits traits, const MapRun& map) {
  const bool divides = traits.wants_straight && job.in.alpha == Alpha::premultiplied;
  const bool has_other = job.other.image.data != nullptr;
  const int colours = job.in.colours();
  for_each_piece(job.in.image, [&](int x, int y, int count) {
    Planes planes;
    Planes others;
    load_planes(job.in.image, x, y, count, traits.wants_stored ? 1 : job.in.unit(), planes);
    if (has_other) load_planes(job.other.image, x, y, count, job.other.unit(), others);
    for (int c = 0; c < colours; ++c) {
      float* values = planes.at[c];
      const std::int64_t index = (std::int64_t{y} * job.out.width + x) * job.out.channels + c;
      for (int i = 0; divides && i < count; ++i) values[i] /= coverage_of(planes.at[colours][i]);
      map({values,
           has_other ? others.at[job.other.colours() == 1 ? 0 : c] : kOnes.data(),
           job.other.has_alpha() ? others.at[job.other.colours()] : kOnes.data(),
           count,
           job.out.channels,
           {.x = x, .y = y, .index = index}});
      for (int i = 0; divides && i < count; ++i) values[i] *= coverage_of(planes.at[colours][i]);
    }
    store_planes(job.out, x, y, count, planes);
  });
}

/// Maps one pixel of every level, and then looks the image's samples up in the result.
template <class From, class To>
void map_by_table(const Pointwise& job, FunctionTraits traits, const MapRun& map) {
  constexpr int kLevels = 1 << 8 * sizeof(From);
  const int group = job.in.image.channels;
  std::vector<From> levels(kLevels * group);
  for (int i = 0; i < kLevels * group; ++i) levels[i] = static_cast<From>(i / group);
  std::vector<To> table(levels.size());
  const ConstView ramp{reinterpret_cast<std::byte*>(levels.data()), kDTypeOf<From>, kLevels, 1,
                       group};
  const View mapped{reinterpret_cast<std::byte*>(table.data()), kDTypeOf<To>, kLevels, 1, group};
  map_pieces({{ramp, job.in.alpha}, mapped}, traits, map);

  for_each_band(job.out.height, job.out.row_samples(), [&](int first, int end) {
    const To* results = table.data();
    const int count = job.out.row_samples();
    const int step = group;
    for (int y = first; y < end; ++y) {
      const From* from = job.in.image.row<From>(y);
      To* to = job.out.row<To>(y);
      for (int c = 0; c < step; ++c) {
        for (int i = c; i < count; i += step) to[i] = results[from[i] * step + c];
      }
    }
  });
}

}  // namespace

void load_planes(const ConstView& image, int x, int y, int count, float scale, Planes& planes) {
  with_pixel_type(image.dtype, [&]<class T>(T) {
    with_channel_count(image.channels, [&](auto channels) {
      split_channels<T, channels>(image.row<T>(y) + x * channels, count, scale, planes);
    });
  });
}

void store_planes(const View& image, int x, int y, int count, const Planes& planes) {
  with_pixel_type(image.dtype, [&]<class T>(T) {
    with_channel_count(image.channels, [&](auto channels) {
      join_channels<T, channels>(planes, count, image.row<T>(y) + x * channels);
    });
  });
}

void for_each_piece(const ConstView& image, const std::function<void(int, int, int)>& work) {
  for_each_band(image.height, image.row_samples() * 4.0, [&](int first, int end) {
    for (int y = first; y < end; ++y) {
      for (int x = 0; x < image.width; x += Planes::kPixels) {
        work(x, y, std::min(Planes::kPixels, image.width - x));
      }
    }
  });
}

void map_on_cpu(Pointwise job, FunctionTraits traits, const MapRun& map) {
  ConstView& in = job.in.image;
  const bool same_channels =
      job.other.image.data == nullptr || job.other.image.channels == in.channels;
  if (!job.in.has_alpha() && !job.other.has_alpha() && same_channels) {
    // All samples are treated alike, so the channels need not be taken apart.
    const auto flatten = [](auto& view) { view.width *= std::exchange(view.channels, 1); };
    flatten(in);
    flatten(job.other.image);
    flatten(job.out);
  }
  const bool has_few_levels =
      is_integer(in.dtype) && static_cast<float>(in.samples()) > 4 * full_scale(in.dtype);
  if (!traits.is_curve || !has_few_levels || job.in.alpha == Alpha::premultiplied) {
    return map_pieces(job, traits, map);
  }
  with_pixel_type(job.out.dtype, [&]<class To>(To) {
    if (in.dtype == DType::u8) return map_by_table<std::uint8_t, To>(job, traits, map);
    map_by_table<std::uint16_t, To>(job, traits, map);
  });
}

Pointwise pointwise_of(const Call& call) {
  Pointwise job{{call.in(), call.facts().alpha}, call.out()};
  if (call.input_count() > 1) job.other = {call.in(1), call.facts(1).alpha};
  return job;
}

std::vector<Variant> pointwise_variants(void (*run)(Call&)) {
  return cpu_and_gpu(run, "A loop on all cores; a curve of integers becomes a table.", "tuned",
                     "Each thread loads four pixels at once, and works on them in registers.");
}

TestCases tone_cases(const std::vector<std::string>& settings, int inputs) {
  TestCases cases = image_cases(settings, inputs);
  for (const std::string& setting : settings) {
    const Shape shape = Shape::image(DType::f32, 33, 9, cases.size() % 2 == 0 ? 2 : 4);
    cases.push_back(
        noise_case(setting, std::vector(inputs, shape), {.alpha = Alpha::premultiplied}));
  }
  return cases;
}

}  // namespace warplight::ops::tone
