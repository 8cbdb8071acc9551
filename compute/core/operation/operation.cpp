#include "compute/core/operation/operation.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "compute/core/operation/step.hpp"

namespace warplight {

Variant Variant::needs(Need need) const {
  Variant changed = *this;
  changed.requirements.push_back(std::move(need));
  return changed;
}

Variant Variant::needs(std::string what, Condition condition) const {
  return needs({std::move(what),
                [condition = std::move(condition)](const Request& request, const DeviceInfo&) {
                  return condition(request);
                }});
}

Variant Variant::automatic_if(Condition condition) const {
  return automatic_if(
      [condition = std::move(condition)](const Request& request, const DeviceInfo&) {
        return condition(request);
      });
}

Variant Variant::unstoppable() const {
  Variant changed = *this;
  changed.is_unstoppable = true;
  return changed;
}

Variant Variant::automatic_if(CardCondition condition) const {
  Variant changed = *this;
  changed.is_automatic = std::move(condition);
  return changed;
}

Variant Variant::only_on_request() const {
  return automatic_if([](const Request&) { return false; });
}

Variant Variant::within(Tolerance tolerance) const {
  return within([=](const Request&) { return tolerance; });
}

Variant Variant::within(std::function<Tolerance(const Request&)> tolerance) const {
  Variant changed = *this;
  changed.own_tolerance = std::move(tolerance);
  return changed;
}

std::optional<std::string> Variant::lack(const Request& request, const DeviceInfo& device) const {
  for (const Need& need : requirements) {
    if (!need.is_met(request, device)) return need.text;
  }
  return std::nullopt;
}

std::vector<Parameter> Operation::parameters_for(const Settings& settings) const {
  std::vector<Parameter> all =
      declared_parameters ? declared_parameters(settings) : std::vector<Parameter>{};
  all.insert(all.end(), parameters.begin(), parameters.end());
  return all;
}

const Variant* Operation::find_variant(std::string_view variant) const {
  const auto found = std::ranges::find(variants, variant, &Variant::name);
  return found != variants.end() ? &*found : nullptr;
}

Tolerance Operation::tolerance_of(const Variant& variant, const Request& request) const {
  return variant.own_tolerance ? variant.own_tolerance(request) : tolerance;
}

Settings settings_of(const TestCase& test) { return parse_spec("case:" + test.settings).settings; }

std::string inputs_text(const Operation& operation) {
  std::string text;
  for (const Port& input : operation.inputs) {
    const bool is_further = &input - operation.inputs.data() > 1;
    text += fmt::format("{}{}{}{}",
                        text.empty() ? ""
                        : is_further ? " and "
                                     : " with ",
                        input.optional ? "optional " : "",
                        is_complex(input.dtypes.front()) ? "complex " : "",
                        input.is_graph               ? "graph"
                        : input.unit != Unit::volume ? name_of(input.kind)
                        : input.kind == Kind::image  ? "volume"
                                                     : "volume of numbers");
    if (operation.inputs.size() > 2 && &input != operation.inputs.data())
      text += fmt::format(" ({}=)", input.name);
  }
  return text.empty() ? "none" : text;
}

}  // namespace warplight
