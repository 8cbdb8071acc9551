#include "compute/core/operation/catalog.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "compute/core/error.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/text/text.hpp"

namespace warplight {
namespace {

using Overloads = std::vector<const Operation*>;

void require_among(const std::string& word, const std::vector<std::string>& known,
                   std::string_view noun) {
  if (std::ranges::find(known, word) != known.end()) return;
  throw UsageError("there is no {} \"{}\"; {}", noun, word,
                   known.empty() ? "it has only one" : "choose " + list_text(known));
}

std::vector<std::string> result_names(const Overloads& overloads) {
  std::vector<std::string> names;
  for (const Operation* operation : overloads) {
    for (const std::string& name : operation->results) {
      if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    }
  }
  return names;
}

void validate_settings(const Step& step, const Overloads& overloads,
                       std::span<const Parameter> all_parameters) {
  for (const Operation* operation : overloads) {
    try {
      const Arguments arguments(operation->parameters_for(step.settings), step.settings);
      return;
    } catch (const UsageError&) {
      continue;  // Another overload may take them.
    }
  }
  const Arguments arguments(all_parameters, step.settings);
}

void validate_sources(const Step& step, const Overloads& overloads) {
  const auto any = [&](auto condition) { return std::ranges::any_of(overloads, condition); };
  for (const auto& source : step.sources) {
    const std::string& port = source.first;
    if (any([&](const Operation* o) {
          return std::ranges::count(o->inputs, port, &Port::name) > 0;
        }))
      continue;
    throw UsageError("it {}, so {}= does not apply",
                     port == "in"     ? "makes its own data"
                     : port == "with" ? "has one input"
                                      : "has no such input",
                     port);
  }
  if (!step.sources.contains("with") &&
      !any([](const Operation* o) { return o->inputs.size() < 2 || o->inputs[1].optional; })) {
    throw UsageError("it needs a second input: with=FILE, with=@STEP or with=@input");
  }
  const auto is_word = [](unsigned char c) {
    return std::isalnum(c) || c == '_' || c == '-' || c > 127;
  };
  if (step.name == "input" || !std::ranges::all_of(step.name, is_word)) {
    throw UsageError("\"{}\" cannot name a step; use letters, digits and _, and not \"input\"",
                     step.name);
  }
}

}  // namespace

void Catalog::add(const std::string& family, std::vector<Operation> operations) {
  std::set<std::string> for_volumes;
  for (const Operation& operation : operations) {
    const bool is_overload = std::ranges::count(operations, operation.name, &Operation::name) > 1;
    if (is_overload && operation.unit() == Unit::volume && operation.code_parameter.empty())
      for_volumes.insert(operation.name);
  }
  for (Operation& operation : operations) {
    operation.family = family;
    if (for_volumes.contains(operation.name)) {
      operation.parameters.push_back(
          boolean("planes", false).help("Takes each plane of a volume alone, and not in 3-D."));
    }
    if (!operation.inputs.empty()) operation.inputs[0].name = "in";
    if (operation.inputs.size() > 1) operation.inputs[1].name = "with";
    operations_.push_back(std::move(operation));
  }
}

std::vector<std::string> Catalog::names() const {
  std::vector<std::string> names;
  for (const Operation& operation : operations_) {
    if (std::ranges::find(names, operation.name) == names.end()) names.push_back(operation.name);
  }
  return names;
}

const Operation* Catalog::find(std::string_view name) const {
  const auto found = std::ranges::find(operations_, name, &Operation::name);
  return found != operations_.end() ? &*found : nullptr;
}

Overloads Catalog::overloads(std::string_view name) const {
  Overloads found;
  for (const Operation& operation : operations_) {
    if (operation.name == name) found.push_back(&operation);
  }
  if (!found.empty()) return found;
  const std::string suggestion = suggestion_text(name, names());
  throw UsageError("there is no operation \"{}\"{}", name,
                   suggestion.empty() ? "; \"warplight ops\" lists them" : suggestion);
}

std::vector<Parameter> Catalog::parameters(std::string_view name, const Settings& settings) const {
  std::vector<Parameter> all;
  for (const Operation* operation : overloads(name)) {
    for (const Parameter& parameter : operation->parameters_for(settings)) {
      if (std::ranges::find(all, parameter.name, &Parameter::name) == all.end()) {
        all.push_back(parameter);
      }
    }
  }
  return all;
}

std::vector<const Variant*> Catalog::variants(std::string_view name) const {
  std::vector<const Variant*> all;
  for (const Operation* operation : overloads(name)) {
    for (const Variant& variant : operation->variants) {
      if (std::ranges::find(all, variant.name, &Variant::name) == all.end())
        all.push_back(&variant);
    }
  }
  return all;
}

void Catalog::validate(const Step& step) const {
  const Overloads found = overloads(step.operation);
  try {
    if (!step.is_trusted) {
      throw UsageError(
          "its code comes from a session file, and would run with your rights; read it, then trust "
          "it in the editor or give --trust");
    }
    validate_settings(step, found, parameters(step.operation, step.settings));
    std::vector<std::string> variant_names = {"auto"};
    for (const Variant* variant : variants(step.operation)) variant_names.push_back(variant->name);
    require_among(step.variant, variant_names, "variant");
    if (!step.take.empty()) require_among(step.take, result_names(found), "result");
    validate_sources(step, found);
  } catch (const UsageError& error) {
    throw UsageError("{}: {}", step.operation, error.what());
  }
}

void Catalog::validate(const Pipeline& pipeline) const {
  if (std::ssize(pipeline) > limits::kMaxSteps) {
    throw UsageError("a pipeline has at most {} steps, but this has {}", limits::kMaxSteps,
                     pipeline.size());
  }
  std::map<std::string, const Step*> named;
  for (const Step& step : pipeline) {
    if (step.enabled) validate(step);
    for (const auto& [port, source] : step.sources) {
      if (!step.enabled || !source.starts_with('@') || source == "@input") continue;
      const StepReference reference = parse_reference(source);
      const auto earlier = named.find(reference.step);
      if (earlier == named.end()) {
        throw UsageError("{}: no step before it is called \"{}\"; name one with as={}",
                         step.operation, reference.step, reference.step);
      }
      if (reference.result.empty()) continue;
      try {
        require_among(reference.result, result_names(overloads(earlier->second->operation)),
                      "result");
      } catch (const UsageError& error) {
        throw UsageError("{}: in {}, {}", step.operation, source, error.what());
      }
    }
    if (!step.name.empty() && !named.emplace(step.name, &step).second) {
      throw UsageError("two steps are called \"{}\"", step.name);
    }
  }
}

}  // namespace warplight
