#include "app/session/code.hpp"

#include <algorithm>
#include <fstream>
#include <utility>

#include "app/session/samples.hpp"
#include "assets/assets.hpp"
#include "compute/core/error.hpp"
#include "compute/core/limits.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::session {

std::string read_code(const std::string& path) {
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(path, failure);
  if (failure) throw Error("{} cannot be read: {}", path, failure.message());
  if (size > limits::kMaxCodeBytes) {
    throw Error("{} is too large for a kernel: the limit is {} MiB", path,
                limits::kMaxCodeBytes >> 20);
  }
  std::string text(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text)))
    throw Error("{} cannot be read", path);
  if (text.empty()) throw Error("{} is empty", path);
  if (text.find('\0') != std::string::npos)
    throw Error("{} is not source code in UTF-8; save it in that encoding", path);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
  }
  std::erase(text, '\r');
  // Code that was copied from a web page has no-break spaces.
  for (std::size_t at = 0; (at = text.find("\xC2\xA0", at)) != std::string::npos;)
    text.replace(at, 2, " ");
  return text;
}

std::string code_key_of(const Step& step) {
  const Operation* operation = ops::catalog().find(step.operation);
  return operation != nullptr ? operation->code_parameter : "";
}

std::string code_of(const Step& step) {
  const std::string key = code_key_of(step);
  if (step.settings.contains(key)) return step.settings.at(key);
  return std::ranges::find(ops::catalog().find(step.operation)->parameters, key, &Parameter::name)
      ->default_text;
}

void set_code(Step& step, const std::string& code) {
  const Operation& operation = *ops::catalog().find(step.operation);
  const std::vector<Parameter> before = operation.parameters_for(step.settings);
  step.settings[operation.code_parameter] = code;
  const std::vector<Parameter> after = operation.parameters_for(step.settings);
  for (const Parameter& old : before) {
    const auto now = std::ranges::find(after, old.name, &Parameter::name);
    if (now == after.end() || now->type != old.type || now->default_text != old.default_text)
      step.settings.erase(old.name);
  }
}

std::string followed_file(const Step& step) {
  const auto file = step.settings.find("file");
  return file != step.settings.end() && code_key_of(step) == "source" ? file->second : "";
}

std::vector<std::string> read_followed_files(Document& document) {
  std::vector<std::string> notes;
  for (Step& step : document.steps) {
    if (followed_file(step).empty()) continue;
    try {
      set_code(step, read_code(followed_file(step)));
    } catch (const Error& error) {
      if (code_of(step).empty()) throw;
      notes.push_back(fmt::format("{}. The source that was last read is used.", error.what()));
    }
  }
  return notes;
}

bool switch_off_code(Document& document) {
  bool any_was_on = false;
  for (Step& step : document.steps) {
    if (holds_code(step) && std::exchange(step.enabled, false)) any_was_on = true;
  }
  return any_was_on;
}

std::string Template::source() const {
  return std::string(assets::text_of("templates/" + name + ".cu"));
}

std::string Template::title() const {
  const std::string text = source();
  return text.substr(3, text.find('.') - 3);
}

Document Template::document() const {
  Document made;
  for (const std::string& spec : specs) {
    Step& step = made.insert(parse_spec(spec));
    if (holds_code(step)) set_code(step, source());
  }
  if (!makes_its_own_data(made.steps)) made.sources = {{std::string(kSamplePrefix) + sample}};
  return made;
}

std::vector<Template> templates() {
  return {
      {"vignette"},
      {"ripple"},
      {"edges"},
      {"twist", {"pick:c=0", "kernel"}, "embryo"},
      {"julia"},
      {"printing"},
      {"product",
       {"random:rows=400,cols=1,seed=1,as=a", "random:rows=400,cols=1,seed=2,as=b",
        "multiply:in=@a,with=@b,variant=cpu,as=on_cpu", "kernel:in=@a,with=@b",
        "subtract:with=@on_cpu"}},
      {"blur"},
      {"matmul",
       {"random:rows=1000,cols=1200,seed=1,as=b", "random:rows=800,cols=1000,seed=2",
        "kernel:with=@b"}},
      {"transpose", {"random:rows=4000,cols=3000", "kernel"}},
      {"reduction", {"random:rows=2000,cols=2000,distribution=uniform", "kernel"}},
      {"histogram"},
  };
}

}  // namespace warplight::session
