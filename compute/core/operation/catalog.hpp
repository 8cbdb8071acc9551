#pragma once

#include <deque>

#include "compute/core/operation/operation.hpp"
#include "compute/core/operation/step.hpp"

namespace warplight {

/// The operations, by name. Pointers to them stay valid as long as the catalog does.
class Catalog {
 public:
  void add(const std::string& family, std::vector<Operation> operations);

  /// Each name once, in the order of declaration.
  std::vector<std::string> names() const;

  /// The first overload of `name`, or null: a session may name an operation that does not exist.
  const Operation* find(std::string_view name) const;

  /// The overloads of `name`. Throws UsageError, with a suggestion, if there are none.
  std::vector<const Operation*> overloads(std::string_view name) const;

  /// The parameters and the variants of all overloads of `name`, each once.
  std::vector<Parameter> parameters(std::string_view name, const Settings& settings = {}) const;
  std::vector<const Variant*> variants(std::string_view name) const;

  /// Throws UsageError for whatever is wrong with a step regardless of its data.
  void validate(const Step& step) const;

  /// The same for each step that is switched on, and for the references between them.
  void validate(const Pipeline& pipeline) const;

 private:
  std::deque<Operation> operations_;
};

}  // namespace warplight
