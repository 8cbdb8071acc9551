#include <cmath>

#include <nlohmann/json.hpp>

#include "app/session/session_json.hpp"
#include "app/session/talk_file.hpp"
#include "compute/core/facts/column.hpp"
#include "compute/io/text/encoding.hpp"
#include "compute/io/text/scanning.hpp"
#include "compute/ops/table/rows/clause.hpp"
#include "tests/fuzz/target.hpp"

namespace warplight::fuzz {
namespace {

using namespace std::string_literals;

/// A refusal of our own output is a finding, and so must not look like one of the input.
template <class Work>
auto without_refusal(const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw std::logic_error(error.what());
  }
}

void decode_text(std::string_view bytes) {
  const std::string text = valid_utf8(io::head_text(bytes));
  ensure(valid_utf8(text) == text, "decoded text needs no more decoding");
  // This throws at anything but UTF-8.
  ensure(nlohmann::json::parse(nlohmann::json(text + io::excerpt(bytes)).dump()).is_string(),
         "text can go into JSON");
}

Seeds text_seeds() {
  return {"\xef\xbb\xbfZürich 写真 😀\r\n\x1a", "caf\xe9 \x80\rb", "\xff\xfe\x3d\xd8\0\xde"s,
          "\0\0\xfe\xff\0\1\xf6\0"s, "\0a\0b\0c"s};
}

void parse_step(std::string_view spec) {
  const Step step = parse_spec(spec);
  ensure(without_refusal([&] { return parse_spec(to_spec(step)); }) == step,
         "a step's spec reads back");
  if (step.source("with").starts_with('@')) {
    ensure(step.source("with").find(parse_reference(step.source("with")).step) != std::string::npos,
           "a reference names its step");
  }
}

Seeds step_seeds() {
  return {"invert", "gaussian:sigma=2, border=wrap,as=soft,variant=cpu",
          R"spec(expr:code="max(a,\n\"b\")",in=a.png,with=@svd.u,take=v)spec"};
}

/// The first byte chooses the type.
void parse_argument(std::string_view bytes) {
  const std::array parameters = {real("r", 1),
                                 integer("i", 1),
                                 integer("n", 1).range(1, 9),
                                 boolean("b", true),
                                 choice("c", {"wrap", "zero"}),
                                 grid("g")};
  if (bytes.empty()) return;
  const Parameter& parameter = parameters[static_cast<unsigned char>(bytes[0]) % parameters.size()];
  const Argument argument = parameter.parse(bytes.substr(1));
  if (const auto* number = std::get_if<double>(&argument))
    ensure(std::isfinite(*number), "a number is finite");
  if (const auto* numbers = std::get_if<NumberGrid>(&argument)) {
    ensure(std::ssize(numbers->numbers) == numbers->rows * numbers->cols, "a grid is full");
    ensure(without_refusal([&] { return parameter.parse(to_text(*numbers)); }) == argument,
           "a grid reads back");
  }
}

Seeds argument_seeds() {
  return {"\0-1.5e3"s, "\1+12", "\0027", "\3yes", "\4wrap", "\0051 2;3 4.5"};
}

void parse_session(std::string_view text) {
  const session::Session read = session::session_from_json(text);
  const session::Session again =
      without_refusal([&] { return session::session_from_json(session::session_to_json(read)); });
  ensure(again.document == read.document && again.view == read.view, "a session reads back");
  ensure(read.document.sources.empty() || read.document.current_source() != nullptr,
         "an input is current");
  ensure(std::ranges::none_of(read.document.steps, &Step::is_trusted), "no step is trusted");
}

Seeds session_seeds() {
  using namespace session;
  Step step = parse_spec("subtract:k=1,in=@input,with=b.png,as=d,take=x,variant=cpu");
  step.enabled = false;
  return {
      session_to_json({{.sources = {{"\xe9.tif", Pages{2, 5}, Projection::max},
                                    {.path = "a.mat", .variable = "A", .kind = Kind::matrix}},
                        .current = 1,
                        .steps = {step}},
                       {{"zoom", "2"}}}),
      R"({"warplight":1,"inputs":[{"path":"a","page":"all"}],"steps":[{"op":"a","parameters":{"b":1.5,"c":true}}]})"};
}

void parse_talk(std::string_view text) {
  const session::TalkFile read = session::talk_from_json(text);
  ensure(
      without_refusal([&] { return session::talk_from_json(session::talk_to_json(read)); }) == read,
      "a talk reads back");
}

Seeds talk_seeds() {
  return {session::talk_to_json(
      {"Title", "Speaker", 20, {{"race:side=64", "", "A", "B\nC", "\xe9.png"}, {.title = "End"}}})};
}

void parse_condition(std::string_view text) {
  const ops::Columns columns = {text_column("kind", {"pear", "", "écru"}), {"mass"}, {"a<b"}};
  const ops::Clause clause = ops::clause_of(text, columns);
  ensure(clause.column >= 0 && clause.column < std::ssize(columns), "a condition names a column");
  const Column& column = columns[clause.column];
  ensure(ops::outcomes_of(clause, column).size() == column.words.size(),
         "each word has an outcome");
}

Seeds condition_seeds() { return {"mass >= 4000", "kind~'ea'", "a<b!=missing", "2==1"}; }

}  // namespace

std::vector<Target> text_targets() {
  return {{"encoding", decode_text, text_seeds},
          {"step", parse_step, step_seeds},
          {"argument", parse_argument, argument_seeds},
          {"session", parse_session, session_seeds},
          {"talk", parse_talk, talk_seeds},
          {"condition", parse_condition, condition_seeds}};
}

}  // namespace warplight::fuzz
