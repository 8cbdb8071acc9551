#include "compute/user/program.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "compute/core/limits.hpp"
#include "compute/core/text/text.hpp"
#include "compute/user/protocol.hpp"
#include "compute/user/tokens.hpp"

namespace warplight::user {
namespace {

using Words = std::vector<std::string>;

/// The keys of a step, which a slider's name would hide.
constexpr std::array kTakenNames = {
    "source",     "file",    "time", "border", "block_x", "block_y", "fast_math",
    "time_limit", "variant", "in",   "with",   "take",    "as",      "check_addresses"};

std::optional<double> literal_number(std::string_view literal) {
  if (literal.ends_with('f') || literal.ends_with('F')) literal.remove_suffix(1);
  const std::optional<double> number = parse_number(literal);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

/// 0 unless it is a whole number from 1 to `most`.
int count_in(const Words& words, std::size_t index, int most) {
  const double number = index < words.size() ? literal_number(words[index]).value_or(0) : 0;
  return number >= 1 && number <= most && number == std::floor(number) ? static_cast<int>(number)
                                                                       : 0;
}

class Reader {
 public:
  Reader(Level level, std::string_view source)
      : source_(source), program_{.level = level, .body = std::string(source)} {
    for (const Token& token : tokens_of(source)) {
      (token.kind == Token::Kind::comment ? comments_ : code_).push_back(token);
    }
    program_.uses_block_size = mentions("BLOCK_X") || mentions("BLOCK_Y");
  }

  Program formula() && {
    if (code_.empty()) complain({}, "the formula is empty; try a * a");
    program_.arguments = {Slot::a};
    if (mentions("b")) program_.arguments.push_back(Slot::b);
    return std::move(program_);
  }

  Program source() && {
    read_signature();
    int hoisted_line = 0;
    for (const Token& token : code_) {
      if (token.text == "#include" && std::exchange(hoisted_line, token.line) != token.line)
        hoist(token);
    }
    for (const Token& comment : comments_) {
      const Words words = words_in(comment.text.substr(2));
      if (comment.text.starts_with("//") && !words.empty() && words[0].starts_with('@'))
        annotate(comment, words);
    }
    return std::move(program_);
  }

 private:
  bool mentions(std::string_view word) const {
    return std::ranges::count(code_, word, &Token::text) > 0;
  }

  void complain(const Token& at, std::string message) {
    program_.problems.push_back({at.line, at.column, std::move(message)});
  }

  /// Takes the rest of a token's line out of the body, and returns it.
  std::string_view remove_from(const Token& token) {
    const std::string_view rest =
        source_.substr(token.offset, source_.find('\n', token.offset) - token.offset);
    program_.body.replace(token.offset, rest.size(), rest.size(), ' ');
    return rest;
  }

  void hoist(const Token& include) {
    program_.includes +=
        fmt::format("#line {} \"{}\"\n{}\n", include.line, kUserFile, remove_from(include));
  }

  /// The name before the last list of parameters that precedes a function's body.
  std::size_t name_after(std::size_t start) const {
    std::size_t name = code_.size();
    int depth = 0;
    for (std::size_t i = start + 1; i < code_.size() && code_[i].text != "{"; ++i) {
      if (code_[i].text == "(" && depth++ == 0) name = i - 1;
      if (code_[i].text == ")") --depth;
    }
    return name;
  }

  void read_signature() {
    std::size_t name = code_.size();
    for (std::size_t i = 0; i + 1 < code_.size(); ++i) {
      if (code_[i].text == "__global__") {
        if (program_.level == Level::kernel)
          return complain(code_[i],
                          "a step runs one __global__ kernel; put this one in a step of its own");
        program_.level = Level::kernel;
        name = name_after(i);
      } else if (name == code_.size() && code_[i].text == "pixel" && code_[i + 1].text == "(") {
        name = i;
      }
    }
    for (std::size_t i = 0; name == code_.size() && i + 1 < code_.size(); ++i) {
      if (code_[i].text == "voxel" && code_[i + 1].text == "(") name = i;
    }
    if (name == code_.size()) {
      return complain(
          {}, "write a function float4 pixel(int x, int y, Texture a), or a __global__ kernel");
    }
    program_.entry = code_[name].text;
    std::size_t start = name + 2;
    for (std::size_t i = start; i < code_.size() && code_[i - 1].text != ")"; ++i) {
      if (code_[i].text != "," && code_[i].text != ")") continue;
      if (i > start) read_parameter(std::span(code_).subspan(start, i - start));
      start = i + 1;
    }
    if (program_.level == Level::kernel && std::ranges::count(program_.arguments, Slot::out) != 1) {
      complain(code_[name], "a kernel takes one Output, as in (Input a, Output out)");
    }
    if (program_.uses_volumes && volumes_ != textures_ + inputs_)
      complain(code_[name], "where one input is a Volume, the other must be too");
    if (program_.level == Level::pixel && program_.uses_volumes != (program_.entry == "voxel"))
      complain(code_[name], "a Volume goes with float voxel(int x, int y, int z, Volume a)");
  }

  void read_parameter(std::span<const Token> tokens) {
    const auto is = [&](std::string_view type) {
      return std::ranges::count(tokens, type, &Token::text) > 0;
    };
    if (is("Output")) return program_.arguments.push_back(Slot::out);
    const bool is_texture = is("Texture") || is("Volume");
    if (!is_texture && !is("Input")) {
      if (program_.level == Level::kernel)
        complain(tokens[0],
                 "a kernel takes only Input, Texture, Volume and Output; for a number, declare a "
                 "slider");
      return;
    }
    program_.uses_textures = program_.uses_textures || is_texture;
    volumes_ += is("Volume") ? 1 : 0;
    program_.uses_volumes = volumes_ > 0;
    const int earlier = is_texture ? textures_++ : inputs_++;
    if (earlier > 1) complain(tokens[0], "a step has two inputs at most");
    program_.arguments.push_back(earlier == 0 ? Slot::a : Slot::b);
  }

  void annotate(const Token& comment, const Words& words) {
    const std::string form = words.size() == 2 ? words[1] : "";
    if (words[0] == "@slider") return read_slider(comment, words);
    if (words[0] == "@block") {
      program_.block = {count_in(words, 1, 1024), words.size() > 2 ? count_in(words, 2, 1024) : 1};
      const int threads = program_.block.x * program_.block.y;
      if (threads < 1 || threads > 1024 || words.size() > 3)
        complain(comment, "write @block 256 or @block 32 8, with 1024 threads at most");
    } else if (words[0] == "@shared") {
      program_.shared_bytes = count_in(words, 1, 1 << 20);
      program_.shares_per_thread = words.size() == 4 && words[2] == "per" && words[3] == "thread";
      if (program_.shared_bytes == 0 || (words.size() > 2 && !program_.shares_per_thread))
        complain(comment, "write the bytes as @shared 4096, or as @shared 4 per thread");
    } else if (words[0] == "@grid") {
      program_.grid_covers_input = form == "input";
      if (form != "input" && form != "output")
        complain(comment, "write @grid input or @grid output");
    } else if (words[0] == "@output") {
      using Output = Program::Output;
      program_.output = form == "same"         ? Output::same
                        : form == "product"    ? Output::product
                        : form == "transposed" ? Output::transposed
                                               : Output::fixed;
      program_.output_rows = count_in(words, 1, 1 << 30);
      program_.output_cols = count_in(words, 2, 1 << 30);
      if (program_.output == Output::fixed &&
          (program_.output_rows == 0 || program_.output_cols == 0)) {
        complain(comment, "write @output same, product, transposed, or its rows and columns");
      }
    }
  }

  void read_slider(const Token& comment, const Words& words) {
    const auto first = std::ranges::lower_bound(code_, comment.line, {}, &Token::line);
    std::vector<Token> line;
    for (auto token = first; token != code_.end() && token->line == comment.line; ++token) {
      if (token->text != "const") line.push_back(*token);
    }
    std::string literal;
    for (std::size_t i = 3; i + 1 < line.size(); ++i) literal += line[i].text;
    const bool is_whole = !line.empty() && line[0].text == "int";
    const std::optional<double> initial = literal_number(literal);
    const double least = words.size() > 2 ? literal_number(words[1]).value_or(NAN) : NAN;
    const double most = words.size() > 2 ? literal_number(words[2]).value_or(NAN) : NAN;
    const bool is_logarithmic = words.size() > 3 && words[3] == "log";
    if (!initial || !(is_whole || line[0].text == "float") || line[1].kind != Token::Kind::word ||
        line[2].text != "=" || (is_whole && *initial != std::floor(*initial)) || !(least < most) ||
        (is_logarithmic && least <= 0)) {
      return complain(
          comment,
          "write a slider as float amount = 1;  // @slider 0 10, with log after a range above 0");
    }
    const std::string name(line[1].text);
    if (std::ranges::count(kTakenNames, name) +
            std::ranges::count(program_.sliders, name, &Parameter::name) >
        0) {
      return complain(line[1],
                      fmt::format("the name {} is taken; call this slider something else", name));
    }
    if (std::ssize(program_.sliders) + 1 >= kMostValues)
      return complain(comment, fmt::format("there can be {} sliders at most", kMostValues - 1));

    static constexpr double kMostInt = 2e9;
    const auto whole = [](double value) {
      return std::round(std::clamp(value, -kMostInt, kMostInt));
    };
    Parameter slider = is_whole ? integer(name, std::llround(whole(*initial)))
                                      .range(-kMostInt, kMostInt)
                                      .slider(whole(least), std::max(whole(most), whole(least) + 1))
                                : real(name, *initial).slider(least, most);
    slider.is_logarithmic = is_logarithmic && slider.usual.least > 0;
    const auto help = words.begin() + (is_logarithmic ? 4 : 3);
    slider.summary = fmt::format("{}", fmt::join(help, words.end(), " "));
    program_.sliders.push_back(std::move(slider));
    remove_from(*first);
  }

  std::string_view source_;
  Program program_;
  std::vector<Token> code_;
  std::vector<Token> comments_;
  int inputs_ = 0;
  int textures_ = 0;
  int volumes_ = 0;
};

Program too_long(Level level) {
  return {.level = level,
          .problems = {{.message = fmt::format("the code is too long: the limit is {} MiB",
                                               limits::kMaxCodeBytes >> 20)}}};
}

}  // namespace

bool Program::needs_second_input() const { return std::ranges::count(arguments, Slot::b) > 0; }

Program read_formula(std::string_view text) {
  if (text.size() > limits::kMaxCodeBytes) return too_long(Level::formula);
  return Reader(Level::formula, text).formula();
}

Program read_source(std::string_view text) {
  if (text.size() > limits::kMaxCodeBytes) return too_long(Level::pixel);
  return Reader(Level::pixel, text).source();
}

}  // namespace warplight::user
