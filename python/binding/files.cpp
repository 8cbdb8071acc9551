#include "app/session/batch/task.hpp"
#include "app/session/scripts.hpp"
#include "app/session/session_file.hpp"
#include "app/session/source_options.hpp"
#include "compute/core/installation.hpp"
#include "compute/core/text/text.hpp"
#include "python/binding/binding.hpp"

namespace warplight::python {
namespace {

std::string string_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

nb::tuple read(const nb::bytes& path, const std::map<std::string, std::string>& options) {
  session::Source source{string_of(path)};
  const std::vector<session::SourceOption>& known = session::source_options();
  for (const auto& [name, value] : options) {
    const auto option = std::ranges::find(known, name, &session::SourceOption::name);
    if (option == known.end()) {
      std::vector<std::string> names(known.size());
      std::ranges::transform(known, names.begin(), &session::SourceOption::name);
      throw UsageError("read has no option \"{}\"; it takes {}", name, list_text(names, "and"));
    }
    option->set(source, value);
  }
  io::Loaded loaded;
  interruptibly(
      [&](const std::stop_token& stop) { loaded = session::read_source(source, {.stop = stop}); });
  return nb::make_tuple(api::Held{loaded.value}, texts_of(loaded.notes));
}

nb::list write(const nb::bytes& path, const api::Held& held, std::optional<int> quality,
               int metadata) {
  std::vector<std::string> notes;
  interruptibly([&, name = string_of(path)](const std::stop_token& stop) {
    notes = io::write_file(name, api::on_host(held),
                           {quality, static_cast<io::KeptMetadata>(metadata), {stop}});
  });
  return texts_of(notes);
}

nb::bytes png_of(const api::Held& held) {
  const std::vector<std::byte> bytes = io::write_bytes(".png", api::on_host(held)).bytes;
  return nb::bytes(bytes.data(), bytes.size());
}

nb::tuple load_steps(const nb::bytes& path, bool trusts) {
  session::Session saved = session::load_session(string_of(path));
  for (Step& step : saved.document.steps) {
    if (step.enabled && !step.is_trusted && !trusts)
      throw Error("{}: its {} step holds code; read that, and then give trust=True",
                  string_of(path), step.operation);
    step.is_trusted = true;
  }
  return nb::make_tuple(texts_of(session::specs_of(saved.document.steps)), texts_of(saved.notes));
}

nb::bytes serve_task(const nb::bytes& task) {
  const std::string_view bytes(task.c_str(), task.size());
  std::string answer;
  {
    const nb::gil_scoped_release released;
    answer = session::serve_task(bytes);
  }
  return nb::bytes(answer.data(), answer.size());
}

}  // namespace

void bind_files(nb::module_& module) {
  module.def("read", read);
  module.def("write", write, nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("png_of", png_of);
  module.def("load_steps", load_steps);
  module.def("save_steps", [](const nb::bytes& path, const std::vector<std::string>& specs) {
    session::save_session(string_of(path), {{.steps = api::steps_of(specs)}});
  });
  module.def("serve_task", serve_task);
  module.def("program", [] { return nb::bytes(program_path().c_str()); });
}

}  // namespace warplight::python
