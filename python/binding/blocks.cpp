// What Pipeline.map asks of the engine, to run steps on the blocks of a Dask array.

#include "compute/core/drawing/marks.hpp"
#include "compute/core/error.hpp"
#include "compute/engine/plan/plan.hpp"
#include "compute/ops/operations.hpp"
#include "compute/ops/tone/threshold/otsu.hpp"
#include "python/binding/binding.hpp"

namespace warplight::python {
namespace {

nb::dict parts_of(const std::string& spec) {
  const Step step = parse_spec(spec);
  nb::dict parts;
  parts["operation"] = step.operation;
  parts["settings"] =
      std::map<std::string, std::string>(step.settings.begin(), step.settings.end());
  parts["sources"] = std::map<std::string, std::string>(step.sources.begin(), step.sources.end());
  parts["name"] = step.name;
  parts["variant"] = step.variant;
  parts["take"] = step.take;
  return parts;
}

/// The operands are as large as the whole, and have no data: their strides are zero.
nb::dict plan_step(const std::string& spec, const nb::list& arrays,
                   const std::vector<api::Reading>& readings) {
  std::vector<Layout> layouts;
  for (const nb::handle given : arrays) {
    if (nb::isinstance<api::Held>(given)) {
      layouts.push_back(engine::description_of(nb::cast<const api::Held&>(given).value));
    } else {
      layouts.push_back(tensor_of(array_of(given), readings.at(layouts.size())).layout());
    }
  }
  const Step step = parse_spec(spec);
  if (step.settings.contains(kMarksKey))
    throw Error("{}: marks lie on a whole image, so they cannot be taken by blocks",
                step.operation);
  const engine::Binding binding = engine::bind_step(ops::catalog(), step, layouts);
  const Operation& operation = *binding.operation;
  const engine::Node node = engine::node_of(binding, operation.variants.front(), layouts, "");
  nb::dict plan;
  if (const std::optional<Reach> reach = node.reach())
    plan["reach"] = std::vector{0, reach->planes, reach->pixels, reach->pixels, 0};
  const TileSize unit = engine::unit_size(node);
  plan["unit"] = std::vector{unit.times, unit.planes};
  plan["keeps_grid"] = operation.effects.grid == Effects::Grid::kept;
  plan["lies_alike"] =
      layouts.size() > 1 && (operation.inputs[1].reach || operation.inputs[1].lies_under_first);
  const auto taken = std::ranges::find(operation.results, step.take);
  const std::size_t result =
      taken != operation.results.end() ? taken - operation.results.begin() : 0;
  if (result < node.results.size()) plan["result"] = description_of(node.results[result]);
  return plan;
}

/// From its sizes along T, Z, Y, X and C.
Shape shape_of(const std::vector<int>& sizes) {
  return Shape::image(DType::u8, sizes.at(3), sizes.at(2), sizes.at(4))
      .stacked(sizes.at(0), sizes.at(1));
}

using Numbers = nb::ndarray<const float, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

DType dtype_for(bool is_whole) { return is_whole ? DType::u16 : DType::f32; }

/// All of `numbers` lie from `least` to `most`.
std::vector<ops::tone::Count> otsu_counts(const Numbers& numbers, float least, float most,
                                          bool is_whole) {
  const nb::gil_scoped_release released;
  const ops::tone::Bins bins = ops::tone::otsu_bins({least, most}, dtype_for(is_whole));
  std::vector<ops::tone::Count> counts(bins.count);
  for (const float number : std::span(numbers.data(), numbers.size())) ++counts[bins.of(number)];
  return counts;
}

}  // namespace

void bind_blocks(nb::module_& module) {
  module.def("parts_of", parts_of);
  module.def("plan_step", plan_step);
  module.def("describe", [](nb::handle array, const api::Reading& reading) {
    const api::Tensor tensor = tensor_of(array_of(array), reading);
    nb::dict known = description_of(tensor.layout());
    known["given_axes"] = tensor.axes();
    return known;
  });
  module.def("axes_for_result", [](const std::vector<int>& result, const std::string& given,
                                   const std::vector<int>& before, bool are_named) {
    return api::axes_for_result(shape_of(result), given, shape_of(before), are_named);
  });
  module.def("otsu_counts", otsu_counts);
  module.def("otsu_level", [](const std::vector<ops::tone::Count>& counts, float least, float most,
                              bool is_whole) {
    return ops::tone::otsu_level({least, most}, dtype_for(is_whole),
                                 [&](const auto&) { return counts; });
  });
}

}  // namespace warplight::python
