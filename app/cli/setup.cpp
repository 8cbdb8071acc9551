#include "app/cli/setup.hpp"

#include "app/cli/output.hpp"
#include "app/session/code.hpp"
#include "app/session/inputs.hpp"
#include "app/session/source_options.hpp"
#include "app/session/talk_file.hpp"
#include "compute/core/error.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::cli {

void add_steps(const Options& options, session::Document& document) {
  for (Step& step : document.steps) step.is_trusted = step.is_trusted || options.trust;
  for (const std::string& spec : options.specs) document.insert(parse_spec(spec));
  session::read_followed_files(document);
}

session::Source with_reading_options(const Options& options, session::Source source) {
  for (const session::SourceOption& option : session::source_options()) {
    const auto given = options.reading.find(option.name);
    if (given != options.reading.end() && !given->second.empty()) option.set(source, given->second);
  }
  return source;
}

io::WriteOptions write_options_of(const Options& options) {
  constexpr std::array kWords = {"keep", "all", "none"};  // In the order of their enum.
  const auto word = std::ranges::find(kWords, options.metadata);
  if (word == kWords.end())
    throw UsageError("--metadata must be keep, all or none, not \"{}\"", options.metadata);
  return {options.quality > 0 ? std::optional(options.quality) : std::nullopt,
          static_cast<io::KeptMetadata>(word - kWords.begin())};
}

session::Session session_of(const Options& options) {
  if (std::ranges::count_if(options.operands, session::is_session_file) > 1)
    throw UsageError("give one session at a time");
  for (const std::string& path : options.operands) {
    if (session::is_talk_file(path))
      throw UsageError("{} is a talk; give it with warplight present, or edit it with File → Open",
                       path);
  }
  session::Session session;
  const auto saved = std::ranges::find_if(options.operands, session::is_session_file);
  if (saved != options.operands.end()) session = session::load_session(*saved);

  session::Document& document = session.document;
  const auto first_given = static_cast<int>(document.sources.size());
  for (const std::string& path : options.operands) {
    if (saved == options.operands.end() || path != *saved)
      document.sources.push_back(with_reading_options(options, {path}));
  }
  if (std::ssize(document.sources) > first_given) document.current = first_given;
  if (const session::Source* current = document.current_source()) {
    document.sources[document.current] = with_reading_options(options, *current);
  }
  add_steps(options, document);
  if (!options.screenshot.empty())
    session::require_not_among(session::files_read_by(document), options.screenshot,
                               "choose another name");
  // The window asks about untrusted code, and document_of refuses it.
  Pipeline steps = document.steps;
  for (Step& step : steps) step.is_trusted = true;
  if (!options.specs.empty()) ops::catalog().validate(steps);
  return session;
}

session::Document document_of(const Options& options, const Streams& streams) {
  if (options.operands.size() > 1) {
    throw UsageError("give one file, not {}; \"warplight batch\" takes many",
                     options.operands.size());
  }
  const session::Session session = session_of(options);
  print_notes(streams, session.notes);
  const session::Document& document = session.document;
  try {
    ops::catalog().validate(document.steps);
  } catch (const UsageError& error) {
    throw Error("{}: {}", options.operands.front(),
                error.what());  // The file is at fault, not the call.
  }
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
          [=, input = source != nullptr ? *source : session::Source{}](const std::string& path) {
            Value& value = (*others)[path];
            if (!value) value = read(session::source_beside(&input, path));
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
