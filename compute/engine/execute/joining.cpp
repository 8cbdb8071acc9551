#include "compute/engine/execute/joining.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "compute/core/facts/clip.hpp"
#include "compute/core/facts/column.hpp"

namespace warplight::engine {

Joiner::Joiner(const Node& node)
    : has_z_(unit_size(node).planes < node.inputs[0].shape.planes),
      has_t_(unit_size(node).times < node.inputs[0].shape.times),
      clip_(has_t_ ? node.inputs[0].facts.clip : nullptr) {}

void Joiner::add_table(int result, const Tile& unit, const Value& table) {
  Rows& rows = tables_[result];
  rows.facts = table.facts();
  const ConstView view = table.host().view();
  for (int y = 0; y < view.height; ++y) {
    rows.cells.insert(rows.cells.end(), view.row<double>(y), view.row<double>(y) + view.width);
    if (has_z_) rows.cells.push_back(unit.planes.first);
    if (has_t_) rows.cells.push_back(unit.times.first);
    if (clip_) rows.cells.push_back(clip_->seconds_before(clip_->first + unit.times.first));
  }
}

void Joiner::add_findings(const Tile& unit, const Findings& findings) {
  constexpr std::size_t kMostFigures = 256;
  for (const std::string& note : findings.notes) {
    if (std::ranges::count(findings_.notes, note) == 0) findings_.notes.push_back(note);
  }
  const std::string place = (has_t_ ? fmt::format(", t={}", unit.times.first) : "") +
                            (has_z_ ? fmt::format(", z={}", unit.planes.first) : "");
  for (const Figure& figure : findings.figures) {
    std::erase_if(findings_.figures,
                  [&](const Figure& old) { return old.name == figure.name + place; });
    if (findings_.figures.size() < kMostFigures)
      findings_.figures.push_back({figure.name + place, figure.value});
  }
  findings_.series = findings.series;
  findings_.listings = findings.listings;
}

Value Joiner::table(int result) const {
  const Rows& rows = tables_.at(result);
  auto columns = std::make_shared<std::vector<Column>>(*rows.facts.columns);
  if (has_z_) columns->push_back({.name = "z"});
  if (has_t_) columns->push_back({.name = "t"});
  if (clip_) columns->push_back({.name = "time_s"});
  const std::ptrdiff_t width = std::ssize(*columns);
  Storage storage = Storage::allocate(Shape::table(std::ssize(rows.cells) / width, width));
  std::ranges::copy(rows.cells, storage.view().row<double>(0));
  return Value(std::move(storage), {.role = Role::measurement, .columns = std::move(columns)});
}

}  // namespace warplight::engine
