#include "compute/core/depiction.hpp"
#include "render/axis.hpp"
#include "render/plot/preparation.hpp"

namespace warplight::render {
namespace {

using Columns = std::vector<Column>;

int index_of(const Columns& columns, const std::string& name, int otherwise) {
  const auto found = std::ranges::find(columns, name, &Column::name);
  return name.empty() || found == columns.end() ? otherwise
                                                : static_cast<int>(found - columns.begin());
}

/// The table's own depiction, changed by the user's choice, and with nothing left open but a
/// negative `x` for the row's number and a negative `colour` for none.
Depiction settled_depiction(const Value& table, const PlotChoice& choice) {
  constexpr int kMostBars = 100;
  const Columns& columns = *table.facts().columns;
  Depiction chosen = table.facts().depiction ? *table.facts().depiction : Depiction{};
  const int colour = index_of(columns, choice.colour, chosen.colour);
  if (colour != chosen.colour) chosen = {chosen.form, chosen.x, chosen.y, colour};
  chosen.x = index_of(columns, choice.x, chosen.x);
  chosen.y = index_of(columns, choice.y, chosen.y);
  const bool keeps_bars = chosen.form == Depiction::Form::bars && table.shape().rows <= kMostBars &&
                          index_of(columns, choice.x, -1) < 0 && chosen.colour < 0 &&
                          !columns[chosen.y].is_text();
  if (keeps_bars || (chosen.form == Depiction::Form::cells && !applies_to(choice, table)))
    return chosen;

  chosen.form = Depiction::Form::scatter;
  const bool has_words = chosen.colour < 0;
  for (int column = 0; column < std::ssize(columns); ++column) {
    const bool is_free = column != chosen.x && column != chosen.y;
    if (is_free && !columns[column].is_text() && (chosen.x < 0 || chosen.y < 0))
      (chosen.x < 0 ? chosen.x : chosen.y) = column;
    if (has_words && chosen.colour < 0 && columns[column].is_text() &&
        std::ssize(columns[column].words) <= kClassColours)
      chosen.colour = column;
  }
  if (chosen.y < 0) chosen.y = std::max(std::exchange(chosen.x, -1), 0);
  return chosen;
}

Plot::Axis axis_for(const Columns& columns, int column, const Picture& numbers) {
  constexpr std::size_t kMostWords = 40;
  Plot::Axis axis{column >= 0 ? columns[column].name : "row", numbers.summary.extent};
  if (column >= 0 && columns[column].is_text() && columns[column].words.size() <= kMostWords)
    axis.words = columns[column].words;
  if (!axis.words.empty() || axis.range.high <= axis.range.low) {
    const double margin = std::max(0.5, std::abs(axis.range.low) * 1e-6);
    axis.range = {axis.range.low - margin, axis.range.high + margin};
  }
  return axis;
}

/// Asks the model about a lattice over the plot, if both axes are among its features.
void add_regions(Plot& plot, const Depiction& depiction, const Shader& shader, Device* gpu) {
  const auto is_feature = [&](int column) {
    return std::ranges::count(depiction.features, column) > 0;
  };
  if (!depiction.predict || !is_feature(depiction.x) || !is_feature(depiction.y) ||
      depiction.x == depiction.y)
    return;
  constexpr int kLinesAtOnce = 40;
  const auto value_at = [](const Plot::Axis& axis, int cell, int cells) {
    const double value =
        std::lerp(axis.range.low, axis.range.high,
                  (cell + 0.5) / cells * (1 + 2 * Regions::kMargin) - Regions::kMargin);
    return axis.words.empty() ? value : std::round(value);
  };
  std::vector<std::uint8_t> shades;
  std::vector<double> row = depiction.typical_row;
  std::vector<double> rows;
  for (int line = 0; line < Regions::kUp; ++line) {
    row[depiction.y] = value_at(plot.y, line, Regions::kUp);
    for (int cell = 0; cell < Regions::kAcross; ++cell) {
      row[depiction.x] = value_at(plot.x, cell, Regions::kAcross);
      rows.insert(rows.end(), row.begin(), row.end());
    }
    if ((line + 1) % kLinesAtOnce != 0) continue;
    for (const double answer : depiction.predict(rows))
      shades.push_back(static_cast<std::uint8_t>(shader(answer)));
    rows.clear();
  }
  plot.regions = allocate_on(gpu, shades.size());
  const std::span bytes = std::as_bytes(std::span(shades));
  if (gpu != nullptr) {
    gpu->upload(plot.regions->data, bytes.data(), bytes.size());
  } else {
    std::ranges::copy(bytes, plot.regions->data);
  }
  plot.remark = depiction.features.size() > 2
                    ? "Tinted by the model's answer, with the other features at their means"
                    : "Tinted by the model's answer";
}

Picture scatter_of(const Value& table, const ConstStorage& data, const Depiction& depiction,
                   Device* gpu) {
  const Columns& columns = *table.facts().columns;
  const Picture x = column_of(data, depiction.x, gpu);
  Picture y = column_of(data, depiction.y, gpu);
  Plot plot{.x = axis_for(columns, depiction.x, x),
            .y = axis_for(columns, depiction.y, y),
            .subject = columns[depiction.y].name};
  std::optional<Picture> colours;
  Shader shader{{{0, 1}, false}, false, 0};
  if (depiction.colour >= 0) {
    const Column& column = columns[depiction.colour];
    colours = column_of(data, depiction.colour, gpu);
    plot.key = {column.name, column.is_text() || depiction.shows_classes};
    shader = shader_for(plot.key, *colours, column.words);
  }
  make_dots(plot, x, y, colours ? &*colours : nullptr, shader, gpu);
  add_regions(plot, depiction, shader, gpu);
  y.plot = std::make_shared<const Plot>(std::move(plot));
  return y;
}

Picture bars_of(const Value& table, const ConstStorage& data, const Depiction& depiction,
                Device* gpu) {
  const Columns& columns = *table.facts().columns;
  Picture lengths = column_of(data, depiction.y, gpu);
  const int rows = table.shape().rows;
  const int width = std::max(depiction.x, depiction.y) + 1;
  const std::vector<Reading> cells = read_cells(data, {.width = width, .height = rows}, gpu);
  Plot plot{.form = Plot::Form::bars,
            .x = {columns[depiction.y].name, lengths.summary.extent},
            .y = {columns[depiction.x].name},
            .subject = columns[depiction.y].name};
  for (int row = 0; row < rows; ++row) {
    std::string name;
    for (int key = depiction.x; key <= std::max(depiction.last_key, depiction.x) && key < width;
         ++key) {
      const double cell = cells[row * width + key].numbers[0];
      name += (key > depiction.x ? ", " : "") +
              (std::isnan(cell)         ? "missing"
               : columns[key].is_text() ? columns[key].words.at(static_cast<std::size_t>(cell))
                                        : short_number(cell, 7));
    }
    plot.bars.push_back({std::move(name), cells[row * width + depiction.y].numbers[0]});
  }
  lengths.plot = std::make_shared<const Plot>(std::move(plot));
  return lengths;
}

}  // namespace

bool applies_to(const PlotChoice& choice, const Value& table) {
  const Columns& columns = *table.facts().columns;
  return std::max({index_of(columns, choice.x, -1), index_of(columns, choice.y, -1),
                   index_of(columns, choice.colour, -1)}) >= 0;
}

PicturePointer prepare_table_picture(const Value& table, const PlotChoice& choice, Device* device) {
  const Depiction depiction = settled_depiction(table, choice);
  if (depiction.form == Depiction::Form::cells) return prepare_picture(table, device);
  return on_device_or_host(device, [&](Device* gpu) {
    const ConstStorage data = table.fetch(location_of(gpu), device);
    return (depiction.form == Depiction::Form::bars ? bars_of : scatter_of)(table, data, depiction,
                                                                            gpu);
  });
}

}  // namespace warplight::render
