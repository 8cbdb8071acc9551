#include "compute/engine/plan/binding.hpp"

#include <algorithm>
#include <ranges>

#include "compute/core/error.hpp"
#include "compute/core/facts/plot_hint.hpp"
#include "compute/core/facts/stains.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::engine {
namespace {

bool accepts(const Port& input, DType dtype) {
  return std::ranges::find(input.dtypes, dtype) != input.dtypes.end();
}

bool is_double(DType dtype) { return dtype != DType::f32 && dtype != DType::c64; }

/// The narrowest accepted type that holds both `dtype` and `partner`, the other input's type.
std::optional<DType> promoted(const Port& input, DType dtype, DType partner) {
  if (is_integer(dtype) && accepts(input, dtype)) return dtype;
  const bool wide = is_double(dtype) || is_double(partner);
  const DType real = wide ? DType::f64 : DType::f32;
  const DType complex = wide ? DType::c128 : DType::c64;
  if (is_complex(partner) && accepts(input, complex)) return complex;
  for (const DType type : {real, DType::f64, complex, DType::c128}) {
    if (accepts(input, type) && (is_complex(type) || !is_complex(dtype))) return type;
  }
  return std::nullopt;
}

[[noreturn]] void refuse(const Port& input, const Shape& shape, std::string_view cure) {
  constexpr const char* kNouns[] = {"an image", "a dense matrix", "a sparse matrix", "a table"};
  std::string wanted = kNouns[static_cast<int>(input.kind)];
  if (input.kind == shape.kind) {
    std::vector<std::string> names;
    for (const DType dtype : input.dtypes) names.emplace_back(name_of(dtype));
    wanted += " of " + list_text(names);
  }
  throw Error("it takes {}, not a {}{}{}", wanted, describe(shape), cure.empty() ? "" : "; ", cure);
}

void require_numbers(const Port& input, const Layout& given) {
  if (given.shape.rows == 0) refuse(input, given.shape, "it has no rows");
  for (const Column& column : *given.facts.columns) {
    if (const std::optional<std::string> reason = why_not_numbers(column))
      refuse(input, given.shape, "its " + *reason);
  }
}

Layout table_from(const Layout& matrix) {
  auto columns = std::make_shared<std::vector<Column>>();
  for (int x = 0; x < matrix.shape.cols; ++x)
    columns->push_back({.name = matrix_column_name(matrix.shape, matrix.facts, x)});
  return {Shape::table(matrix.shape.rows, matrix.shape.cols),
          {.role = Role::measurement,
           .rows = {.labels = matrix.facts.rows.labels},
           .columns = std::move(columns)}};
}

/// Whether it is an array of u8, u16 or booleans, which image steps take as they would a PNG.
bool is_pixel_array(const Shape& shape) {
  return shape.kind == Kind::matrix && (shape.dtype == DType::u8 || shape.dtype == DType::u16);
}

/// What is left of the facts of a grid that becomes another kind, or another type.
Facts facts_of_numbers(const Facts& given) {
  return {.role = Role::measurement, .is_shaded = given.is_shaded, .placement = given.placement};
}

/// The layout in which `given` reaches the variants.
Layout adapt(const Port& input, const Layout& given, DType partner) {
  const Shape& shape = given.shape;
  constexpr std::string_view kMakeReal = "add an abs or real step before it";
  if (input.takes_any_grid && shape.kind == Kind::matrix && !is_complex(shape.dtype)) return given;
  if (input.kind == shape.kind && (input.kind == Kind::image || input.kind == Kind::table)) {
    if (!accepts(input, shape.dtype)) refuse(input, shape, "add a convert step before it");
    return given;
  }
  if (shape.is_stack() && (input.kind == Kind::table || input.kind == Kind::sparse))
    refuse(input, shape, "add a pick or project step before it");
  if (input.is_graph && shape.kind == Kind::table) return given;
  if (input.is_graph && shape.kind == Kind::matrix && !is_complex(shape.dtype) &&
      (shape.cols <= 3 || shape.cols == shape.rows))
    return {shape.with_dtype(DType::f64), given.facts};
  if (input.kind == Kind::table) {
    if (shape.kind == Kind::sparse) refuse(input, shape, "add a dense step before it");
    if (shape.kind != Kind::matrix) refuse(input, shape, "");
    if (is_complex(shape.dtype)) refuse(input, shape, kMakeReal);
    return table_from(given);
  }
  if (shape.kind == Kind::table && (input.kind == Kind::image || input.is_pixels)) {
    refuse(image_input(), shape,
           "put it before the step that makes the table, or read a file with --kind image");
  }
  if (input.kind != shape.kind) {
    if (input.kind == Kind::sparse) refuse(input, shape, "add a sparse step before it");
    if (shape.kind == Kind::sparse) refuse(input, shape, "add a dense step before it");
    if (shape.channels > 1) refuse(input, shape, "add a grayscale or channel step before it");
    if (shape.kind == Kind::table) require_numbers(input, given);
  }
  if (input.kind == Kind::image) {
    if (is_complex(shape.dtype)) refuse(input, shape, kMakeReal);
    const DType dtype = is_pixel_array(shape) ? shape.dtype : DType::f32;
    if (!accepts(input, dtype)) refuse(input, shape, "add a convert step before it");
    Facts facts = facts_of_numbers(given.facts);
    facts.role = given.facts.role;
    return {Shape::image(dtype, shape.cols, shape.rows, 1).stacked_like(shape), facts};
  }
  const std::optional<DType> dtype = promoted(input, shape.dtype, partner);
  if (!dtype) refuse(input, shape, is_complex(shape.dtype) ? kMakeReal : "");
  if (input.kind == shape.kind && !is_pixel_array(shape))
    return {shape.with_dtype(*dtype), given.facts};
  return {Shape::matrix(*dtype, shape.rows, shape.cols).stacked_like(shape),
          facts_of_numbers(given.facts)};
}

/// How far the inputs are from what an overload declares. The first input counts most.
int distance(const Operation& operation, const Step& step, std::span<const Layout> inputs) {
  const auto required = std::ranges::count(operation.inputs, false, &Port::optional);
  if (std::ssize(inputs) < required || inputs.size() > operation.inputs.size()) return 1000;
  int total = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Shape& shape = inputs[i].shape;
    const Port& input = operation.inputs[i];
    const Kind kind = is_pixel_array(shape) ? Kind::image : shape.kind;
    const int mismatch = input.takes_any_grid && kind == Kind::matrix ? 0
                         : input.kind != kind                         ? 10
                         : accepts(input, shape.dtype)                ? 0
                                                                      : 1;
    // Of two overloads that must both convert, one for images refuses a table.
    const bool refuses = shape.kind == Kind::table && input.kind == Kind::image;
    total += (mismatch + (refuses ? 1 : 0)) * (i == 0 ? 2 : 1);
  }
  const bool lacks_variant = step.variant != "auto" && !operation.find_variant(step.variant);
  return total + (lacks_variant ? 4 : 0);
}

/// How many of an image's channels the variants are given at a time.
int channels_at_once(const Operation& operation, const Layout& image) {
  const int channels = image.shape.channels;
  if (operation.unit() == Unit::volume && operation.effects.channels != Effects::Channels::together)
    return 1;
  switch (operation.effects.channels) {
    case Effects::Channels::apart: return std::min(channels, kKernelChannels);
    case Effects::Channels::as_colours: return are_colours(image) ? channels : 1;
    case Effects::Channels::together: break;
  }
  return channels;
}

bool takes_pixels_alone(const Operation& operation, const Request& request) {
  const Port& first = operation.inputs.front();
  for (int i = 0; i < request.input_count(); ++i) {
    if (request.shape(i).kind != Kind::image || !request.shape(i).has_grid_of(request.shape()))
      return false;
  }
  return operation.effects.grid == Effects::Grid::kept &&
         ((first.reach && first.reach(request) == Reach{0}) ||
          (operation.fusion.body && !operation.fusion.is_stencil() &&
           operation.fusion.body(request).has_value()));
}

/// Leaves one unit of an input's planes and times. A later input may also have only one to give.
void cut_to_unit(const Port& port, const Shape& first, Shape& shape) {
  const bool is_cut_along_z = port.unit == Unit::plane;
  if ((shape.times != 1 && shape.times != first.times) ||
      (is_cut_along_z && shape.planes != 1 && shape.planes != first.planes)) {
    throw Error("the inputs are a {} and a {}; give them as many planes and times with a pick step",
                describe(first), describe(shape));
  }
  shape.times = 1;
  if (is_cut_along_z) shape.planes = 1;
}

/// Cuts the layouts down to what the variants take at once.
void cut_to_part(const Arguments& arguments, std::vector<Layout>& layouts, Binding& binding) {
  const Operation& operation = *binding.operation;
  if (layouts.empty() || operation.unit() == Unit::stack) return;
  const Shape whole = layouts[0].shape;
  const int at_once = channels_at_once(operation, layouts[0]);
  binding.is_flattened = whole.is_stack() && at_once == whole.channels &&
                         takes_pixels_alone(operation, Request(arguments, layouts));
  if (whole.planes > 1 && operation.unit() == Unit::volume && at_once < whole.channels &&
      layouts[0].facts.alpha == Alpha::straight)
    throw Error("a volume with transparency is not taken in 3-D; set planes=true");
  for (std::size_t i = 0; i < layouts.size(); ++i) {
    Shape& shape = layouts[i].shape;
    if (binding.is_flattened)
      shape.rows *= std::exchange(shape.planes, 1) * std::exchange(shape.times, 1);
    cut_to_unit(operation.inputs[i], whole, shape);
    if (at_once < whole.channels && shape.channels > 1) {
      if (shape.channels != whole.channels) {
        throw Error("the images have {} and {} channels; add a channel step for the second",
                    whole.channels, shape.channels);
      }
      shape.channels = at_once;
      layouts[i].facts.alpha = Alpha::none;
    }
    if (shape.channels > kKernelChannels && !operation.inputs[i].takes_any_channels &&
        !layouts[i].is_absent) {
      throw Error("it takes up to {} channels together, not {}; add a channel step before it",
                  kKernelChannels, shape.channels);
    }
  }
  binding.runs_in_parts = !binding.is_flattened && layouts[0].shape != whole;
}

/// Where there is an overload for volumes, either it or the others are meant, and never both.
void keep_overloads_for(const Step& step, std::span<const Layout> inputs,
                        std::vector<const Operation*>& overloads) {
  for (const Operation* one : overloads) {
    if (!one->claims || !one->claims(step.settings, inputs)) continue;
    overloads = {one};
    return;
  }
  std::erase_if(overloads, [](const Operation* one) { return one->claims != nullptr; });
  const auto is_for_volumes = [](const Operation* one) { return one->unit() == Unit::volume; };
  if (overloads.size() == 1 || std::ranges::none_of(overloads, is_for_volumes)) return;
  const auto planes = step.settings.find("planes");
  const bool is_in_3d = !inputs.empty() && inputs[0].shape.planes > 1 &&
                        !(planes != step.settings.end() &&
                          std::get<bool>(boolean("planes", false).parse(planes->second)));
  std::erase_if(overloads, [&](const Operation* one) { return is_for_volumes(one) != is_in_3d; });
}

/// Whether each pixel of the result is a copy of one of the input.
bool only_picks(const Operation& operation, const Request& request) {
  const Effects& effects = operation.effects;
  return effects.numbers == Effects::Numbers::picked &&
         (!effects.movement || !effects.movement(request).blends);
}

}  // namespace

Layout description_of(const Value& value) {
  Layout layout{value.shape(), value.facts()};
  if (layout.facts.placement.source == 0) layout.facts.placement.source = value.id();
  return layout;
}

std::vector<Layout> descriptions_of(std::span<const Value> values) {
  std::vector<Layout> layouts(values.size());
  std::ranges::transform(values, layouts.begin(), description_of);
  return layouts;
}

Binding bind_step(const Operation& operation, const Settings& settings,
                  std::span<const Layout> inputs) {
  const auto required = std::ranges::count(operation.inputs, false, &Port::optional);
  if (std::ssize(inputs) < required) {
    throw UsageError("it needs {0} input: {1}=FILE, {1}=@STEP or {1}=@input",
                     inputs.size() < 2 ? "a second" : "another",
                     inputs.size() < 2 ? "with" : operation.inputs[inputs.size()].name);
  }
  if (inputs.size() > operation.inputs.size())
    throw UsageError("with= does not apply to this input");

  std::vector<Layout> layouts;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const DType partner =
        inputs[i == 0 ? std::min<std::size_t>(inputs.size() - 1, 1) : 0].shape.dtype;
    layouts.push_back(inputs[i].is_absent ? inputs[i]
                                          : adapt(operation.inputs[i], inputs[i], partner));
  }
  const Arguments arguments(operation.parameters_for(settings), settings);
  Binding binding{.operation = &operation, .request = {{}, {}}, .settings = settings};
  cut_to_part(arguments, layouts, binding);
  binding.request = Request(arguments, layouts);
  if (inputs.empty()) return binding;
  Layout& first = layouts.front();
  binding.picks_labels = first.facts.is_labels() && inputs[0].shape.dtype == DType::i32 &&
                         first.shape.dtype == DType::f32 && only_picks(operation, binding.request);
  if (operation.weights_by_alpha && first.facts.alpha == Alpha::straight &&
      !only_picks(operation, binding.request)) {
    binding.unweighted_type = std::exchange(first.shape.dtype, DType::f32);
    first.facts.alpha = Alpha::premultiplied;
    binding.request = Request(arguments, std::move(layouts));
  }
  return binding;
}

Binding bind_step(const Catalog& catalog, const Step& step, std::span<const Layout> inputs) {
  std::vector<const Operation*> overloads = catalog.overloads(step.operation);
  keep_overloads_for(step, inputs, overloads);
  std::ranges::stable_sort(overloads, {}, [&](const Operation* operation) {
    return distance(*operation, step, inputs);
  });
  std::exception_ptr nearest_refusal;
  bool has_wrong_settings = false;
  for (const Operation* operation : overloads) {
    // The data fits the nearest, so the settings are wrong, unless they are meant for a table.
    const bool is_for_tables =
        !operation->inputs.empty() && operation->inputs[0].kind == Kind::table;
    if (has_wrong_settings && !is_for_tables) continue;
    try {
      return bind_step(*operation, step.settings, inputs);
    } catch (const UsageError&) {
      if (nearest_refusal) continue;
      nearest_refusal = std::current_exception();
      has_wrong_settings = true;
    } catch (const Error&) {
      if (!nearest_refusal) nearest_refusal = std::current_exception();
    }
  }
  std::rethrow_exception(nearest_refusal);
}

const Variant& choose_variant(const Binding& binding, const std::string& wanted,
                              const DeviceInfo* gpu, std::vector<std::string>& notes) {
  const Operation& operation = *binding.operation;
  const Request& request = binding.request;
  const Variant& on_cpu = operation.variants.front();
  if (wanted != "auto") {
    const Variant* named = operation.find_variant(wanted);
    if (named == nullptr) throw Error("there is no variant \"{}\" for this kind of input", wanted);
    if (named->on_gpu && gpu == nullptr) {
      notes.push_back(fmt::format("the {} variant is for the GPU, so the cpu variant ran", wanted));
      return on_cpu;
    }
    if (const auto lack = named->lack(request, gpu != nullptr ? *gpu : DeviceInfo{})) {
      throw Error("the {} variant needs {}; try variant=auto", wanted, *lack);
    }
    return *named;
  }
  if (gpu == nullptr || operation.is_serial) return on_cpu;

  std::optional<std::string> lack;
  for (std::size_t rung = operation.variants.size(); rung-- > 0;) {
    const Variant& variant = operation.variants[rung];
    if (!variant.on_gpu || (variant.is_automatic && !variant.is_automatic(request, *gpu))) continue;
    lack = variant.lack(request, *gpu);
    if (!lack) return variant;
  }
  notes.push_back(
      fmt::format("it ran on the CPU: {}",
                  lack ? "the GPU needs " + *lack : "it has no GPU variant for this input"));
  return on_cpu;
}

}  // namespace warplight::engine
