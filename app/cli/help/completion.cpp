#include <algorithm>

#include "app/cli/help/help.hpp"
#include "app/session/samples.hpp"
#include "app/session/source_options.hpp"
#include "compute/io/io.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::cli {
namespace {

using Words = std::vector<std::string>;

Words values_of(const std::string& operation, const std::string& key) {
  Words values;
  if (key == "variant") {
    for (const Variant* variant : ops::catalog().variants(operation))
      values.push_back(variant->name);
  }
  for (const Parameter& parameter : ops::catalog().parameters(operation)) {
    if (parameter.name != key) continue;
    values =
        parameter.type == Parameter::Type::boolean ? Words{"false", "true"} : parameter.choices;
  }
  return values;
}

Words specs_like(const std::string& typed) {
  const std::size_t colon = typed.find(':');
  if (colon == std::string::npos) return ops::catalog().names();
  const std::string operation = typed.substr(0, colon);
  if (ops::catalog().find(operation) == nullptr) return {};

  const std::size_t comma = typed.rfind(',');
  const std::size_t key = (comma == std::string::npos ? colon : comma) + 1;
  const std::size_t equals = typed.find('=', key);
  Words endings;
  if (equals != std::string::npos) {
    endings = values_of(operation, typed.substr(key, equals - key));
  } else {
    for (const Parameter& parameter : ops::catalog().parameters(operation))
      endings.push_back(parameter.name + "=");
    endings.insert(endings.end(), {"variant=", "as=", "in=", "with=", "take="});
  }
  const std::string kept = typed.substr(0, equals != std::string::npos ? equals + 1 : key);
  for (std::string& ending : endings) ending.insert(0, kept);
  return endings;
}

Words values_after(const std::string& flag, const std::string& typed) {
  if (flag == "--op") return specs_like(typed);
  if (flag == "--device") return {"auto", "cpu", "gpu", "gpu:all"};
  for (const session::SourceOption& option : session::source_options()) {
    if (flag == "--" + option.name) return option.choices;
  }
  if (flag == "--metadata") return {"keep", "all", "none"};
  if (flag == "--suite") return {"peers"};
  Words extensions;
  for (const io::FormatInfo& format : io::formats()) {
    if (flag == "--format" && !format.writable.empty())
      extensions.push_back(format.extensions.front().substr(1));
  }
  return extensions;
}

Words candidates(std::span<const std::string> words) {
  const std::string& typed = words.back();
  const std::vector<CommandHelp> commands = describe_commands();
  const auto named = std::ranges::find(commands, words.front(), &CommandHelp::name);
  const CommandHelp& command =
      words.size() > 1 && named != commands.end() ? *named : commands.front();

  Words found;
  for (const FlagHelp& flag : command.flags) {
    if (flag.is_operand) continue;
    const bool precedes =
        words.size() > 1 && std::ranges::count(flag.names, words[words.size() - 2]) > 0;
    if (precedes && !flag.value.empty()) return values_after(flag.names.back(), typed);
    if (typed.starts_with('-')) found.push_back(flag.names.back());
  }
  if (command.name == "check" || command.name == "ops")
    std::ranges::copy(ops::catalog().names(), std::back_inserter(found));
  for (const CommandHelp& other : commands) {
    if (words.size() == 1 && !other.name.empty()) found.push_back(other.name);
  }
  for (const session::Sample& sample : session::samples()) {
    if (session::is_sample(typed)) found.push_back(sample.path);
  }
  return found;
}

}  // namespace

std::vector<std::string> completions(std::span<const std::string> words) {
  if (words.empty()) return {};
  Words found = candidates(words);
  std::erase_if(found, [&](const std::string& word) { return !word.starts_with(words.back()); });
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace warplight::cli
