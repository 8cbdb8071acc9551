#include "app/desktop/editor/highlighter.hpp"

#include <optional>
#include <set>

#include "app/desktop/widgets/theme.hpp"
#include "compute/user/tokens.hpp"

namespace warplight::desktop {
namespace {

using user::Token;
using Words = std::set<std::string_view>;

std::optional<render::Colour> colour_for(const Token& token) {
  static const Words keywords = {"asm",         "auto",
                                 "break",       "case",
                                 "class",       "const",
                                 "constexpr",   "continue",
                                 "default",     "do",
                                 "else",        "enum",
                                 "extern",      "false",
                                 "for",         "if",
                                 "inline",      "namespace",
                                 "nullptr",     "private",
                                 "public",      "reinterpret_cast",
                                 "return",      "sizeof",
                                 "static",      "static_assert",
                                 "static_cast", "struct",
                                 "switch",      "template",
                                 "true",        "typename",
                                 "using",       "volatile",
                                 "while"};
  static const Words types = {"bool",   "char",   "double", "float",  "float2",   "float3",
                              "float4", "int",    "long",   "short",  "unsigned", "void",
                              "Input",  "Output", "Real",   "Texture"};
  static const Words of_cuda = {"blockDim", "blockIdx",  "gridDim", "threadIdx",
                                "tex2D",    "atomicAdd", "BLOCK_X", "BLOCK_Y"};
  const render::Palette& colours = theme();
  switch (token.kind) {
    case Token::Kind::comment:
      return token.text.starts_with("// @") ? colours.transfer : colours.quiet;
    case Token::Kind::directive: return colours.cpu;
    case Token::Kind::number:
    case Token::Kind::text: return colours.transfer;
    case Token::Kind::word:
    case Token::Kind::mark: break;
  }
  if (keywords.contains(token.text)) return colours.cpu;
  if (types.contains(token.text)) return colours.accent;
  if (token.text.starts_with("__") || of_cuda.contains(token.text)) return colours.gpu;
  return std::nullopt;
}

}  // namespace

void Highlighter::highlightBlock(const QString& text) {
  constexpr int kInComment = 1;
  // Latin-1 has one byte for each of Qt's characters, so offsets carry over.
  const std::string opening = previousBlockState() == kInComment ? "/* " : "";
  const std::string line = opening + text.toLatin1().toStdString();
  setCurrentBlockState(0);
  for (const Token& token : user::tokens_of(line)) {
    const auto start = static_cast<int>(std::max(token.offset, opening.size()) - opening.size());
    const auto end = static_cast<int>(token.offset + token.text.size() - opening.size());
    if (const auto colour = colour_for(token)) setFormat(start, end - start, colour_of(*colour));
    if (token.text.starts_with("/*") && !token.text.substr(2).ends_with("*/"))
      setCurrentBlockState(kInComment);
  }
}

}  // namespace warplight::desktop
