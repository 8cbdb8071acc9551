#pragma once

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/portable/jobs.hpp"

namespace warplight::ops {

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

/// The calling thread's number among those that share a job on the CPU.
int this_worker();

/// Where a call's jobs run: on all cores, or on a GPU. An operation that is written in these terms
/// is both its CPU and its GPU variant. Each label becomes one row of the timings, however often it
/// is used.
class Place {
 public:
  explicit Place(Call& call) : Place(call, call.device()) { call.merge_rows(); }
  /// `device` is the call's, or one of its partners.
  Place(Call& call, Device* device) : call_(&call), device_(device) {}

  Call& call() const { return *call_; }
  Device* device() const { return device_; }
  bool is_gpu() const { return device_ != nullptr; }
  cuda::Queue& queue() const { return cuda::queue_of(*device_); }

  /// Uninitialised.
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

  /// Calls `job(index)` for each index below `count`. One call takes about `cost` operations.
  template <class Job>
  void each(const cuda::Label& label, int count, const Job& job, double cost = 8) const {
    if constexpr (kBuiltWithCuda) {
      if (is_gpu()) return launch_each(queue(), label, count, job);
    }
    call_->phase(label.name);
    for_each_band(count, cost, [&](int first, int end) { visit_rows(first, end, job); });
  }

  /// Calls `job(cell)` for each cell of a grid.
  template <class Job>
  void cells(const cuda::Label& label, int rows, int columns, const Job& job,
             double cost = 8) const {
    if constexpr (kBuiltWithCuda) {
      if (is_gpu()) return launch_cells(queue(), label, rows, columns, job);
    }
    call_->phase(label.name);
    for_each_band(rows, cost * columns, [&](int first, int end) {
      visit_rows(first, end, [=, worker = this_worker()](int row) {
        for (int column = 0; column < columns; ++column) job(Cell{row, column, worker});
      });
    });
  }

  /// Calls `job(total, cell)` for each cell, with one total for each column.
  template <class Job, class Total = typename Job::Total>
  Folding<Total> start_fold(const cuda::Label& label, int rows, int columns, const Job& job,
                            double cost = 8) const {
    const int parts = fold_parts(rows, columns);
    Folding<Total> folding{array<Total>(std::int64_t{parts} * columns), columns};
    if constexpr (kBuiltWithCuda) {
      if (is_gpu()) {
        launch_fold(queue(), label, rows, columns, parts, job, folding.totals.data());
        return folding;
      }
    }
    call_->phase(label.name);
    const auto start_of = [&](std::int64_t part) { return static_cast<int>(part * rows / parts); };
    for_each_band(parts, cost * columns * rows / parts, [&](int first, int end) {
      for (int part = first; part < end; ++part) {
        fold_rows(start_of(part), start_of(part + 1), columns, job,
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
  template <class Job>
  typename Job::Total fold(const cuda::Label& label, int rows, const Job& job,
                           double cost = 8) const {
    return finish_fold(start_fold(label, rows, 1, job, cost)).front();
  }

  /// How many copies of an accumulator of this size keep workers out of each other's way. A job
  /// adds to copy `worker % copies`, with add_to_own.
  int copies_of(double bytes) const;

 private:
  template <class Job, class Total>
  WARPLIGHT_VECTORISED static void fold_rows(int first, int end, int columns, const Job job,
                                             Total* totals) {
    const int worker = this_worker();
    if (columns == 1) {
      Total total;  // In registers.
      for (int row = first; row < end; ++row) job(total, Cell{row, 0, worker});
      *totals = total;
      return;
    }
    std::vector<Total> own(columns);  // Far from other cores' cache lines.
    for (int row = first; row < end; ++row) {
      for (int column = 0; column < columns; ++column) job(own[column], Cell{row, column, worker});
    }
    std::ranges::copy(own, totals);
  }

  template <class T>
  Array<T> filled(std::int64_t size, std::byte value) const {
    Array<T> made = array<T>(size);
    fill(made.data(), size * sizeof(T), value);
    return made;
  }

  int fold_parts(int rows, int columns) const;
  Memory allocate(std::size_t size) const;
  void write_bytes(void* to, const void* from, std::size_t size) const;
  void read_bytes(void* to, const void* from, std::size_t size) const;

  Call* call_;
  Device* device_;
};

/// A row of the timings, with the least bytes that its work moves.
inline cuda::Label moving(const char* name, double bytes) { return {name, {.bytes = bytes}}; }

}  // namespace warplight::ops
