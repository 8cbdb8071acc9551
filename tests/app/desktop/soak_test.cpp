// Random edits must leave nothing behind. WARPLIGHT_SOAK_EDITS=10000 makes this the long test, on
// large data and with every operation.

#include <QPixmapCache>
#include <fstream>
#include <iostream>
#include <random>

#include <malloc.h>

#include "compute/core/error.hpp"
#include "compute/core/operation/slider.hpp"
#include "compute/core/value/noise.hpp"
#include "compute/cuda/machine/condition.hpp"
#include "compute/cuda/machine/devices.hpp"
#include "compute/engine/check/conformance.hpp"
#include "compute/ops/operations.hpp"
#include "tests/app/desktop/window.hpp"
#include "tests/support/cost.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

using session::Document;

constexpr int kRounds = 10;

struct Footprint {
  double heap_mb = 0;
  double resident_mb = 0;
  double pools_mb = 0;  ///< Of the GPU, as is the next.
  double driver_mb = 0;
};

class Soak : public Window {
 public:
  ~Soak() override { cuda::set_memory_budget(usual_budget_); }

 protected:
  std::size_t below(std::size_t count) { return random_() % std::max<std::size_t>(count, 1); }

  /// Of the operations that take what the pipeline now gives.
  std::string fitting_operation() {
    const Value& value = window->evaluator().frame()->result;
    std::vector<std::string> names;
    for (const std::string& name : ops::catalog().names()) {
      const auto fits = [&](const Operation* operation) {
        if (!is_long && (operation->can_start_a_pipeline() || operation->family == "user"))
          return false;
        return !value || operation->inputs.empty() ||
               operation->inputs.front().kind == value.shape().kind;
      };
      if (std::ranges::any_of(ops::catalog().overloads(name), fits)) names.push_back(name);
    }
    return names[below(names.size())];
  }

  /// Numbers stay near their defaults, since the ends of some sliders take minutes.
  void change_a_parameter(Step& step) {
    const std::vector<Parameter> all = ops::catalog().parameters(step.operation);
    if (all.empty()) return;
    const Parameter& parameter = all[below(all.size())];
    if (parameter.is_number()) {
      const double usual = number_in(Arguments({&parameter, 1}, {}), parameter);
      const double place =
          place_in_drag(place_along(parameter, usual), static_cast<int>(below(kDragPeriod)));
      step.settings[parameter.name] = number_text(parameter, value_along(parameter, place));
    } else if (!parameter.choices.empty()) {
      step.settings[parameter.name] = parameter.choices[below(parameter.choices.size())];
    }
  }

  void edit_at_random() {
    desktop::Workspace& workspace = window->workspace();
    const Pipeline steps = workspace.document().steps;
    const std::size_t choice = below(20);
    if (window->evaluator().frame()->failure && !steps.empty() && choice % 2 == 0)
      return workspace.remove_step(steps.back().id);
    if (steps.empty() || (choice < 4 && steps.size() < 4))
      return workspace.add_step(fitting_operation());
    const int id = steps[below(steps.size())].id;
    switch (choice) {
      case 4:
      case 5:
      case 6: return workspace.remove_step(id);
      case 7: return workspace.move_step(id, static_cast<int>(below(steps.size())));
      case 8: return workspace.undo();
      case 9: return workspace.redo();
      case 10: return workspace.edit_step(id, "Switch", [](Step& step) { step.enabled ^= true; });
      case 11:
        return workspace.edit("Show", [&](Document& document) {
          document.current = static_cast<int>(below(document.sources.size()));
          document.steps.clear();
        });
      case 12:
        return window->view_bar().set_comparison({static_cast<render::Arrangement>(below(4))});
      default: workspace.edit_step(id, "Change", [&](Step& step) { change_a_parameter(step); });
    }
  }

  /// Shows a document, and has the pools give their idle blocks back.
  void show_alone(const Document& shown) {
    constexpr std::size_t kTooMuch = std::size_t{1} << 50;
    window->workspace().edit("Start again", [&](Document& document) { document = shown; });
    settle();
    wait_for([&] { return !window->evaluator().is_active(); });
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    EXPECT_THROW(allocate_host(kTooMuch), Error);
    if (Device* gpu = test_gpu()) {
      EXPECT_THROW(gpu->allocate(kTooMuch), OutOfDeviceMemory);
    }
  }

  /// With the first document on show again.
  Footprint footprint(const Document& first) {
    window->view_bar().set_comparison({});
    // A reused block may be larger than is needed, so the first document must start on new ones.
    show_alone({});
    show_alone(first);
    QPixmapCache::clear();  // The style fills it slowly, up to Qt's cap of 10 MB.
    malloc_trim(0);
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    Footprint now{heap_mb(), pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6};
    if constexpr (kBuiltWithCuda) {
      if (Device* gpu = test_gpu()) {
        const int ordinal = gpu->info().ordinal;
        now.pools_mb = static_cast<double>(cuda::memory_use(ordinal).bytes) / 1e6;
        now.driver_mb =
            static_cast<double>(cuda::read_sensors(ordinal).used_bytes.value_or(0)) / 1e6;
      }
    }
    return now;
  }

  /// Makes all the edits in a new window, and measures after each round.
  std::vector<Footprint> play(const Document& first) {
    constexpr int kPatienceMs = 60;  // After that, the next edit overtakes the work.
    random_.seed(1);                 // NOLINT(cert-msc51-cpp): the same edits each time
    start(first);
    for (int i = 0; i < std::ssize(first.sources); ++i) {
      window->workspace().edit("Show", [&](Document& document) { document.current = i; });
      settle();
    }

    std::vector<Footprint> rounds;
    int results = 0;
    for (int round = 1; round <= kRounds; ++round) {
      for (int i = 0; i < edits / kRounds; ++i) {
        edit_at_random();
        if (is_rehearsed) settle();  // The next edit depends on the result, and must repeat.
        const Stopwatch watch;
        while (!window->is_up_to_date() && watch.elapsed_ms() < kPatienceMs) QTest::qWait(1);
        results += window->is_up_to_date() && !window->evaluator().frame()->failure ? 1 : 0;
      }
      const Footprint& now = rounds.emplace_back(footprint(first));
      std::cout << fmt::format(
                       "{} edits, {} shown: heap {:.1f} MB, resident {:.0f}, GPU pools {:.1f}, GPU "
                       "in all {:.0f}",
                       round * edits / kRounds, results, now.heap_mb, now.resident_mb, now.pools_mb,
                       now.driver_mb)
                << std::endl;
    }
    EXPECT_GT(results, 0);
    return rounds;
  }

  const int edits = std::max(qEnvironmentVariableIntValue("WARPLIGHT_SOAK_EDITS"), 400);
  const bool is_long = edits > 400;
  const bool is_rehearsed = !is_long && test_gpu() != nullptr;

 private:
  std::mt19937 random_;  // NOLINT(cert-msc51-cpp): each play seeds it
  std::size_t usual_budget_ = cuda::memory_budget();
};

TEST_F(Soak, RandomEditsLeaveMemoryFlat) {
  cuda::set_memory_budget(6'000'000'000);
  const int side = is_long ? 1024 : 96;
  io::write_file(folder / "image.npy", noise_of(Shape::image(DType::u8, 3 * side, 2 * side, 3), 1));
  io::write_file(folder / "matrix.npy", noise_of(Shape::matrix(DType::f32, side / 2, side / 2), 2));
  Document first{.sources = {{folder / "image.npy"}, {folder / "matrix.npy"}},
                 .steps = steps_of({"gaussian"})};
  if (is_long) {
    for (const char* name :
         {"sample:chart", "sample:nuclei", "sample:plate", "sample:spirals", "sample:network"})
      first.sources.push_back({name});
  }
  // Kernels load on first use and stay, which would look like growth, and NVIDIA's libraries have
  // others for each size and type. The long soak's limit leaves room for those that come late. On a
  // GPU the short one is played twice, and all that belongs to a window or its streams starts anew.
  if (is_long) {
    for (const std::string& name : ops::catalog().names()) {
      for (const Operation* operation : ops::catalog().overloads(name))
        engine::check(*operation, test_gpu(), {.small = true});
    }
  }
  if (is_rehearsed) play(first);

  const std::vector<Footprint> rounds = play(first);
  // The first half fills the undo history, and the caches of fonts and plans.
  const Footprint& middle = rounds[kRounds / 2 - 1];
  EXPECT_LT(rounds.back().heap_mb - middle.heap_mb, is_long ? 50 : 8);
  EXPECT_LT(rounds.back().pools_mb - middle.pools_mb, 1);
  EXPECT_LT(rounds.back().driver_mb - middle.driver_mb, 100);
}

}  // namespace
}  // namespace warplight::testing
