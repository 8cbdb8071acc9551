#include "app/api/live/show.hpp"
#include "app/api/workplace.hpp"
#include "app/session/source_options.hpp"
#include "python/binding/binding.hpp"

namespace warplight::python {
namespace {

/// What arrays come back as.
enum class Form : std::uint8_t { held, numpy, capsule };

/// As the command line reads --role, --spacing and --unit.
api::Reading reading_of(const std::map<std::string, std::string>& options, const std::string& axes,
                        bool doubts_channels, bool is_shaded) {
  session::Source source;
  for (const session::SourceOption& option : session::source_options()) {
    if (options.contains(option.name)) option.set(source, options.at(option.name));
  }
  source.stack.axes = axes;
  return {source.stack, source.role, doubts_channels, source.kind, is_shaded};
}

/// Steps with all that a call says besides its data.
struct Task {
  std::shared_ptr<api::Recipe> recipe;
  std::vector<std::string> names;  ///< Of the operands.
  api::Reading reading;
  std::optional<Location> device;
  bool wants_all;

  api::Order order_for(const nb::list& given, std::uintptr_t stream,
                       std::vector<AnyArray>& alive) const {
    api::Order order{.device = device,
                     .stream = stream_of(stream),
                     .has_named_axes = !reading.stack.axes.empty(),
                     .wants_all = wants_all};
    order.operands.reserve(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
      order.operands.push_back(i == 0 ? operand_of(given[i], reading, alive)
                                      : further_operand(given[i], alive));
      order.operands.back().name = names[i];
    }
    return order;
  }

  /// It has a role of its own, and the axes only if it has as many.
  api::Operand further_operand(nb::handle given, std::vector<AnyArray>& alive) const {
    if (nb::isinstance<api::Held>(given)) return operand_of(given, {}, alive);
    alive.push_back(array_of(given));
    api::Reading own{.doubts_channels = reading.doubts_channels};
    if (alive.back().ndim() == reading.stack.axes.size()) own.stack.axes = reading.stack.axes;
    return {.tensor = tensor_of(alive.back(), own)};
  }
};

nb::object object_of(const api::Answer::Result& result, Form form) {
  if (!result.array) return nb::cast(result.held);
  return form == Form::numpy ? numpy_of(*result.array) : capsule_of(*result.array);
}

nb::tuple run(const Task& task, const nb::list& given, std::uintptr_t stream, bool waits,
              int form_number) {
  const auto form = static_cast<Form>(form_number);
  std::vector<AnyArray> alive;
  api::Order order = task.order_for(given, stream, alive);
  order.waits = waits;
  order.wants_arrays = form != Form::held;
  api::Answer answer;
  // Setting a signal's handler costs as much as a launch.
  if (task.recipe->is_quick(order)) {
    const nb::gil_scoped_release released;
    answer = task.recipe->run(order);
  } else {
    interruptibly([&](const std::stop_token& stop) {
      order.monitor.stop = stop;
      answer = task.recipe->run(order);
    });
  }
  if (!task.wants_all)
    return nb::make_tuple(object_of(answer.results.front(), form), texts_of(answer.notes));
  nb::dict all;
  for (const api::Answer::Result& result : answer.results)
    all[result.name.empty() ? "result" : result.name.c_str()] = object_of(result, form);
  return nb::make_tuple(all, texts_of(answer.notes));
}

std::string bench(const Task& task, const nb::list& given, std::uintptr_t stream) {
  std::vector<AnyArray> alive;
  api::Order order = task.order_for(given, stream, alive);
  std::string report;
  interruptibly([&](const std::stop_token& stop) {
    order.monitor.stop = stop;
    report = task.recipe->bench(order);
  });
  return report;
}

}  // namespace

void bind_calls(nb::module_& module) {
  nb::class_<api::Reading>(module, "Reading").def(nb::new_(&reading_of));
  nb::class_<Task>(module, "Task")
      .def(nb::new_([](const std::vector<std::string>& specs, std::vector<std::string> names,
                       const api::Reading& reading, const std::string& device, bool wants_all) {
        return Task{std::make_shared<api::Recipe>(api::steps_of(specs)), std::move(names), reading,
                    device.empty() ? std::nullopt : std::optional(api::location_named(device)),
                    wants_all};
      }))
      .def("run", run)
      .def("bench", bench);
  module.def("spec_of",
             [](const std::string& operation, const std::map<std::string, std::string>& settings) {
               Step step{.operation = operation};
               for (const auto& [key, value] : settings) assign(step, key, value);
               return to_spec(step);
             });
  module.def("show", [](const std::string& name, nb::handle data, const api::Reading& reading,
                        std::uintptr_t stream, bool waits) {
    std::vector<AnyArray> alive;
    const api::Operand operand = operand_of(data, reading, alive);
    const nb::gil_scoped_release released;
    api::show(name, operand, stream_of(stream), waits);
  });
  module.def("flush", api::flush_shown, nb::call_guard<nb::gil_scoped_release>());
  module.def("release_memory", api::Workplace::release_memory,
             nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace warplight::python
