#pragma once

#include "compute/core/operation/call.hpp"
#include "compute/core/parallel/parallel.hpp"
#include "compute/core/value/conversion.hpp"
#include "compute/cuda/dispatch/body.hpp"
#include "compute/cuda/dispatch/host_loops.hpp"
#include "compute/cuda/machine/devices.hpp"

namespace warplight {

/// Elements on the host or on a GPU. Copies share them.
template <class T>
class Array {
 public:
  Array() = default;
  Array(Memory memory, std::int64_t size) : memory_(std::move(memory)), size_(size) {}

  T* data() const { return memory_ ? reinterpret_cast<T*>(memory_->data) : nullptr; }
  std::int64_t size() const { return size_; }
  /// The size of an array of rows, nodes or edges, all of which an int can count.
  int count() const { return static_cast<int>(size_); }
  double bytes() const { return static_cast<double>(size_ * sizeof(T)); }
  const Memory& memory() const { return memory_; }
  Array first(std::int64_t size) const { return {memory_, size}; }

 private:
  Memory memory_;
  std::int64_t size_ = 0;
};

/// A fold that has been started: a row of totals for each part of the rows.
template <class Total>
struct Folding {
  Array<Total> totals;
  int columns = 1;
};

/// The one way to run a body over items, on all cores or on a GPU. So a function that is written in
/// its terms is both a CPU and a GPU variant. On a GPU, work is only queued.
///
/// `cost` is about how many simple operations an item takes, so that little work stays on one core.
class Dispatcher {
 public:
  /// For work of many rounds: each label becomes one row of the timings, however often it is used.
  explicit Dispatcher(Call& call) : Dispatcher(call, call.device()) { call.merge_rows(); }
  /// `device` is the call's, or one of its partners.
  Dispatcher(Call& call, Device* device) : call_(&call), device_(device) {}
  /// For work that is no part of a variant. `gpu` is null for the CPU.
  explicit Dispatcher(Device* gpu) : device_(gpu) {}

  Call& call() const { return *call_; }
  /// Starts a row of the call's report, if there is a call.
  void phase(const char* name) const {
    if (call_ != nullptr) call_->phase(name);
  }
  Device* device() const { return device_; }
  bool is_gpu() const { return device_ != nullptr; }
  cuda::Queue& queue() const { return cuda::queue_of(*device_); }

  /// Uninitialised.
  Memory allocate(std::size_t size) const;
  template <class T>
  Array<T> array(std::int64_t size) const {
    return {allocate(size * sizeof(T)), size};
  }
  template <class T>
  Array<T> zeros(std::int64_t size) const {
    return filled<T>(size, std::byte{0});
  }
  /// With every bit set, which is -1 in a signed integer.
  template <class T>
  Array<T> blanks(std::int64_t size) const {
    return filled<T>(size, std::byte{0xFF});
  }
  void fill(void* to, std::size_t size, std::byte value = {}) const;
  void copy(void* to, const void* from, std::size_t size) const;

  template <class T>
  void write(T* to, const std::vector<T>& from) const {
    write_bytes(to, from.data(), from.size() * sizeof(T));
  }
  template <class T>
  Array<T> upload(const std::vector<T>& from) const {
    Array<T> made = array<T>(std::ssize(from));
    write(made.data(), from);
    return made;
  }
  /// These wait for the work so far.
  template <class T>
  std::vector<T> download(const T* from, std::int64_t size) const {
    std::vector<T> copied(size);
    read_bytes(copied.data(), from, size * sizeof(T));
    return copied;
  }
  template <class T>
  std::vector<T> download(const Array<T>& from) const {
    return download(from.data(), from.size());
  }
  template <class T>
  T read(const T* from) const {
    return download(from, 1).front();
  }

  /// Calls `body(index)` for each index below `count`.
  template <class Body>
  void each(const cuda::Label& label, int count, const Body& body, double cost = 8) const {
    if constexpr (kBuiltWithCuda) {
      if (is_gpu()) return launch_each(queue(), label, count, body);
    }
    begin(label);
    for_each_band(count, cost, [&](int first, int end) { visit_rows(first, end, body); });
  }

  /// Calls `body(x, y)` for each pixel.
  template <class Body>
  void grid(const cuda::Label& label, int width, int height, const Body& body,
            double cost = 8) const {
    if constexpr (kBuiltWithCuda) {
      if (is_gpu()) return launch_grid(queue(), label, width, height, body);
    }
    begin(label);
    const bool is_row = height == 1;
    for_each_band(is_row ? width : height, is_row ? cost : cost * width, [&](int first, int end) {
      visit_rows(is_row ? 0 : first, is_row ? 1 : end, [&](int y) {
        const Body own = body;  // No store in the loop can change a copy.
        for (int x = is_row ? first : 0, stop = is_row ? end : width; x < stop; ++x) own(x, y);
      });
    });
  }

  /// Calls `body(cell)` for each cell of a table, which may be far narrower than a warp.
  template <class Body>
  void cells(const cuda::Label& label, int rows, int columns, const Body& body,
             double cost = 8) const {
    if constexpr (kBuiltWithCuda) {
      if (is_gpu()) return launch_cells(queue(), label, rows, columns, body);
    }
    begin(label);
    for_each_band(rows, cost * columns, [&](int first, int end) {
      visit_rows(first, end, [=, worker = this_worker()](int row) {
        for (int column = 0; column < columns; ++column) body(Cell{row, column, worker});
      });
    });
  }

  /// Calls `body(total, cell)` for each cell, with one total for each column.
  template <class Body, class Total = typename Body::Total>
  Folding<Total> start_fold(const cuda::Label& label, int rows, int columns, const Body& body,
                            double cost = 8) const {
    const int parts = fold_parts(rows, columns);
    Folding<Total> folding{array<Total>(std::int64_t{parts} * columns), columns};
    if constexpr (kBuiltWithCuda) {
      if (is_gpu()) {
        launch_fold(queue(), label, rows, columns, parts, body, folding.totals.data());
        return folding;
      }
    }
    begin(label);
    const auto start_of = [&](std::int64_t part) { return static_cast<int>(part * rows / parts); };
    for_each_band(parts, cost * columns * rows / parts, [&](int first, int end) {
      for (int part = first; part < end; ++part) {
        fold_rows(start_of(part), start_of(part + 1), columns, body,
                  folding.totals.data() + std::int64_t{part} * columns);
      }
    });
    return folding;
  }

  template <class Total>
  std::vector<Total> finish_fold(const Folding<Total>& folding) const {
    std::vector<Total> totals = download(folding.totals);
    for (std::size_t i = folding.columns; i < totals.size(); ++i)
      totals[i % folding.columns].merge(totals[i]);
    totals.resize(folding.columns);
    return totals;
  }

  /// A fold of one column.
  template <class Body>
  typename Body::Total fold(const cuda::Label& label, int rows, const Body& body,
                            double cost = 8) const {
    return finish_fold(start_fold(label, rows, 1, body, cost)).front();
  }

  /// Adds up `body(index)` for each index below `count`, and hands the sums to `body.finish` where
  /// they are, so the host need not wait for them. They are the same from run to run.
  ///
  /// Each thread first calls `begin()` on a copy of its own, and stops if that is false. Without
  /// `kAddsUp` there are no sums. With `kSharesItems`, a call is `body(index, body.share(index))`,
  /// and on a GPU `lanes` neighbouring threads work out that share. Whole warps call it, even past
  /// the end.
  template <class Body>
  void accumulate(const cuda::Label& label, int count, const Body& body, double cost = 1) {
    if constexpr (kBuiltWithCuda) {
      if (is_gpu()) {
        if (block_sums_.size() == 0) block_sums_ = zeros<BlockSums>(1);
        return launch_accumulate(queue(), label, count, body, block_sums_.data());
      }
    }
    Body begun = body;
    if (!begun.begin()) return;
    begin(label);
    constexpr int kStretch = 1024;  // The sums then do not depend on the number of threads.
    std::vector<SumPair> sums(divide_up(count, kStretch));
    for_each_band(static_cast<int>(sums.size()), kStretch * cost, [&](int first, int end) {
      for (int i = first; i < end; ++i)
        sums[i] =
            sum_stretch(i * kStretch, i * kStretch + lesser(kStretch, count - i * kStretch), begun);
    });
    SumPair total;
    for (const SumPair& part : sums) total.add(part);
    if constexpr (Body::kAddsUp) begun.finish(total);
  }

  /// Times all of `work` as one row.
  void timed(const cuda::Label& label, const std::function<void()>& work) const;

  /// Copies between types and row lengths. Both have the same size and channels.
  void convert(const ConstView& from, const View& to, Conversion conversion = Conversion::plain,
               float opaque = 1) const;
  void copy_channels(const ChannelCopy& copy) const;
  /// Copies the rows that two tiles of one value share.
  void copy_shared_rows(const ConstView& from, const Tile& from_tile, const View& to,
                        const Tile& to_tile) const;

  /// How many copies of an accumulator of this size keep workers out of each other's way. A body
  /// adds to copy `worker % copies`, with add_to_own.
  int copies_of(double bytes) const;

 private:
  template <class T>
  Array<T> filled(std::int64_t size, std::byte value) const {
    Array<T> made = array<T>(size);
    fill(made.data(), size * sizeof(T), value);
    return made;
  }

  void begin(const cuda::Label& label) const;
  int fold_parts(int rows, int columns) const;
  void write_bytes(void* to, const void* from, std::size_t size) const;
  void read_bytes(void* to, const void* from, std::size_t size) const;

  Call* call_ = nullptr;
  Device* device_;
  Array<BlockSums> block_sums_;
};

/// A row of the timings, with the least bytes that its work moves.
inline cuda::Label moving(const char* name, double bytes) { return {name, {.bytes = bytes}}; }

}  // namespace warplight
