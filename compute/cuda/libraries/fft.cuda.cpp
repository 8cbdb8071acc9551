#include "compute/cuda/libraries/fft.hpp"

#include <algorithm>

#include <cufftXt.h>

#include "compute/core/error.hpp"
#include "compute/cuda/libraries/installed.hpp"
#include "compute/cuda/libraries/library.hpp"
#include "compute/cuda/stream/gpu.hpp"

namespace warplight::cuda {
namespace {

struct CufftFunctions {
  Library library{"cuFFT", "cufft", CUFFT_VER_MAJOR};
  WARPLIGHT_IMPORT(create, cufftCreate);
  WARPLIGHT_IMPORT(destroy, cufftDestroy);
  WARPLIGHT_IMPORT(set_auto_allocation, cufftSetAutoAllocation);
  WARPLIGHT_IMPORT(make_plan, cufftMakePlanMany64);
  WARPLIGHT_IMPORT(set_stream, cufftSetStream);
  WARPLIGHT_IMPORT(set_work_area, cufftSetWorkArea);
  WARPLIGHT_IMPORT(execute, cufftXtExec);
};

const CufftFunctions& cufft() {
  static const CufftFunctions functions;
  return functions;
}

void check_cufft(cufftResult status, std::string_view doing) {
  if (status == CUFFT_SUCCESS) return;
  if (status == CUFFT_ALLOC_FAILED) {
    throw OutOfDeviceMemory("out of GPU memory while {}; try a smaller input", doing);
  }
  throw Error("cuFFT failed with status {} while {}; try variant=cpu", static_cast<int>(status),
              doing);
}

struct PlanKey {
  cufftType type;
  int planes;
  int rows;
  int cols;

  bool operator==(const PlanKey&) const = default;
};

}  // namespace

bool has_cufft() {
  static const bool exists = Library::exists("cufft", CUFFT_VER_MAJOR);
  return exists;
}

struct FftPlan {
  FftPlan() { check_cufft(cufft().create(&handle), "starting"); }
  ~FftPlan() { cufft().destroy(handle); }
  FftPlan(const FftPlan&) = delete;
  FftPlan& operator=(const FftPlan&) = delete;

  cufftHandle handle = 0;
  std::size_t work_bytes = 0;
};

namespace {

/// A stream's recent plans. Their working memory comes from the pool at each run, so a plan that
/// is kept holds little, and the memory budget covers the rest.
class FftPlans {
 public:
  explicit FftPlans(Gpu& gpu) : stream_(gpu.stream()) {}

  std::shared_ptr<const FftPlan> find(const PlanKey& key) {
    constexpr std::size_t kMostPlans = 16;
    const auto found = std::ranges::find(plans_, key, &Entry::first);
    if (found != plans_.end()) {
      std::rotate(found, found + 1, plans_.end());
    } else {
      if (plans_.size() == kMostPlans) plans_.erase(plans_.begin());
      plans_.emplace_back(key, make(key));
    }
    return plans_.back().second;
  }

 private:
  using Entry = std::pair<PlanKey, std::shared_ptr<const FftPlan>>;

  std::shared_ptr<const FftPlan> make(const PlanKey& key) const {
    const std::string doing = fmt::format("planning a {}×{} transform", key.rows, key.cols);
    auto plan = std::make_shared<FftPlan>();
    long long sizes[] = {key.planes, key.rows, key.cols};
    const int rank = key.planes > 1 ? 3 : 2;
    check_cufft(cufft().set_auto_allocation(plan->handle, 0), doing);
    check_cufft(cufft().make_plan(plan->handle, rank, sizes + 3 - rank, nullptr, 1, 0, nullptr, 1,
                                  0, key.type, 1, &plan->work_bytes),
                doing);
    check_cufft(cufft().set_stream(plan->handle, stream_), doing);
    return plan;
  }

  cudaStream_t stream_;
  std::vector<Entry> plans_;  // The most recently used is last.
};

}  // namespace

Fft::Fft(Queue& queue, FftKind kind, bool is_double, int planes, int rows, int cols) : kind_(kind) {
  constexpr cufftType kSingleTypes[] = {CUFFT_C2C, CUFFT_C2C, CUFFT_R2C, CUFFT_C2R};
  constexpr cufftType kDoubleTypes[] = {CUFFT_Z2Z, CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D};
  const cufftType type = (is_double ? kDoubleTypes : kSingleTypes)[static_cast<int>(kind)];
  Gpu& gpu = Gpu::of(queue);
  const std::shared_ptr<const FftPlan> plan =
      gpu.attachment<FftPlans>().find({type, planes, rows, cols});
  gpu.retain(plan);
  plan_ = plan.get();
}

std::size_t Fft::work_bytes() const { return plan_->work_bytes; }

void Fft::run(const void* from, void* to, void* work) const {
  constexpr std::string_view kDoing = "transforming";
  const bool forward = kind_ == FftKind::forward || kind_ == FftKind::real_to_half;
  check_cufft(cufft().set_work_area(plan_->handle, work), kDoing);
  check_cufft(cufft().execute(plan_->handle, const_cast<void*>(from), to,
                              forward ? CUFFT_FORWARD : CUFFT_INVERSE),
              kDoing);
}

}  // namespace warplight::cuda
