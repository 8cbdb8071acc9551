#include "app/desktop/panels/timings_model.hpp"

#include <fmt/format.h>

#include "app/desktop/widgets/text.hpp"
#include "app/desktop/work/workspace.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::desktop {
namespace {

QVariant alignment_of(int column) {
  const bool is_number = column >= TimingsModel::kLast && column <= TimingsModel::kPeak;
  return static_cast<int>(Qt::AlignVCenter | (is_number ? Qt::AlignRight : Qt::AlignLeft));
}

}  // namespace

void TimingsModel::append(std::vector<Row>& rows, Row base, std::span<const Timing> timings,
                          const std::string& signature, bool is_new) const {
  const auto first = std::ssize(rows);
  for (const Timing& timing : timings) {
    const auto same = std::find_if(rows.begin() + first, rows.end(),
                                   [&](const Row& row) { return row.last.name == timing.name; });
    if (same == rows.end()) {
      base.last = timing;
      rows.push_back(base);
      continue;
    }
    same->last.ms += timing.ms;
    same->last.cost.bytes += timing.cost.bytes;
    same->last.cost.flops += timing.cost.flops;
    ++same->launches;
  }
  for (Row& row : std::span(rows).subspan(first)) {
    const auto old = std::ranges::find_if(rows_, [&](const Row& other) {
      return other.group == row.group && other.step_id == row.step_id &&
             other.last.name == row.last.name;
    });
    if (old != rows_.end()) row.ms = old->ms;
    if (!is_new && old != rows_.end() && old->ms.signature() == signature) {
      row.last = old->last;
    } else {
      row.ms.add(row.last.ms, signature);
    }
  }
}

void TimingsModel::record(Group group, std::span<const StepReport> steps,
                          const session::Document& document) {
  std::vector<Row> rows;
  for (const StepReport& step : steps) {
    const int position = document.position_of(step.step_id);
    std::string title =
        position >= 0 ? caption_of({step.step_id, step.variant}, document) : step.operation;
    const auto first = std::ranges::find(steps, step.step_id, &StepReport::fused_into);
    if (first != steps.end() && position >= 0)
      title = fmt::format("{}–{}. Fused, {}", document.position_of(first->step_id) + 1,
                          position + 1, step.variant);
    append(rows, {.group = group, .step_id = step.step_id, .step = title}, step.kernels,
           step.signature, !step.cached);
  }
  replace(group, std::move(rows));
}

void TimingsModel::record_transfers(Group group, std::span<const Timing> transfers) {
  std::string signature;
  for (const Timing& transfer : transfers) signature += fmt::format("{},", transfer.cost.bytes);
  std::vector<Row> rows;
  append(rows,
         {.group = group, .step = group == Group::transfers ? "Transfer" : "Transfer in the race"},
         transfers, signature, true);
  replace(group, std::move(rows));
}

void TimingsModel::replace(Group group, std::vector<Row> rows) {
  const auto old = std::ranges::lower_bound(rows_, group, {}, &Row::group);
  const auto old_end = std::ranges::upper_bound(rows_, group, {}, &Row::group);
  if (old_end - old != std::ssize(rows)) {
    beginResetModel();
    rows_.insert(rows_.erase(old, old_end), rows.begin(), rows.end());
    endResetModel();
  } else {
    std::ranges::move(rows, old);
  }
  // Views measure their text when they hear of this, and a picture may be waiting to be drawn.
  const auto announce = [this] {
    if (!rows_.empty()) Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, kColumnCount - 1));
    Q_EMIT updated();  // NOLINT(readability-misleading-indentation): Q_EMIT is an empty macro
  };
  QMetaObject::invokeMethod(this, announce, Qt::QueuedConnection);
}

std::optional<double> TimingsModel::total_ms(const std::function<bool(const Row&)>& counts) const {
  std::optional<double> total;
  for (const Row& row : rows_) {
    if (counts(row)) total = total.value_or(0) + row.median_ms();
  }
  return total;
}

int TimingsModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int TimingsModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : kColumnCount;
}

std::string TimingsModel::peak_text(const Timing& typical) const {
  if (gpu_ == nullptr || typical.activity != Activity::kernel || typical.cost.bytes == 0) return {};
  Timing arithmetic = typical;
  arithmetic.cost.bytes = 0;
  if (gpu_->share_of_peak(arithmetic) > 1) return "tensor";
  // Data that fits in the L2 cache may never touch memory, and can then pass memory's peak.
  const bool warm = typical.cost.bytes <= static_cast<double>(gpu_->l2_bytes);
  return fmt::format("{}{:.0f}%", warm ? "in L2 · " : "", 100 * gpu_->share_of_peak(typical));
}

QVariant TimingsModel::data(const QModelIndex& index, int role) const {
  if (role == Qt::TextAlignmentRole) return alignment_of(index.column());
  if (role != Qt::DisplayRole || !index.isValid()) return {};
  const Row& row = rows_[index.row()];
  if (index.column() == kStep) return qt(row.step);
  if (index.column() == kName)
    return qt(row.launches > 1 ? fmt::format("{} ×{}", row.last.name, row.launches)
                               : row.last.name);
  if (index.column() == kLast) return qt(duration_text(row.last.ms));
  if (index.column() == kHistory) return {};
  Timing typical = row.last;
  typical.ms = row.median_ms();
  if (index.column() == kMedian) return qt(duration_text(typical.ms));
  if (index.column() == kPeak) return qt(peak_text(typical));
  return qt(rate_text(index.column() == kBandwidth ? typical.gigabytes_per_second()
                                                   : typical.gigaflops()));
}

QVariant TimingsModel::headerData(int section, Qt::Orientation orientation, int role) const {
  constexpr std::array<std::pair<const char*, const char*>, kColumnCount> kHeadings = {{
      {"Step", "The step, and the variant that ran"},
      {"Kernel", "A kernel, a transfer or CPU work"},
      {"Last", "The latest run"},
      {"Median", "Of the runs with the current settings"},
      {"GB/s", "The bytes that must be read and written, over the median time"},
      {"GFLOP/s", "The arithmetic that is needed, over the median time"},
      {"% of peak",
       "Of the GPU's nominal bandwidth or arithmetic rate, whichever is nearer.\n\"In L2\" marks "
       "data that fits in the cache,\nand \"tensor\" a rate that only tensor cores reach."},
      {"History", "The last 120 runs, from zero to the slowest"},
  }};
  if (orientation != Qt::Horizontal || section < 0 || section >= kColumnCount) return {};
  if (role == Qt::TextAlignmentRole) return alignment_of(section);
  if (role == Qt::ToolTipRole) return kHeadings[section].second;
  return role == Qt::DisplayRole ? QVariant(kHeadings[section].first) : QVariant();
}

}  // namespace warplight::desktop
