#include "app/desktop/editor/highlighter.hpp"

#include <optional>

#include "app/desktop/widgets/theme.hpp"
#include "compute/user/tokens.hpp"
#include "compute/user/vocabulary.hpp"

namespace warplight::desktop {
namespace {

using user::Token;

std::optional<render::Colour> colour_for(const Token& token) {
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
  switch (user::class_of(token.text)) {
    case user::WordClass::keyword: return colours.cpu;
    case user::WordClass::type: return colours.accent;
    case user::WordClass::of_cuda: return colours.gpu;
    case user::WordClass::name: break;
  }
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
