#include "compute/cuda/libraries/profiling.hpp"

#include <cstdlib>
#include <mutex>
#include <set>

#include <cuda_runtime_api.h>
#include <nvtx3/nvToolsExt.h>
#include <pthread.h>
#if __has_include(<cupti.h>)
#include <cupti.h>
#endif

#include "compute/core/environment.hpp"
#include "compute/core/error.hpp"
#include "compute/cuda/libraries/library.hpp"

namespace warplight::cuda {

NamedRange::NamedRange(const std::string& name) { nvtxRangePushA(name.c_str()); }
NamedRange::~NamedRange() { nvtxRangePop(); }

#if __has_include(<cupti.h>)
namespace {

struct Cupti {
  Library library{"CUPTI", "cupti", CUDART_VERSION / 1000};
  WARPLIGHT_IMPORT(set_buffers, cuptiActivityRegisterCallbacks);
  WARPLIGHT_IMPORT(enable, cuptiActivityEnable);
  WARPLIGHT_IMPORT(disable, cuptiActivityDisable);
  WARPLIGHT_IMPORT(flush, cuptiActivityFlushAll);
  WARPLIGHT_IMPORT(next, cuptiActivityGetNextRecord);
  WARPLIGHT_IMPORT(timestamp, cuptiGetTimestamp);
  WARPLIGHT_IMPORT(text_of, cuptiGetResultString);

  void check(CUptiResult status) const {
    if (status == CUPTI_SUCCESS) return;
    const char* text = "unknown";
    text_of(status, &text);
    throw Error("CUPTI cannot record here ({})", text);
  }
};

const Cupti& cupti() {
  static const Cupti table;
  return table;
}

// The records of calls tell which thread caused each record of the GPU.
constexpr std::array kKinds = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                               CUPTI_ACTIVITY_KIND_MEMSET, CUPTI_ACTIVITY_KIND_RUNTIME,
                               CUPTI_ACTIVITY_KIND_DRIVER};

/// CUPTI's callbacks take no context, and may come on a thread of its own.
struct Records {
  std::mutex turn;  ///< Held for a whole recording.
  std::mutex mutex;
  std::uint32_t thread = 0;
  std::uint64_t start_ns = 0;
  std::set<std::uint32_t> own_calls;
  std::vector<std::pair<std::uint32_t, Timing>> work;  ///< With the call that caused it.

  double ms_at(std::uint64_t ns) const {
    return static_cast<double>(static_cast<std::int64_t>(ns - start_ns)) * 1e-6;
  }

  template <class Record>
  void add(const Record& record, Timing timing) {
    if (record.end == 0) return;  // Another thread's, and still running.
    timing.start_ms = ms_at(record.start);
    timing.ms = ms_at(record.end) - timing.start_ms;
    timing.stream = static_cast<int>(record.streamId);
    work.emplace_back(record.correlationId, std::move(timing));
  }

  // Later versions of these records only add fields at the end.
  void read(const CUpti_Activity& record) {
    if (record.kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
      const auto& kernel = reinterpret_cast<const CUpti_ActivityKernel9&>(record);
      add(kernel, {.name = kernel.name != nullptr ? kernel.name : "kernel"});
    } else if (record.kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
      const auto& copy = reinterpret_cast<const CUpti_ActivityMemcpy5&>(record);
      const bool up = copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD;
      const bool down = copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH;
      add(copy, {.name = up     ? "upload"
                         : down ? "download"
                                : "copy on the GPU",
                 .activity = up || down ? Activity::transfer : Activity::kernel,
                 .cost = {.bytes = static_cast<double>(copy.bytes)}});
    } else if (record.kind == CUPTI_ACTIVITY_KIND_MEMSET) {
      const auto& fill = reinterpret_cast<const CUpti_ActivityMemset4&>(record);
      add(fill, {.name = "clear", .cost = {.bytes = static_cast<double>(fill.bytes)}});
    } else if (record.kind == CUPTI_ACTIVITY_KIND_RUNTIME ||
               record.kind == CUPTI_ACTIVITY_KIND_DRIVER) {
      const auto& call = reinterpret_cast<const CUpti_ActivityAPI&>(record);
      if (call.threadId == thread) own_calls.insert(call.correlationId);
    }
  }
};

Records& records() {
  static auto* const all = new Records;  // CUPTI may still call back while the program exits.
  return *all;
}

void give_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *size = std::size_t{1} << 20;
  *buffer = static_cast<std::uint8_t*>(std::malloc(*size));
  *most_records = 0;
}

void take_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                 std::size_t /*size*/, std::size_t used) {
  const std::scoped_lock lock(records().mutex);
  for (CUpti_Activity* record = nullptr; cupti().next(buffer, used, &record) == CUPTI_SUCCESS;)
    records().read(*record);
  std::free(buffer);
}

class CuptiRecorder final : public Recorder {
 public:
  CuptiRecorder() {
    cupti().check(cupti().set_buffers(give_buffer, take_buffer));
    const std::scoped_lock lock(records().mutex);
    records().thread = static_cast<std::uint32_t>(pthread_self());
    records().own_calls.clear();
    records().work.clear();
    cupti().timestamp(&records().start_ns);
  }
  ~CuptiRecorder() override { stop(); }

  double now_ms() const override {
    std::uint64_t now = 0;
    cupti().timestamp(&now);
    return records().ms_at(now);
  }

  std::vector<Timing> finish() override {
    stop();
    const std::scoped_lock lock(records().mutex);
    std::vector<Timing> own;
    for (auto& [call, timing] : std::exchange(records().work, {})) {
      if (records().own_calls.contains(call)) own.push_back(std::move(timing));
    }
    return own;
  }

 private:
  static void stop() {
    for (const CUpti_ActivityKind kind : kKinds) cupti().disable(kind);
    cupti().flush(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  }

  std::scoped_lock<std::mutex> turn_{records().turn};
};

}  // namespace

std::unique_ptr<Recorder> start_recording() {
  if (is_switched_off("WARPLIGHT_CUPTI")) throw Error("WARPLIGHT_CUPTI=0");
  if (!Library::exists("cupti", CUDART_VERSION / 1000)) throw Error("CUPTI is not installed");
  auto recorder = std::make_unique<CuptiRecorder>();
  for (const CUpti_ActivityKind kind : kKinds) cupti().check(cupti().enable(kind));
  return recorder;
}
#else
std::unique_ptr<Recorder> start_recording() { throw Error("this build was made without CUPTI"); }
#endif

}  // namespace warplight::cuda
