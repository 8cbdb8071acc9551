#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "app/session/search.hpp"
#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::cli {
namespace {

Json parameter_json(const Parameter& parameter) {
  using enum Parameter::Type;
  Json json = {{"name", parameter.name}, {"type", name_of(parameter.type)}};
  const bool literal = parameter.is_number() || parameter.type == boolean;
  json["default"] = literal ? Json::parse(parameter.default_text) : Json(parameter.default_text);
  if (parameter.is_number())
    json.update({{"min", parameter.allowed.least}, {"max", parameter.allowed.most}});
  if (parameter.type == choice) json["choices"] = parameter.choices;
  if (!parameter.unit_name.empty()) json["unit"] = parameter.unit_name;
  json["summary"] = parameter.summary;
  return json;
}

Json operation_json(const std::string& name) {
  const Catalog& catalog = ops::catalog();
  const Operation& first = *catalog.overloads(name).front();
  Json json = {{"name", name},
               {"family", first.family},
               {"summary", first.summary},
               {"parameters", Json::array()},
               {"variants", Json::array()},
               {"results", first.results}};
  for (const Parameter& parameter : catalog.parameters(name))
    json["parameters"].push_back(parameter_json(parameter));
  for (const Variant* variant : catalog.variants(name)) json["variants"].push_back(variant->name);
  json["ports"] = Json::array();
  for (const Operation* operation : catalog.overloads(name)) {
    json["inputs"].push_back(inputs_text(*operation));
    for (std::size_t i = json["ports"].size(); i < operation->inputs.size(); ++i)
      json["ports"].push_back(operation->inputs[i].name);
  }
  return json;
}

std::string meaning_of(const Parameter& parameter) {
  std::string expectation = parameter.expectation();
  if (!parameter.unit_name.empty()) expectation += " " + parameter.unit_name;
  return fmt::format("{}{}Takes {}.", parameter.summary, parameter.summary.empty() ? "" : " ",
                     expectation);
}

std::string meaning_of(const Variant& variant) {
  std::vector<std::string> needs;
  // A closing ", which…" tells why the need is unmet, and so belongs in a refusal only.
  for (const Variant::Need& need : variant.requirements)
    needs.push_back(need.text.substr(0, need.text.find(", which ")));
  return variant.idea + (needs.empty() ? "" : " Needs " + list_text(needs, "and") + ".");
}

std::string data_text(const Operation& operation) {
  return fmt::format(
      "Input: {}.{}", inputs_text(operation),
      operation.results.empty() ? "" : " Results: " + list_text(operation.results, "and") + ".");
}

/// What an overload adds to those before it.
struct Entry {
  std::string summary;
  std::string data;
  std::vector<std::pair<std::string, std::string>> settings;  ///< Each with its meaning.
};

std::vector<Entry> entries_of(const std::string& name) {
  std::set<std::string> said;
  std::vector<Entry> entries;
  for (const Operation* operation : ops::catalog().overloads(name)) {
    Entry entry{said.insert(operation->summary).second ? operation->summary : "",
                data_text(*operation),
                {}};
    const auto add = [&](const std::string& setting, const std::string& meaning) {
      if (said.insert(setting + meaning).second) entry.settings.emplace_back(setting, meaning);
    };
    for (const Parameter& parameter : operation->parameters)
      add(parameter.name + "=" + parameter.default_text, meaning_of(parameter));
    for (const Variant& variant : operation->variants)
      add("variant=" + variant.name, meaning_of(variant));
    entries.push_back(std::move(entry));
  }
  return entries;
}

void print_operation(std::ostream& out, const std::string& name) {
  for (const Entry& entry : entries_of(name)) {
    if (!entry.summary.empty()) out << fmt::format("{}: {}\n", name, entry.summary);
    out << entry.data << '\n';
    TextTable table("<<<");
    for (const auto& [setting, meaning] : entry.settings) table.add({"", setting, meaning});
    table.print(out);
  }
  out << '\n';
}

std::string first_sentence(const std::string& text) {
  return text.substr(0, std::min(text.find(". "), text.size()) + 1);
}

void print_list(std::ostream& out) {
  std::string family;
  for (const std::string& name : ops::catalog().names()) {
    const Operation& operation = *ops::catalog().overloads(name).front();
    if (std::exchange(family, operation.family) != operation.family) out << family << '\n';
    out << fmt::format("  {:<12} {}\n", name, first_sentence(operation.summary));
  }
}

int print_search(const Options& options, const Streams& streams) {
  if (!options.operands.empty()) throw UsageError("put several words for --search in quotes");
  const std::vector<session::Offer> found = session::search(options.search);
  if (found.empty() && !options.json)
    throw Error("no step or recipe answers to \"{}\"; try fewer or other words",
                printable(options.search));
  Json list = Json::array();
  for (const session::Offer& offer : found) {
    list.push_back(offer.is_recipe ? Json{{"name", offer.name},
                                          {"family", "recipe"},
                                          {"summary", offer.summary},
                                          {"steps", offer.specs}}
                                   : operation_json(offer.name));
    if (options.json) continue;
    streams.out << fmt::format(
        "{:<18} {}\n", offer.is_recipe ? "(recipe)" : offer.name,
        offer.is_recipe ? offer.title + ". " + offer.summary : first_sentence(offer.summary));
    if (offer.is_recipe)
      streams.out << fmt::format("{:<18} --op {}\n", "", fmt::join(offer.specs, " --op "));
  }
  if (options.json) print_json(streams, list);
  return 0;
}

void print_reference_page(std::ostream& out) {
  out << "# Operations\n\nThis page is the output of `warplight ops --markdown`. "
         "[Semantics](semantics.md) has the rules\n"
         "that all operations share. `variant=auto` takes the fastest variant that applies.\n\n"
         "| Family | Operations |\n| --- | --- |";
  std::string family;
  for (const std::string& name : ops::catalog().names()) {
    const std::string& own = ops::catalog().overloads(name).front()->family;
    out << (own == family    ? ", "
            : family.empty() ? "\n| " + own + " | "
                             : " |\n| " + own + " | ")
        << fmt::format("[{0}](#{0})", name);
    family = own;
  }
  out << " |\n";
  for (const std::string& name : ops::catalog().names()) {
    out << "\n## " << name << '\n';
    for (const Entry& entry : entries_of(name)) {
      out << fmt::format("\n{}{}{}\n{}", entry.summary, entry.summary.empty() ? "" : " ",
                         entry.data, entry.settings.empty() ? "" : "\n");
      for (const auto& [setting, meaning] : entry.settings)
        out << fmt::format("- `{}`: {}\n", setting, meaning);
    }
  }
}

}  // namespace

int list_operations(const Options& options, const Streams& streams) {
  if (!options.search.empty()) return print_search(options, streams);
  const std::vector<std::string> names =
      options.operands.empty() ? ops::catalog().names() : options.operands;
  if (options.json) {
    Json list = Json::array();
    for (const std::string& name : names) list.push_back(operation_json(name));
    print_json(streams, list);
  } else if (options.markdown) {
    print_reference_page(streams.out);
  } else if (options.operands.empty()) {
    print_list(streams.out);
  } else {
    for (const std::string& name : names) print_operation(streams.out, name);
  }
  return 0;
}

}  // namespace warplight::cli
