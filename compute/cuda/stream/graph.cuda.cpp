// Recording a stream's work as a CUDA graph.

#include "compute/core/error.hpp"
#include "compute/cuda/stream/gpu.hpp"

namespace warplight::cuda {
namespace {

constexpr std::string_view kRecording = "recording a CUDA graph";

using Description = Owned<cudaGraph_t, cudaGraphDestroy>;
using Executable = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;

class KeptGraph final : public Graph {
 public:
  KeptGraph(Gpu& gpu, Executable executable, Gpu::Recording recording)
      : gpu_(gpu),
        executable_(std::move(executable)),
        memory_(std::move(recording.memory)),
        objects_(std::make_shared<const Gpu::Retained>(std::move(recording.objects))) {}

  void launch() override {
    gpu_.make_current();
    // Its memory goes back to this stream's pool, but a texture is destroyed at once.
    if (!objects_->empty()) gpu_.retain(objects_);
    gpu_.timed({"graph"}, [&] {
      check(cudaGraphLaunch(executable_.get(), gpu_.stream()), "launching a CUDA graph");
    });
  }

 private:
  Gpu& gpu_;
  Executable executable_;
  std::vector<Memory> memory_;
  std::shared_ptr<const Gpu::Retained> objects_;
};

}  // namespace

void Gpu::require_host() {
  if (!recording_) return;
  recording_->needs_host = true;
  throw Error("this work needs the host, and cannot be a CUDA graph");
}

std::unique_ptr<Graph> Gpu::record(const std::function<void()>& work) {
  make_current();
  // The default stream, which a caller may have lent, cannot record.
  cudaStream_t created = nullptr;
  check(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking), kRecording);
  const Stream recorder(created);
  check(cudaStreamBeginCapture(created, cudaStreamCaptureModeRelaxed), kRecording);
  recording_ = {.stream = created};
  std::exception_ptr failure;
  clock_.untimed([&] {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  });
  Recording recording = *std::exchange(recording_, std::nullopt);
  cudaGraph_t recorded = nullptr;
  const cudaError_t status = cudaStreamEndCapture(created, &recorded);
  const Description description(recorded);
  if (recording.needs_host || status != cudaSuccess) {
    static_cast<void>(cudaGetLastError());
    return nullptr;
  }
  if (failure) std::rethrow_exception(failure);
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, recorded, 0), kRecording);
  return std::make_unique<KeptGraph>(*this, Executable(executable), std::move(recording));
}

}  // namespace warplight::cuda
