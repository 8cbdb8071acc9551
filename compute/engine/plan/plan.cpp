#include "compute/engine/plan/plan.hpp"

#include <algorithm>

#include "compute/core/error.hpp"
#include "compute/core/facts/plot_hint.hpp"
#include "compute/engine/plan/alignment.hpp"

namespace warplight::engine {
namespace {

constexpr int kMostReplayed = 4096;

/// A value that the plan can get at.
struct Known {
  Source source;
  Layout layout;
  std::string origin;  ///< Equal for two values that are made alike.
};

bool have_one_size(const Known& first, const Known& second) {
  return first.layout.shape.has_grid_of(second.layout.shape);
}

Known given(const std::string& file, const Layout& layout) {
  return {{.file = file}, layout, fmt::format("#{}", layout.facts.placement.source)};
}

/// What the sources of steps stand for.
struct Scope {
  std::optional<Known> input;
  std::optional<Known> latest;
  std::optional<Known> earlier;                       ///< What the step before was given.
  std::map<std::string, std::optional<Known>> named;  ///< By "step" and "step.result".
};

class Planner {
 public:
  Planner(const Catalog& catalog, const Pipeline& steps, const Premises& premises)
      : catalog_(catalog), steps_(steps), premises_(premises) {
    if (premises.input) scope_.input = scope_.latest = given("", *premises.input);
  }

  Plan plan() && {
    for (const Step& step : steps_) {
      std::string culprit;  // The catalog's own messages name the operation already.
      try {
        if (step.enabled) catalog_.validate(step);
        culprit = step.operation;
        if (step.enabled) add_step(step);
        culprit.clear();
        take_note_of(step);
      } catch (...) {
        plan_.failure = current_failure(step.id, culprit);
      }
      if (plan_.failure || plan_.awaits_results) return std::move(plan_);
    }
    if (!scope_.latest) {
      const UsageError error(
          "there is no input: give a file, or begin with a step that makes data");
      plan_.failure = {0, error.what(), std::make_exception_ptr(error)};
    }
    return std::move(plan_);
  }

 private:
  void add_step(const Step& step) {
    std::vector<std::string> notes;
    const std::vector<Known> inputs = inputs_of(step, notes);
    if (plan_.awaits_results) return;
    scope_.earlier = inputs.empty() ? std::nullopt : std::optional(inputs[0]);
    Node& node = add_node(step, inputs);
    node.notes.insert(node.notes.begin(), notes.begin(), notes.end());
    node.may_fuse = step.variant == "auto" && fed_ == nullptr;
    if (!step.take.empty()) {
      const std::vector<std::string>& names = node.binding.operation->results;
      node.passed = static_cast<int>(std::ranges::find(names, step.take) - names.begin());
      if (node.passed == std::ssize(names)) {
        plan_.nodes.pop_back();
        plan_.awaits_results = false;
        throw Error("there is no result \"{}\" for this kind of input", step.take);
      }
    }
    if (!plan_.awaits_results) scope_.latest = result_of(node, node.passed);
  }

  Node& add_node(const Step& step, const std::vector<Known>& inputs) {
    std::vector<Layout> layouts;
    std::string origin;
    for (const Known& input : inputs) {
      layouts.push_back(input.layout);
      origin += input.layout.is_absent ? "-" : input.origin;
    }
    std::vector<std::string> notes;
    Binding binding = bind_step(catalog_, step, layouts);
    const Variant& variant = choose_variant(binding, step.variant, premises_.gpu, notes);
    Node& node =
        plan_.nodes.emplace_back(node_of(std::move(binding), variant, std::move(layouts), origin));
    node.id = static_cast<int>(plan_.nodes.size()) - 1;
    node.step_id = fed_ != nullptr ? fed_->id : step.id;
    if (fed_ != nullptr) node.prepares = "marks: ";
    node.notes = std::move(notes);
    for (const Known& input : inputs) node.sources.push_back(input.source);
    const auto learned = premises_.learned.find(node.id);
    if (learned != premises_.learned.end()) node.results = learned->second;
    plan_.awaits_results = !node.is_settled && learned == premises_.learned.end();
    return node;
  }

  static Known result_of(const Node& node, int index) {
    return {{node.id, index}, node.results.at(index), fmt::format("#{}.{}", node.identity, index)};
  }

  /// A step that is off stands for what it passes on.
  void take_note_of(const Step& step) {
    const auto reads_it = [&](const Step& other) {
      return other.enabled && std::ranges::any_of(other.sources, [&](const auto& source) {
               return source.second.starts_with('@') &&
                      parse_reference(source.second).step == step.name;
             });
    };
    const bool is_wanted = std::ranges::count(premises_.shown_steps, step.id) > 0 ||
                           (!step.name.empty() && std::ranges::any_of(steps_, reads_it));
    if (!step.enabled) scope_.earlier = scope_.latest;
    if (is_wanted && !plan_.nodes.empty()) plan_.nodes.back().is_kept = true;
    if (step.name.empty() || plan_.awaits_results) return;
    if (!scope_.named.emplace(step.name, scope_.latest).second)
      throw UsageError("two steps are called \"{}\"", step.name);
    if (!step.enabled) return;
    const Node& node = plan_.nodes.back();
    for (int index = 0; const std::string& result : node.binding.operation->results)
      scope_.named[step.name + "." + result] = result_of(node, index++);
  }

  Known resolve(const std::string& source) const {
    if (names_a_file(source)) return given(source, premises_.describe_file(source));
    std::optional<Known> value = source.empty() ? scope_.latest : scope_.input;
    if (!source.empty() && source != "@input") {
      const auto found = scope_.named.find(source.substr(1));
      if (found == scope_.named.end()) throw UsageError("no step before it gives {}", source);
      value = found->second;
    }
    if (!value)
      throw UsageError("it has no input: give a file, or begin with a step that makes data");
    return *value;
  }

  std::vector<Known> inputs_of(const Step& step, std::vector<std::string>& notes) {
    const std::vector<const Operation*> overloads = catalog_.overloads(step.operation);
    const std::vector<Port>& ports = overloads.front()->inputs;
    if (ports.empty() || (ports[0].optional && !step.sources.contains("in") && !scope_.latest))
      return {};
    const std::map<std::string, Known> fed = fed_inputs(step, *overloads.front());
    if (plan_.awaits_results) return {};
    std::vector<Known> inputs = {fed.contains("in") ? fed.at("in") : resolve(step.source("in"))};
    const PlotHint* nodes = graph_hint(inputs[0].layout.shape, inputs[0].layout.facts);
    if (nodes != nullptr && ports[0].is_graph) {
      inputs[0].source.takes_graph = true;
      inputs[0] = {inputs[0].source, description_of(nodes->graph), inputs[0].origin + "g"};
    }
    // Only a later overload may have a second input.
    for (std::size_t i = 1; i < std::max<std::size_t>(ports.size(), 2); ++i) {
      const Port port = i < ports.size() ? ports[i] : Port{.name = "with"};
      const std::optional<Known> input = fed.contains(port.name) ? fed.at(port.name)
                                         : step.sources.contains(port.name)
                                             ? named_input(step, port, inputs[0])
                                             : default_input(step, port, inputs[0], notes);
      while (input && inputs.size() < i) {
        if (!ports[inputs.size()].optional || !overloads.front()->code_parameter.empty())
          throw UsageError("{}= needs {}= too", port.name, ports[inputs.size()].name);
        inputs.push_back(inputs[0]);
        inputs.back().layout.is_absent = true;
      }
      if (input) inputs.push_back(*input);
    }
    return inputs;
  }

  /// Plans the steps before `step` once more, from another input.
  void replay_before(const Step& step, const Known& input) {
    scope_ = {input, input};
    for (const Step* earlier = steps_.data(); earlier != &step && !plan_.awaits_results;
         ++earlier) {
      if (++replayed_ > kMostReplayed)
        throw Error("its marks lie on too many files for so many steps; save a model instead");
      if (earlier->enabled) add_step(*earlier);
      take_note_of(*earlier);
    }
  }

  /// The step's first input, as it is for the feed's file.
  Known start_of(const Feed& feed, const Step& step) {
    if (feed.file.path.empty()) return resolve(step.source("in"));
    const std::optional<Known> input = scope_.input;
    const auto file = input ? input->layout.facts.placement.file : nullptr;
    const bool is_input = file && *file == feed.file;
    // The window cuts the pipeline's own nodes down to one frame of a clip.
    if (!is_input || input->layout.facts.clip)
      replay_before(step, is_input ? *input : resolve(sibling_source(feed.file)));
    return plan_.awaits_results ? Known{} : resolve(step.source("in"));
  }

  std::map<std::string, Known> fed_inputs(const Step& step, const Operation& operation) {
    std::map<std::string, Known> fed;
    if (!operation.feeds) return fed;
    const Scope own = scope_;
    const Step* const outer = std::exchange(fed_, fed_ != nullptr ? fed_ : &step);
    for (const Feed& feed : operation.feeds(step)) {
      if (plan_.awaits_results) break;
      scope_.latest = start_of(feed, step);
      if (fed.contains(feed.port)) scope_.named[Feed::kEarlier + 1] = fed.at(feed.port);
      for (Step part : feed.steps) {
        std::erase_if(part.sources, [&](const auto& source) {
          return source.second == Feed::kEarlier && !fed.contains(feed.port);
        });
        if (!plan_.awaits_results) add_step(part);
      }
      if (scope_.latest) fed.insert_or_assign(feed.port, *scope_.latest);
      scope_ = own;
    }
    fed_ = outer;
    return fed;
  }

  Known named_input(const Step& step, const Port& port, const Known& first) {
    Known named = resolve(step.source(port.name));
    if (!port.lies_under_first) return named;
    // Another file that already fits is taken at its word: pixel for pixel.
    const bool fits = step.source(port.name) != "@input" && have_one_size(named, first);
    const auto moves =
        fits ? moves_onto(named.layout, first.layout) : moves_under(named.layout, first.layout);
    return lined_up(step, named, moves.value_or(Moves{}));
  }

  std::optional<Known> default_input(const Step& step, const Port& port, const Known& first,
                                     std::vector<std::string>& notes) {
    if (port.defaults_to_earlier_input && scope_.earlier && is_pixel_grid(scope_.earlier->layout)) {
      const int maker = scope_.earlier->source.node;
      if (maker != Source::kGiven) plan_.nodes[maker].is_kept = true;
      return scope_.earlier;
    }
    if (!port.defaults_to_pipeline_input || !scope_.input || !is_pixel_grid(scope_.input->layout))
      return std::nullopt;
    if (const std::optional<Moves> moves = moves_under(scope_.input->layout, first.layout))
      return lined_up(step, *scope_.input, *moves);
    if (!port.lies_under_first)
      return have_one_size(*scope_.input, first) ? scope_.input : std::nullopt;
    notes.emplace_back(
        "the objects do not lie on the input's pixels; with= names an image to measure");
    return std::nullopt;
  }

  Known lined_up(const Step& step, Known value, const Moves& moves) {
    for (const Move* move : moves) {
      if (plan_.awaits_results) break;
      Node& node = add_node(move->step, {value});
      if (fed_ == nullptr) node.step_id = step.id;
      node.prepares = "line up: ";
      if (!plan_.awaits_results) value = result_of(node, 0);
    }
    return value;
  }

  const Catalog& catalog_;
  const Pipeline& steps_;
  const Premises& premises_;
  Plan plan_;
  Scope scope_;
  const Step* fed_ = nullptr;  // The step whose feeds are being planned, if any.
  int replayed_ = 0;
};

}  // namespace

Failure current_failure(int step_id, const std::string& operation) {
  const std::string prefix = operation.empty() ? "" : operation + ": ";
  const auto failure_from = [&](const auto& error) {
    return Failure{step_id, error.what(), std::make_exception_ptr(error)};
  };
  try {
    throw;
  } catch (const Cancelled&) {
    throw;
  } catch (const UsageError& error) {
    return failure_from(UsageError("{}{}", prefix, error.what()));
  } catch (const std::bad_alloc&) {
    return failure_from(
        Error("{}out of memory; close other files or programs, or use smaller data", prefix));
  } catch (const std::exception& error) {
    return failure_from(Error("{}{}", prefix, error.what()));
  }
}

Plan plan_of(const Catalog& catalog, const Pipeline& steps, const Premises& premises) {
  return Planner(catalog, steps, premises).plan();
}

}  // namespace warplight::engine
