#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "compute/core/facts/clip.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::cli {
namespace {

using engine::Node;

/// Nodes count from 1.
std::string source_text(const engine::Plan& plan, const engine::Source& source) {
  if (source.node == engine::Source::kGiven) return source.file.empty() ? "input" : source.file;
  const auto node = std::ranges::find(plan.nodes, source.node, &Node::id);
  const std::vector<std::string>& names = node->binding.operation->results;
  return fmt::format("node {}{}", node - plan.nodes.begin() + 1,
                     names.size() > 1 ? "." + names.at(source.result) : "");
}

Json port_json(const engine::Plan& plan, const Node& node, int input) {
  const Shape& shape = node.inputs[input].shape;
  Json json = {{"port", node.fused.empty() ? node.binding.operation->inputs.at(input).name
                        : input == 0       ? "in"
                                           : "with"},
               {"from", source_text(plan, node.sources[input])},
               {"value", describe(shape)}};
  if (node.fused.empty() && node.binding.request.shape(input) != shape)
    json["converted_to"] = describe(node.binding.request.shape(input));
  const Shape& result = node.results.empty() ? shape : node.results[0].shape;
  const Region needed = engine::needed_for(node, input, {result.cols / 2, result.rows / 2, 1, 1});
  json["needs"] = needed.width == shape.cols && needed.height == shape.rows
                      ? "all"
                      : fmt::format("{}×{}", needed.width, needed.height);
  return json;
}

Json node_json(const engine::Plan& plan, const Node& node, const Pipeline& steps) {
  Json json = {{"op", ""},
               {"variant", node.variant->name},
               {"inputs", Json::array()},
               {"results", Json::array()},
               {"bytes", node.bytes()}};
  std::string name = node.prepares != nullptr ? node.prepares : "";
  for (const Node& member : node.fused.empty() ? std::span(&node, 1) : node.fused) {
    name += (json.contains("steps") ? " + " : "") + member.name();
    json["steps"].push_back(std::ranges::find(steps, member.step_id, &Step::id) - steps.begin() +
                            1);
  }
  json["op"] = name;
  if (const auto& tiling = node.tiling) {
    json["tiles"] = {{"times", tiling->size.times},
                     {"planes", tiling->size.planes},
                     {"rows", tiling->size.rows}};
  }
  for (int i = 0; i < std::ssize(node.inputs); ++i)
    json["inputs"].push_back(port_json(plan, node, i));
  for (const Layout& result : node.results)
    json["results"].push_back(result.facts.is_labels()
                                  ? describe(result.shape, {.role = Role::labels})
                                  : describe(result.shape));
  return json;
}

void print_node(std::ostream& out, int number, const Json& node) {
  const auto text = [](const Json& json) { return json.get<std::string>(); };
  out << fmt::format("{}. {} ({})\n", number, text(node["op"]), text(node["variant"]));
  TextTable table("<<<");
  for (const Json& input : node["inputs"]) {
    table.add(
        {" ", text(input["port"]),
         fmt::format("{}: {}{}; a cell needs {}", text(input["from"]), text(input["value"]),
                     input.contains("converted_to") ? ", as a " + text(input["converted_to"]) : "",
                     text(input["needs"]))});
  }
  for (const Json& result : node["results"]) table.add({" ", "gives", text(result)});
  if (!node["results"].empty()) table.add({" ", "memory", bytes_text(node["bytes"])});
  if (node.contains("tiles")) {
    const Json& size = node["tiles"];
    table.add({" ", "tiles",
               fmt::format("{} times × {} planes × {} rows", size["times"].get<int>(),
                           size["planes"].get<int>(), size["rows"].get<int>())});
  }
  table.print(out);
}

}  // namespace

int print_plan(const engine::Plan& plan, const Pipeline& steps, const session::OpenDevice& device,
               bool as_json, const Streams& streams) {
  if (plan.failure) std::rethrow_exception(plan.failure->exception);
  Json nodes = Json::array();
  for (const Node& node : plan.nodes) {
    nodes.push_back(node_json(plan, node, steps));
    print_notes(streams, node.notes, node.name());
  }
  if (as_json) {
    print_json(streams, {{"device", device.id()},
                         {"device_name", device.title()},
                         {"nodes", nodes},
                         {"is_complete", !plan.awaits_results}});
    return 0;
  }
  streams.out << device.title() << '\n';
  for (int number = 0; const Json& node : nodes) print_node(streams.out, ++number, node);
  if (plan.awaits_results)
    streams.out
        << "What that gives depends on the data, so any later steps are planned once it has run.\n";
  return 0;
}

}  // namespace warplight::cli
