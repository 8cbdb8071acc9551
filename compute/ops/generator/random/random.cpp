#include <numeric>

#include "compute/ops/generator/parameters.hpp"
#include "compute/ops/generator/random/engines.hpp"

namespace warplight::ops {
namespace {

RandomEngine engine_of(const Request& request) {
  return request.arguments().choice<RandomEngine>("engine");
}

/// A step's settings, with the table that a Poisson distribution needs.
class RandomJob {
 public:
  explicit RandomJob(const Call& call)
      : fill_{call.out(),
              call.arguments().integer<std::uint64_t>("seed"),
              {call.arguments().choice<Distribution>("distribution")}} {
    if (fill_.sampler.distribution == Distribution::poisson)
      tabulate(call.arguments().real("rate"));
  }

  const RandomFill& fill() const { return fill_; }

 private:
  // Counts further from the mean than `reach` are rarer than one word in 2³².
  void tabulate(double rate) {
    const double reach = 7 * std::sqrt(rate) + 12;
    const int least = static_cast<int>(greater(rate - reach, 0.0));
    std::vector<double> odds = {1};
    for (int count = least + 1; count < rate + reach; ++count) {
      odds.push_back(odds.back() * rate / count);
    }
    std::partial_sum(odds.begin(), odds.end(), odds.begin());
    for (const double below : odds) {
      const double step = std::round(below / odds.back() * 0x1p32);
      if (step < 0x1p32) steps_.push_back(static_cast<std::uint32_t>(step));
    }
    fill_.sampler = {Distribution::poisson, steps_.data(), static_cast<int>(steps_.size()), least};
  }

  RandomFill fill_;
  std::vector<std::uint32_t> steps_;
};

template <class T>
void fill_with_draws(const RandomFill& fill, RandomEngine engine) {
  constexpr std::int64_t kLanes = 16 / sizeof(T);
  constexpr double kDrawCost = 200;
  const std::int64_t count = fill.out.samples();
  const auto store = [&](std::int64_t place, const RandomBits& bits) {
    if (place * kLanes >= count) return;
    T numbers[kLanes];
    fill.sampler.draw(bits, numbers);
    std::copy_n(numbers, lesser(kLanes, count - place * kLanes),
                fill.out.row<T>(0) + place * kLanes);
  };
  const std::int64_t draws = divide_up(count, kLanes);
  if (engine == RandomEngine::philox) {
    return for_each_span(draws, kDrawCost, [&](std::int64_t first, std::int64_t end) {
      for (std::int64_t place = first; place < end; ++place) store(place, philox(fill.seed, place));
    });
  }
  const auto run_streams = [&](std::int64_t first, std::int64_t end) {
    for (std::int64_t stream = first; stream < end; ++stream) {
      Xorwow xorwow(philox(fill.seed, stream));
      for (int i = 0; i < kDrawsPerStream; ++i) store(place_of_draw(stream, i), xorwow.next());
    }
  };
  for_each_span(streams_for(draws), kDrawCost * kDrawsPerStream, run_streams);
}

void random_on_cpu(Call& call) {
  const RandomJob job(call);
  const RandomFill& fill = job.fill();
  if (engine_of(call) != RandomEngine::sobol) {
    return with_real_type(fill.out.dtype,
                          [&]<class T>(T) { fill_with_draws<T>(fill, engine_of(call)); });
  }
  const SobolDirections& directions = sobol_directions();
  std::vector<std::uint32_t> shifts(fill.out.width);
  for (int x = 0; x < fill.out.width; ++x) shifts[x] = philox(fill.seed, x).words[0];
  set_each_sample(fill.out, [&](int x, int y, int) {
    return fill.sampler.quantile(directions.coordinate(y, x) ^ shifts[x]);
  });
}

void random_on_gpu(Call& call, cuda::Queue& queue) {
  const RandomJob job(call);
  switch (engine_of(call)) {
    case RandomEngine::philox: return launch_philox(queue, job.fill());
    case RandomEngine::xorwow: return launch_xorwow(queue, job.fill());
    case RandomEngine::sobol: return launch_sobol(queue, job.fill(), sobol_directions());
  }
}

std::vector<Layout> random_layout(const Request& request) {
  const int columns = request.arguments().integer("cols");
  if (engine_of(request) == RandomEngine::sobol && columns > SobolDirections::kDimensions) {
    throw Error(
        "each column is one of Sobol's dimensions, of which there are {}, not {}; use fewer "
        "columns or engine=philox",
        SobolDirections::kDimensions, columns);
  }
  return {numbers_layout(
      Shape::matrix(generated_type(request), request.arguments().integer("rows"), columns))};
}

TestCases random_cases() {
  std::vector<std::string> settings = {"rows=1,cols=1", "rows=3,cols=1,seed=8589934599",
                                       "rows=9,cols=7,distribution=poisson,rate=50000"};
  for (const char* engine : {"philox", "xorwow", "sobol"}) {
    for (const char* distribution : {"normal", "uniform", "lognormal", "poisson"}) {
      settings.push_back(fmt::format("rows=67,cols=45,seed={},engine={},distribution={}",
                                     settings.size(), engine, distribution));
    }
  }
  return generator_cases(settings);
}

}  // namespace

Operation random_matrix() {
  return {
      .name = "random",
      .title = "Random matrix",
      .summary = "Makes a matrix of random numbers.",
      .parameters =
          {side_parameter("rows", 1024, "The number of rows."),
           side_parameter("cols", 1024, "The number of columns."),
           choice("distribution", {"normal", "uniform", "lognormal", "poisson"})
               .help(
                   "Normal has mean 0 and deviation 1, lognormal is e to that power, uniform lies "
                   "between 0 and 1, and poisson counts events."),
           draw_seed_parameter(), generated_type_parameter("f32"),
           choice("engine", {"philox", "xorwow", "sobol"})
               .help("The source of the bits. With sobol, each row is a point of an evenly spread "
                     "sequence in up to 1024 dimensions, shifted by the seed."),
           real("rate", 4)
               .only_with("distribution", {"poisson"})
               .range(0.001, 1e6)
               .slider(0.1, 100)
               .logarithmic()
               .help("The mean of the poisson distribution.")},
      .layout = random_layout,
      .cases = random_cases(),
      .workloads = {{"random normal n=2^27 f32", {"rows=16384,cols=8192"}}},
      .variants = {cpu(random_on_cpu, "The same generators, written out, on all cores."),
                   gpu<random_on_gpu>("tuned",
                                      "cuRAND's generators run inside the kernel, so only the "
                                      "finished numbers reach memory.")},
  };
}

}  // namespace warplight::ops
