#pragma once

#include <set>

#include "app/session/document.hpp"

namespace warplight::session {

/// The one name of a file that has several, through links or from other folders.
std::filesystem::path identity_of(const std::filesystem::path& path);

/// The identity of each file that a document reads: its inputs, and those that its steps name.
std::set<std::filesystem::path> files_read_by(Document document);

/// Throws UsageError, which ends with `cure`, if `output` is one of `inputs`.
void require_not_among(const std::set<std::filesystem::path>& inputs,
                       const std::filesystem::path& output, std::string_view cure);

}  // namespace warplight::session
