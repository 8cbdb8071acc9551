#include "compute/ops/volume/axes/axes.hpp"

#include "compute/core/facts/look.hpp"

namespace warplight::ops::volume {
namespace {

TestCases cases_of(const std::vector<std::string>& settings, int inputs,
                   const std::vector<Shape>& planes) {
  return [=] {
    CaseList cases;
    for (const std::string& setting : settings) {
      for (const Shape& plane : planes)
        cases.push_back(noise_case(setting, std::vector(inputs, plane.stacked(4, 5))));
    }
    return cases;
  };
}

}  // namespace

TestCases stack_cases(const std::vector<std::string>& settings, int inputs) {
  return cases_of(settings, inputs,
                  {Shape::image(DType::u8, 33, 9, 3), Shape::image(DType::u16, 1, 1, 3),
                   Shape::image(DType::f32, 7, 12, 3)});
}

Operation on_stacks_of_numbers(Operation operation, const std::vector<DType>& dtypes) {
  for (Port& port : operation.inputs) port = matrix_input(dtypes).taking(Unit::stack);
  operation.cases = [of_images = operation.cases,
                     inputs = static_cast<int>(operation.inputs.size())] {
    std::vector<std::string> settings;
    for (const TestCase& test : of_images()) {
      const bool takes_channels =
          test.settings.find("c=") != std::string::npos || test.settings.starts_with("axis=c");
      if (!takes_channels && std::ranges::count(settings, test.settings) == 0)
        settings.push_back(test.settings);
    }
    return cases_of(settings, inputs, {Shape::matrix(DType::f64, 9, 33)})();
  };
  return operation;
}

Facts facts_of_channels(const Layout& image, const Span& channels) {
  Facts facts = image.facts;
  if (channels.count == image.shape.channels) return facts;
  const auto keep = [&](auto& list) {
    if (!list.empty()) list = {list.begin() + channels.first, list.begin() + channels.end()};
  };
  facts.alpha = Alpha::none;
  facts.colour.profile = nullptr;
  if (facts.channel_names) {
    std::vector<std::string> names = *facts.channel_names;
    keep(names);
    facts.channel_names = std::make_shared<const std::vector<std::string>>(std::move(names));
  }
  if (facts.look) {
    Look look = *facts.look;
    keep(look.channel_colours);
    keep(look.channel_ranges);
    if (channels.count == 1 && !look.channel_ranges.empty())
      look.range = std::exchange(look.channel_ranges, {})[0];
    if (channels.count == 1) look.channel_colours.clear();
    facts.look = std::make_shared<const Look>(std::move(look));
  }
  return facts;
}

void copy_part(Call& call, const ConstView& from, const Tile& from_tile, const Span& channels,
               const View& to, const Tile& to_tile, int first_to) {
  const Dispatcher dispatcher = dispatcher_of(call);
  if (from.channels == to.channels)
    return dispatcher.copy_shared_rows(from, from_tile, to, to_tile);
  dispatcher.timed(moving("copy channels", 2 * lesser(from.bytes(), to.bytes())), [&] {
    for (const RowRun& run : shared_rows(from_tile, to_tile))
      dispatcher.copy_channels({from.band(run.from, run.count), to.band(run.to, run.count),
                                channels.first, first_to, channels.count});
  });
}

double sample_of(const ConstStorage& data, const Position& at) {
  const auto [t, z, y, x, c] = at;
  return data.view().at(x, (t * data.shape().planes + z) * data.shape().rows + y, c);
}

void set_each_position(const Storage& result, const std::function<double(const Position&)>& value) {
  const Shape& shape = result.shape;
  set_each_sample(result.view(), [&](int x, int row, int c) {
    return value(
        {row / shape.rows / shape.planes, row / shape.rows % shape.planes, row % shape.rows, x, c});
  });
}

}  // namespace warplight::ops::volume
