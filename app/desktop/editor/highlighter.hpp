#pragma once

#include <QSyntaxHighlighter>

namespace warplight::desktop {

/// Colours CUDA C++ in the theme's colours.
class Highlighter : public QSyntaxHighlighter {
 public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

 protected:
  void highlightBlock(const QString& text) override;
};

}  // namespace warplight::desktop
