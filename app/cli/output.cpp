#include "app/cli/output.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "app/session/json_text.hpp"
#include "compute/core/facts/clip.hpp"
#include "compute/core/facts/column.hpp"
#include "compute/core/value/complex.hpp"
#include "compute/core/value/statistics.hpp"
#include "compute/user/run.hpp"

namespace warplight::cli {
namespace {

std::size_t letters_in(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

void add_image_statistics(Json& json, const Shape& shape,
                          std::span<const ChannelStatistics> channels) {
  json.update({{"width", shape.width()}, {"height", shape.height()}, {"channels", shape.channels}});
  const double scale = full_scale(shape.dtype);
  for (const ChannelStatistics& channel : channels) {
    const auto scaled = [&](double value) {
      return channel.finite > 0 ? Json(value / scale) : Json();
    };
    json["mean"].push_back(scaled(channel.mean()));
    json["min"].push_back(scaled(channel.least));
    json["max"].push_back(scaled(channel.most));
  }
}

/// What an image knows besides its numbers. Labels and arrays of pixels know the same.
void add_facts(Json& json, const Shape& shape, const Facts& facts) {
  json.update({{"role", name_of(facts.role)}, {"axes", shape.axes()}, {"shape", shape.extents()}});
  if (const auto& spacing = facts.placement.spacing) {
    if (shape.planes > 1) json["spacing"]["z"] = spacing->z;
    json["spacing"]["y"] = spacing->y;
    json["spacing"]["x"] = spacing->x;
    if (!spacing->unit.empty()) json["unit"] = spacing->unit;
  }
  if (shape.times > 1 && facts.placement.time_step_s > 0)
    json["time_step_s"] = facts.placement.time_step_s;
  if (is_clip(shape, facts)) {
    const Clip& clip = *facts.clip;
    json.update({{"frames", clip.frames},
                 {"fps", clip.frames_per_second()},
                 {"duration_s", clip.seconds()}});
    if (clip.is_endless) json["frames"] = json["shape"][0] = json["duration_s"] = nullptr;
  }
  if (facts.channel_names) json["channel_names"] = *facts.channel_names;
}

std::string cell_text(const Value& value, const ConstView& view, int x, int y) {
  const auto [number, imag] = complex_at(view.row(y), view.dtype, x);
  if (is_complex(view.dtype)) return fmt::format("{:.6g}{:+.6g}i", number, imag);
  if (value.shape().kind == Kind::table) {
    // Only what a step has worked out is shortened.
    const Column& column = value.facts().columns->at(x);
    if (column.type != ColumnType::real || column.spellings || std::isnan(number))
      return warplight::cell_text(column, y, number);
  }
  const bool is_whole = number == std::trunc(number) && std::abs(number) < 1e15;
  return fmt::format("{:.{}g}", number, is_whole ? 15 : 7);
}

/// Small matrices and the head of a table are easier read than described.
void print_cells(std::ostream& out, const Value& value) {
  constexpr int kMostRows = 12;
  constexpr int kMostColumns = 10;
  const Shape& shape = value.shape();
  const bool table = shape.kind == Kind::table;
  if (!table && (shape.kind != Kind::matrix || shape.is_stack() || shape.rows > kMostRows ||
                 shape.cols > kMostColumns))
    return;

  const int cols = std::min(shape.cols, kMostColumns);
  const ConstStorage data = value.host();
  const Names& labels = value.facts().rows.labels;
  TextTable cells((labels ? "<<" : "<") + std::string(cols, '>'));
  for (int y = table ? -1 : 0; y < std::min(shape.rows, kMostRows); ++y) {
    std::vector<std::string> row(1);
    if (labels) row.push_back(y < 0 ? "" : labels->at(y));
    for (int x = 0; x < cols; ++x) {
      row.push_back(y < 0 ? value.facts().columns->at(x).name
                          : cell_text(value, data.view(), x, y));
    }
    cells.add(std::move(row));
  }
  cells.print(out);
  if (shape.rows > kMostRows || shape.cols > cols) out << "  …\n";
}

}  // namespace

void print_json(const Streams& streams, const Json& document) {
  // A file's name need not be valid UTF-8, and JSON must be.
  streams.out << session::json_text(document);
}

void print_notes(const Streams& streams, std::span<const std::string> notes,
                 std::string_view about) {
  for (const std::string& note : notes) {
    streams.messages << "note: " << printable(about) << (about.empty() ? "" : ": ")
                     << printable(note) << '\n';
  }
}

std::string fine_duration_text(double milliseconds) {
  if (milliseconds >= 0.09995 || milliseconds == 0) return duration_text(milliseconds);
  return fmt::format("{:.{}f} µs", 1e3 * milliseconds, milliseconds < 0.009995 ? 2 : 1);
}

void TextTable::add(std::vector<std::string> row) {
  for (std::string& cell : row) cell = printable(cell);
  rows_.push_back(std::move(row));
}

void TextTable::print(std::ostream& out) const {
  std::vector<std::size_t> widths(alignment_.size());
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], letters_in(row[i]));
  }
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - letters_in(row[i]), ' ');
      line += (alignment_[i] == '<' ? row[i] + padding : padding + row[i]) + "  ";
    }
    out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  }
}

Json to_json(const Value& value, std::span<const ChannelStatistics> channels) {
  const Shape& shape = value.shape();
  Json json = {{"kind", name_of(shape.kind)}, {"dtype", name_of(shape.dtype)}};
  if (shape.kind == Kind::image) {
    add_image_statistics(json, shape, channels);
  } else {
    json.update({{"rows", shape.rows}, {"cols", shape.cols}});
  }
  if (shape.kind == Kind::table) {
    for (const Column& column : *value.facts().columns) {
      json["columns"].push_back(column.name);
      json["column_types"].push_back(name_of(column.type));
    }
  } else if (shape.kind != Kind::image) {
    const ChannelStatistics& all = channels.front();
    json.update({{"nnz", all.non_zero}, {"sum", all.sum}, {"frobenius", all.norm}});
    if (is_complex(shape.dtype)) json["sum_imag"] = all.sum_imaginary;
  }
  if (shape.kind == Kind::image || shape.is_stack() || value.facts().role != Role::measurement)
    add_facts(json, shape, value.facts());
  std::int64_t non_finite = 0;
  for (const ChannelStatistics& channel : channels) non_finite += channel.non_finite;
  json["non_finite"] = non_finite;
  return json;
}

void print_value(std::ostream& out, const Value& value,
                 std::span<const ChannelStatistics> channels) {
  out << describe(value.shape(), value.facts()) << '\n';
  if (const auto& spacing = value.facts().placement.spacing; spacing && value.shape().planes > 1) {
    out << fmt::format("  voxels of {:g}×{:g}×{:g}{}{}\n", spacing->x, spacing->y, spacing->z,
                       spacing->unit.empty() ? "" : " ", printable(spacing->unit));
  }
  print_cells(out, value);
  if (value.shape().kind == Kind::table) return;
  const Json json = to_json(value, channels);
  TextTable statistics("<<" + std::string(value.shape().channels, '>'));
  if (const Names& names = value.facts().channel_names) {
    std::vector<std::string> row = {"", "channel"};
    for (const std::string& name : *names) row.push_back(printable(name));
    statistics.add(std::move(row));
  }
  for (const char* key :
       {"mean", "min", "max", "nnz", "sum", "sum_imag", "frobenius", "non_finite"}) {
    if (!json.contains(key) || (json[key] == 0 && key == std::string_view("non_finite"))) continue;
    std::vector<std::string> row = {"", key};
    for (const Json& number : json[key]) {
      row.push_back(number.is_number_float() ? fmt::format("{:.6g}", number.get<double>())
                                             : number.dump());
    }
    statistics.add(std::move(row));
  }
  statistics.print(out);
  if (value.shape().kind == Kind::image && is_integer(value.shape().dtype) && json.contains("mean"))
    out << fmt::format("  (1 stands for {})\n", full_scale(value.shape().dtype));
}

Json to_json(const Timing& timing) {
  return {{"name", timing.name},
          {"ms", timing.ms},
          {"bytes", timing.cost.bytes},
          {"gb_per_s", timing.gigabytes_per_second()},
          {"gflop_per_s", timing.gigaflops()}};
}

Json to_json(const StepReport& step) {
  Json json = {{"op", step.operation},
               {"variant", step.variant},
               {"ms", step.ms()},
               {"kernels", Json::array()}};
  if (step.fused_into != 0) json["fused"] = true;
  for (const Timing& kernel : step.kernels) json["kernels"].push_back(to_json(kernel));
  for (const Figure& figure : step.findings.figures) json["figures"][figure.name] = figure.value;
  for (const Series& series : step.findings.series) json["history"][series.name] = series.values;
  for (const Listing& listing : step.findings.listings) {
    if (listing.name != user::kMachineCodeListing) json["listings"][listing.name] = listing.text;
  }
  if (!step.findings.notes.empty()) json["notes"] = step.findings.notes;
  return json;
}

}  // namespace warplight::cli
