#include "app/cli/setup.hpp"

#include "app/cli/output.hpp"
#include "compute/core/error.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::cli {

Pipeline steps_of(const Options& options, int first_id) {
  Pipeline steps;
  for (const std::string& spec : options.specs)
    steps.emplace_back(parse_spec(spec)).id = first_id++;
  return steps;
}

session::Source source_of(const Options& options, const std::string& path) {
  return {.path = path,
          .pages = session::parse_pages(options.page),
          .projection = session::parse_projection(options.project),
          .variable = options.variable,
          .kind = session::parse_kind(options.kind)};
}

session::Document document_of(const Options& options) {
  if (options.operands.size() > 1) {
    throw UsageError("give one file, not {}; \"warplight batch\" takes many",
                     options.operands.size());
  }
  session::Document document{.steps = steps_of(options)};
  ops::catalog().validate(document.steps);
  if (!options.operands.empty()) document.sources = {source_of(options, options.operands.front())};
  return document;
}

engine::Job job_of(const session::Document& document, const Streams& streams) {
  const auto read = [streams](const session::Source& source) {
    const io::Loaded loaded = session::read_source(source);
    print_notes(streams, loaded.notes);
    return loaded.value;
  };
  const auto others = std::make_shared<std::map<std::string, Value>>();
  const session::Source* source = document.current_source();
  return {source != nullptr ? read(*source) : Value(), document.steps,
          [=](const std::string& path) {
            Value& value = (*others)[path];
            if (!value) value = read({.path = path});
            return value;
          }};
}

session::OpenDevice device_of(const Options& options, const Streams& streams) {
  session::OpenDevice device = session::open_device(session::parse_device(options.device));
  if (!device.problem.empty()) {
    print_notes(streams, {{fmt::format("no GPU ({}), so this runs on the CPU", device.problem)}});
  }
  return device;
}

}  // namespace warplight::cli
