#include "app/cli/suites/suites.hpp"
#include "compute/core/value/noise.hpp"
#include "compute/engine/measure/benchmark.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::cli {
namespace {

using Specs = std::vector<std::string>;

struct NamedJob {
  std::string name;
  std::string input;
  Specs specs;
};

std::vector<NamedJob> named_jobs() {
  const Specs count = {"gaussian:sigma=2", "threshold:method=otsu", "label", "regions"};
  const Specs grade = {"levels:gamma=1.2", "gamma:gamma=0.9", "invert"};
  Specs develop = {"gaussian:sigma=1", "unsharp:sigma=1"};
  develop.insert(develop.end(), grade.begin(), grade.end());
  return {
      {"photo unsharp", "photo", {"unsharp:sigma=1.5"}},
      {"photo bilateral", "photo", {"bilateral:sigma_space=3"}},
      {"photo nlmeans", "photo", {"nlmeans"}},
      {"photo gaussian sigma=16", "photo", {"gaussian:sigma=16"}},
      {"photo gaussian sigma=48", "photo", {"gaussian:sigma=48"}},
      {"photo box radius=100", "photo", {"box:radius=100"}},
      {"photo erode radius=100", "photo", {"erode:radius=100"}},
      {"photo median radius=7", "photo", {"median:radius=7"}},
      {"photo convolve 9x9", "photo", {"convolve:with=9x9,normalize=true"}},
      {"photo convolve 63x63", "photo", {"convolve:with=63x63,normalize=true"}},
      {"photo shrink to a quarter", "photo", {"resize:scale=0.25"}},
      {"photo straighten bicubic", "photo", {"rotate:degrees=3,filter=bicubic"}},
      {"photo clahe", "photo", {"clahe"}},
      {"photo canny", "grey", {"canny"}},
      {"chain tone", "photo", grade},
      {"chain develop", "photo", develop},
      {"small one step", "small", {"gaussian:sigma=1"}},
      {"small chain", "small", {"gaussian:sigma=1", "median:radius=1", "erode:radius=1"}},
      {"small develop", "small", develop},
      {"cells median radius=5", "cells", {"median:radius=5"}},
      {"cells median radius=15", "cells", {"median:radius=15"}},
      {"cells tophat radius=25", "cells", {"tophat:radius=25"}},
      {"cells label", "cells mask", {"label"}},
      {"cells distance", "cells mask", {"distance"}},
      {"cells watershed", "cells mask", {"watershed"}},
      {"chain count cells", "cells", count},
      {"volume gaussian sigma=2", "volume", {"gaussian:sigma=2"}},
      {"volume median radius=1", "volume", {"median:radius=1"}},
      {"volume erode radius=3", "volume", {"erode:radius=3"}},
      {"volume rotate about y", "volume", {"rotate:degrees=30,axis=y"}},
      {"volume label", "volume mask", {"label"}},
      {"volume distance", "volume mask", {"distance"}},
      {"volume count cells", "volume", count},
      {"matmul fp8", "matrix", {"matmul:with=matrix,precision=fp8"}},
  };
}

Pipeline steps_of(const Specs& specs) {
  session::Document document;
  for (const std::string& spec : specs) document.insert(parse_spec(spec));
  return document.steps;
}

/// Each is made when a job first asks for it.
class Inputs {
 public:
  explicit Inputs(Device* gpu) : gpu_(gpu) {}

  Value named(const std::string& name) {
    if (!made_.contains(name)) made_.emplace(name, make(name));
    return made_.at(name);
  }

 private:
  Value through(Value input, const Specs& specs) const {
    const engine::Outcome outcome = engine::Executor(ops::catalog(), gpu_, {.keep_steps = false})
                                        .run({std::move(input), steps_of(specs)});
    outcome.require_success();
    return outcome.result;
  }

  Value make(const std::string& name) {
    const auto field = [](int width, int height, int channels) {
      return Shape::image(DType::f32, width, height, channels);
    };
    // Blurred noise lies close to a half. A quarter of it is above these levels, in blobs that
    // touch.
    if (name == "cells mask")
      return through(noise_of(field(8192, 8192, 1), 1),
                     {"gaussian:sigma=8", "threshold:value=0.5071"});
    if (name == "volume mask")
      return through(noise_of(field(512, 512, 1).stacked(1, 512), 1),
                     {"gaussian:sigma=4", "threshold:value=0.5038"});
    if (name == "cells" || name == "volume")
      return through(named(name + " mask").with_facts({}),
                     {"convert", "gaussian:sigma=1.5", "multiply:value=0.03", "add:value=0.005",
                      "noise:sigma=0.0006", "convert:dtype=u16"});
    if (name == "photo")
      return through(noise_of(field(7680, 4320, 3), 1),
                     {"gaussian:sigma=20", "levels:black=0.487,white=0.513", "noise:sigma=0.025",
                      "convert:dtype=u8"});
    if (name == "grey") return through(named("photo"), {"channel:index=1"});
    if (name == "small") return through(named("photo"), {"crop:width=512,height=512"});
    if (name == "matrix") return through({}, {"random:rows=8192,cols=8192"});
    return through({},
                   {fmt::format("random:rows={0},cols={0},distribution=uniform", std::stoi(name))});
  }

  Device* gpu_;
  std::map<std::string, Value> made_;
};

}  // namespace

void time_jobs(SuiteRun& run) {
  Device* gpu = run.device().gpu.get();
  Inputs inputs(gpu);
  for (const auto& [name, input, specs] : named_jobs()) {
    if (!run.wants(name)) continue;
    const engine::Job job{inputs.named(input), steps_of(specs),
                          [&](const std::string& other) { return inputs.named(other); }};
    run.add(name, {{"auto", engine::measure_total(ops::catalog(), job, gpu).median}});
  }
}

}  // namespace warplight::cli
