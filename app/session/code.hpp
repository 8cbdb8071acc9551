#pragma once

// Steps that hold a user's code.

#include "app/session/document.hpp"

namespace warplight::session {

/// The parameter that holds the step's code. Empty for other steps, known or not.
std::string code_key_of(const Step& step);
inline bool holds_code(const Step& step) { return !code_key_of(step).empty(); }

std::string code_of(const Step& step);

/// Also forgets the values of sliders whose declarations have changed or gone.
void set_code(Step& step, const std::string& code);

/// A source file's text, with plain line ends. Throws Error.
std::string read_code(const std::string& path);

/// The file that a kernel's source follows, if any.
std::string followed_file(const Step& step);

/// Gives each step that follows a file that file's text. Where it cannot be read, a step keeps the
/// source that it has, and the reason is returned; with none to keep, the reason is thrown.
std::vector<std::string> read_followed_files(Document& document);

/// Switches off the steps that hold code. Returns whether any was on.
bool switch_off_code(Document& document);

/// A commented kernel to start from.
struct Template {
  std::string name;  ///< Of its file, without the ending.
  /// The steps that show it, of which one is "kernel". If that is all, it suits any image.
  std::vector<std::string> specs = {"kernel"};
  std::string sample = "coffee";  ///< What they run on, unless they make their own data.

  std::string source() const;
  /// Its first comment, up to the first stop.
  std::string title() const;
  /// Its steps with the source filled in, on a sample unless they make their own data.
  Document document() const;
};

std::vector<Template> templates();

}  // namespace warplight::session
