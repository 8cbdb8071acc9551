#include "app/session/batch/batch.hpp"

#include <condition_variable>
#include <future>
#include <thread>

#include <omp.h>

#include "app/session/batch/cluster.hpp"
#include "app/session/batch/item.hpp"
#include "app/session/batch/journal.hpp"
#include "app/session/batch/task.hpp"
#include "app/session/code.hpp"
#include "app/session/file_cache.hpp"
#include "compute/core/error.hpp"
#include "compute/core/facts/clip.hpp"
#include "compute/core/memory/host_memory.hpp"
#include "compute/core/parallel/parallel.hpp"
#include "compute/cuda/machine/devices.hpp"
#include "compute/engine/execute/executor.hpp"
#include "compute/io/format.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::session {
namespace {

namespace fs = std::filesystem;

bool names_a_jpeg(const std::string& name) {
  const io::Format* format = io::format_named_by(name);
  return format != nullptr && format->writes_from_gpu;
}

/// Lanes each decode a file, hand it to whichever device's thread is free, and encode the result.
class Batch {
 public:
  Batch(const BatchPlan& plan, const OpenDevice& device, const std::stop_token& stop,
        const BatchObserver& observer)
      : plan_(plan),
        stop_(stop),
        observer_(observer),
        journal_(plan),
        // What is learnt from strokes on other files is then learnt once.
        policy_{.fall_back_to_cpu = !device.insists_on_gpu,
                .keep_steps = has_marks_on_files(plan.request().steps)} {
    if (!plan.request().scheduler.empty()) cluster_.emplace(plan.request().scheduler);
    Device* first = device.gpu.get();
    // Each GPU works on files of its own, so the first must not also split its work with the
    // others.
    if (first != nullptr && !first->partners().empty())
      first = (lone_first_ = cuda::open_gpu(first->info().ordinal)).get();
    executors_.emplace_back(ops::catalog(), first, policy_);
    if (lone_first_) {
      for (const auto& partner : device.gpu->partners())
        executors_.emplace_back(ops::catalog(), partner.get(), policy_);
    }
    for (const BatchItem& item : plan.items())
      results_.push_back({.source = item.source, .error = "cancelled"});
  }

  std::vector<BatchResult> run() && {
    // More lanes than cores, since each also spends time waiting for the device or the disk.
    const int lanes = static_cast<int>(
        std::min(cluster_ ? Cluster::kLines : thread_count() + executors_.size(), results_.size()));
    const int threads_each = std::max(thread_count() / std::max(lanes, 1), 1);
    live_lanes_ = lanes_ = lanes;
    std::vector<std::jthread> threads;
    threads.reserve(lanes);
    for (int lane = 0; lane < lanes; ++lane) {
      threads.emplace_back([=, this] {
        omp_set_num_threads(threads_each);
        work_as_lane(lane);
      });
    }
    for (int index = 1; index < std::ssize(executors_); ++index)
      threads.emplace_back([=, this] { serve_lanes(index); });
    serve_lanes(0);
    threads.clear();
    return std::move(results_);
  }

 private:
  /// It is given the number of the runner that takes it.
  using Task = std::packaged_task<engine::Outcome(int)>;
  static constexpr int kAnyExecutor = -1;

  /// As many items at once as a quarter of the memory holds, going by the largest so far.
  bool has_room() const {
    const auto memory = static_cast<double>(host_memory_limit());
    return in_flight_ == 0 ||
           (largest_bytes_ > 0 && (in_flight_ + 1) * 4 * largest_bytes_ < memory / 4);
  }

  /// A stream of a lane's own, on which the GPU decodes and encodes, and runs small jobs.
  struct Lane {
    int executor = kAnyExecutor;
    std::unique_ptr<Device> stream;
    std::optional<engine::Executor> own_executor;
  };

  void work_as_lane(int number) {
    Lane lane;
    std::unique_lock lock(mutex_);
    while (true) {
      room_made_.wait(lock, [&] { return has_room(); });
      if (next_ == results_.size() || stop_.stop_requested()) break;
      const std::size_t index = next_++;
      ++in_flight_;
      lock.unlock();
      BatchResult result = process(plan_.items()[index], number, lane);
      {
        const std::scoped_lock telling(observer_mutex_);
        results_[index] = std::move(result);
        if (observer_) observer_(results_[index], ++finished_);
      }
      lock.lock();
      --in_flight_;
      room_made_.notify_all();
    }
    --live_lanes_;
    work_given_.notify_all();
  }

  void serve_lanes(int executor) {
    const auto is_ours = [&](const auto& entry) {
      return entry.first == executor || entry.first == kAnyExecutor;
    };
    std::unique_lock lock(mutex_);
    while (true) {
      work_given_.wait(lock,
                       [&] { return std::ranges::any_of(waiting_, is_ours) || live_lanes_ == 0; });
      const auto found = std::ranges::find_if(waiting_, is_ours);
      if (found == waiting_.end()) return;
      Task task = std::move(found->second);
      waiting_.erase(found);
      lock.unlock();
      task(executor);
      lock.lock();
    }
  }

  void note_size(double bytes) {
    const std::scoped_lock lock(mutex_);
    largest_bytes_ = std::max(largest_bytes_, bytes);
    room_made_.notify_all();
  }

  /// Whether every lane could run such a job at once. A small job is mostly the host's work of
  /// planning and launching, which one thread cannot do fast enough.
  bool suits_a_lane(const engine::Plan& plan, const Device& gpu) const {
    constexpr double kWithWorkingMemory = 8;
    double bytes = 0;
    for (const engine::Node& node : plan.nodes) {
      if (node.tiling || !node.variant->on_gpu) return false;
      bytes += node.held_bytes();
    }
    return !plan.awaits_results && std::ranges::none_of(plan_.request().steps, holds_code) &&
           bytes * kWithWorkingMemory * lanes_ <
               static_cast<double>(std::min(gpu.info().memory_bytes, cuda::memory_budget()));
  }

  engine::Outcome compute(const Value& input, Lane& lane, BatchResult& result) {
    const Stopwatch watch;
    note_size(input.shape().bytes());
    engine::Job job{input, plan_.request().steps, [&](const std::string& path) {
                      return others_.read(source_beside(&plan_.request().reading, path)).value;
                    }};
    const auto run_on = [&](engine::Executor& executor, int index) {
      if (executor.device() != nullptr) result.gpu = index;
      engine::Outcome outcome = executor.run(job, {.stop = stop_});
      outcome.require_success();
      // A lane with a stream fetches or encodes an image by itself.
      if (!lane.stream || outcome.result.source() || outcome.result.shape().kind != Kind::image)
        executor.download(outcome.result, outcome.report, {.stop = stop_});
      if (const Device* gpu = executor.device()) {
        for (const Value& value : {input, outcome.result}) value.evict(gpu->location());
      }
      result.times.ms[StageTimes::kernels] = watch.elapsed_ms() - result.times.ms[StageTimes::wait];
      return outcome;
    };
    if (lane.own_executor) {
      job.plan = lane.own_executor->plan(job);
      if (suits_a_lane(*job.plan, *lane.stream)) return run_on(*lane.own_executor, lane.executor);
    }
    Task task([&](int index) {
      result.times.ms[StageTimes::wait] = watch.elapsed_ms();
      return run_on(executors_[index], index);
    });
    std::future<engine::Outcome> future = task.get_future();
    {
      const std::scoped_lock lock(mutex_);
      waiting_.emplace_back(lane.executor, std::move(task));
    }
    work_given_.notify_all();
    return future.get();
  }

  /// Only this side writes, so a task that a cluster runs twice has one effect.
  BatchResult process_remotely(const BatchItem& item, const FileStamp& input) {
    const std::string task = task_for(plan_.request(), item);
    note_size(static_cast<double>(task.size()));
    TaskAnswer answer = answer_in(cluster_->run(task));
    BatchResult& result = answer.result;
    result.source = item.source;
    if (!result.error.empty()) return result;
    if (item.output_stem.empty()) {
      journal_.record(result, input, {});
      return result;
    }
    result.output = plan_.output_for(item, answer.extension);
    io::replace_file(
        result.output, std::as_bytes(std::span(answer.file)),
        {.before_naming = [&](int file) { journal_.record(result, input, stamp_of(file)); }});
    return result;
  }

  void process_here(const BatchItem& item, const FileStamp& input, Lane& lane,
                    BatchResult& result) {
    std::array<double, 6>& ms = result.times.ms;
    io::DiskClock disk_ms = 0;
    Stopwatch watch;
    const io::Loaded loaded =
        read_source(item.source, {.stop = stop_, .gpu = lane.stream.get(), .disk_ms = &disk_ms});
    ms[StageTimes::read] = std::min(disk_ms.exchange(0), watch.elapsed_ms());
    ms[StageTimes::decode] = watch.elapsed_ms() - ms[StageTimes::read];
    result.gpu_decoded = !loaded.value.source() && !loaded.value.is_at(Location::host);
    result.notes = notes_of_item(item.source, loaded.notes, {});

    const engine::Outcome outcome = compute(loaded.value, lane, result);
    result.notes = notes_of_item(item.source, loaded.notes, outcome.report);
    const Value& made = outcome.result;
    if (!plan_.request().table.empty()) {
      require_table(made.shape());
      result.table = made;
    }
    const auto note_frames = [&] {
      std::ranges::move(notes_on_frames(loaded.value.facts().clip.get()),
                        std::back_inserter(result.notes));
    };
    if (item.output_stem.empty()) {
      note_frames();
      return journal_.record(result, input, {});
    }

    watch = {};
    result.output = plan_.output_for(
        item, extension_for(plan_.request().format, item.source.path, loaded.value, made));
    io::WriteOptions writing = plan_.request().writing;
    // A result in memory is written to its end, so that stopping loses no finished work.
    if (made.source()) writing.monitor.stop = stop_;
    writing.gpu = lane.stream.get();
    writing.disk_ms = &disk_ms;
    writing.before_naming = [&](int file) { journal_.record(result, input, stamp_of(file)); };
    std::ranges::move(io::write_file(result.output, made, writing),
                      std::back_inserter(result.notes));
    note_frames();
    ms[StageTimes::write] = disk_ms;
    ms[StageTimes::encode] = watch.elapsed_ms() - disk_ms;
    result.gpu_encoded = !made.source() && !made.is_at(Location::host);
    if (lane.stream) lane.stream->take_transfers();
  }

  BatchResult process(const BatchItem& item, int lane_number, Lane& lane) {
    BatchResult result{.source = item.source};
    try {
      if (std::optional<BatchResult> earlier = journal_.finished(item)) return *std::move(earlier);
      const FileStamp input = stamp_of(item.source.path);
      if (cluster_) return process_remotely(item, input);
      if (!lane.stream && executors_.front().device() != nullptr &&
          (names_a_jpeg(item.source.path) || names_a_jpeg(plan_.request().format))) {
        lane.executor = lane_number % static_cast<int>(executors_.size());
        lane.stream = executors_[lane.executor].device()->another_stream();
        lane.own_executor.emplace(ops::catalog(), lane.stream.get(), policy_);
      }
      process_here(item, input, lane, result);
    } catch (const std::exception& error) {
      result = {
          .source = item.source, .error = error.what(), .notes = result.notes, .gpu = result.gpu};
    }
    return result;
  }

  const BatchPlan& plan_;
  const std::stop_token& stop_;
  const BatchObserver& observer_;
  Journal journal_;
  engine::Executor::Policy policy_;
  int lanes_ = 0;
  std::unique_ptr<Device> lone_first_;
  std::deque<engine::Executor> executors_;
  FileCache others_;
  std::optional<Cluster> cluster_;

  std::mutex observer_mutex_;
  std::vector<BatchResult> results_;
  int finished_ = 0;

  std::mutex mutex_;  // Guards all that follows.
  std::condition_variable room_made_;
  std::condition_variable work_given_;
  std::deque<std::pair<int, Task>> waiting_;  // Each for one executor, or for any.
  std::size_t next_ = 0;
  int in_flight_ = 0;
  int live_lanes_ = 0;
  double largest_bytes_ = 0;
};

/// Finds out before the work, not after it, that its results have nowhere to go.
void prepare_folder(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) throw Error("{}: the folder cannot be made: {}", folder.string(), failure.message());
  if (access(folder.c_str(), W_OK) != 0)
    throw Error("{}: the folder is read-only", folder.string());
}

}  // namespace

std::vector<BatchResult> run_batch(const BatchPlan& plan, const OpenDevice& device,
                                   const std::stop_token& stop, const BatchObserver& observer) {
  const BatchRequest& request = plan.request();
  if (!request.out_dir.empty()) prepare_folder(request.out_dir);
  if (!request.table.empty()) prepare_folder(fs::absolute(request.table).parent_path());
  std::vector<BatchResult> results = Batch(plan, device, stop, observer).run();
  if (!request.table.empty()) {
    const std::string sheet = sheet_of(results);
    io::replace_file(request.table, std::as_bytes(std::span(sheet)));
  }
  return results;
}

}  // namespace warplight::session
