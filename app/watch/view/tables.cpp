#include "app/watch/view/tables.hpp"

#include <fmt/format.h>

#include "app/cli/output.hpp"
#include "compute/cuda/machine/devices.hpp"

namespace warplight::watch {
namespace {

using cli::fine_duration_text;
using Cells = std::vector<std::string>;

/// Without the ones at its end.
std::string extent_text(const std::array<int, 3>& sides) {
  const int count = sides[2] != 1 ? 3 : sides[1] != 1 ? 2 : 1;
  return fmt::format("{}", fmt::join(std::span(sides).first(count), "×"));
}

/// The columns that all rows have, and then those of `more`. A share is of the rows together.
instruments::Table table_of(const char* subject, const std::vector<Row>& rows, bool has_shares,
                            instruments::Table more) {
  instruments::Table table{{subject, "Share", "Calls", "Total", "Median", "p99"},
                           "<>>>>>" + more.alignment};
  std::ranges::move(more.headings, std::back_inserter(table.headings));
  const double all_ms = total_ms_of(rows);
  more.rows.resize(rows.size());
  for (auto rest = more.rows.begin(); const Row& row : rows) {
    const Distribution& times = row.times;
    Cells& cells = table.rows.emplace_back(
        Cells{row.name, percent_text(all_ms > 0 ? times.total_ms() / all_ms : 0),
              count_text(times.count()), fine_duration_text(times.total_ms()),
              fine_duration_text(times.median_ms()), fine_duration_text(times.percentile_ms(99))});
    std::ranges::move(*rest++, std::back_inserter(cells));
    if (!has_shares) cells.erase(cells.begin() + 1);
  }
  if (!has_shares) {
    table.headings.erase(table.headings.begin() + 1);
    table.alignment.erase(1, 1);
  }
  return table;
}

}  // namespace

std::string count_text(std::int64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string count_text(std::int64_t count, const char* one, const char* several) {
  return count_text(count) + ' ' + (count == 1 ? one : several);
}

std::string percent_text(double share) {
  return fmt::format("{:.{}f}%", 100 * share, share < 0.0995 ? 1 : 0);
}

instruments::Table kernel_table(const Summary& summary) {
  instruments::Table more{{"Grid", "Block", "Registers", "Shared", "Occupancy"}, ">>>><"};
  for (const Row& row : summary.kernels) {
    const Row::Launches& usual = *row.usual_launches();
    const cuda::LaunchShape& shape = usual.shape;
    std::string allowed;
    if (const auto occupancy = occupancy_of(shape, summary.gpus.at(usual.gpu).card)) {
      allowed = fmt::format("{:.0f}%{}{}", 100 * occupancy->share,
                            *occupancy->limit != 0 ? ", by " : "", occupancy->limit);
    }
    const auto differs = [&](const Row::Launches& other) { return other.shape != shape; };
    more.rows.push_back(
        {(std::ranges::any_of(row.launches, differs) ? "≈ " : "") + extent_text(shape.grid),
         extent_text(shape.block), std::to_string(shape.registers),
         shape.shared_bytes > 0 ? bytes_text(shape.shared_bytes) : "–", allowed});
  }
  return table_of("Kernel", summary.kernels, true, std::move(more));
}

instruments::Table transfer_table(const Summary& summary) {
  instruments::Table more{{"Data", "GB/s"}, ">>"};
  for (const Row& row : summary.transfers) {
    const Timing all{.ms = row.times.total_ms(), .cost = {.bytes = row.bytes}};
    more.rows.push_back({bytes_text(row.bytes), rate_text(all.gigabytes_per_second())});
  }
  return table_of("Transfer", summary.transfers, false, std::move(more));
}

instruments::Table range_table(const Summary& summary) {
  return table_of("NVTX range", summary.ranges, false, {});
}

std::vector<std::string> load_lines(const Summary& summary, bool is_live) {
  std::vector<std::string> lines;
  for (int number = -1; const auto& [card, time] : summary.gpus) {
    ++number;
    if (time.span_ms == 0) continue;
    lines.push_back(fmt::format(
        "{}{} was idle for {} of the {} from its first work to its last{}.",
        summary.gpus.size() > 1 ? fmt::format("GPU {}, ", number) : "",
        summary.gpus.size() > 1 ? card.name + "," : card.name, percent_text(time.idle_share()),
        fine_duration_text(time.span_ms),
        is_live ? fmt::format(", and {} of the last second", percent_text(time.recent_idle_share))
                : ""));
  }
  return lines;
}

std::vector<std::string> caveats(const Summary& summary, bool has_ended) {
  std::vector<std::string> all = summary.problems;
  if (summary.dropped > 0) {
    all.push_back(count_text(summary.dropped, "record was", "records were") +
                  " dropped, so the counts and totals are too low");
  }
  if (has_ended && all.empty() && !summary.has_work()) {
    all.emplace_back(summary.processes > 0 ? "the program started CUDA, but gave the GPU no work"
                     : cuda::inventory().gpus.empty()
                         ? "no kernels were seen, as there is no GPU: " + cuda::inventory().problem
                         : "the program never started CUDA, so no kernels were seen; a container "
                           "or a cleared environment would hide them too");
  }
  return all;
}

}  // namespace warplight::watch
