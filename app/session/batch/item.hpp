#pragma once

// What an item of a batch goes through, here or on a cluster.

#include <nlohmann/json_fwd.hpp>

#include "app/session/source.hpp"
#include "compute/engine/execute/outcome.hpp"

namespace warplight::session {

std::vector<std::string> notes_of_item(const Source& source, std::vector<std::string> of_reading,
                                       const Report& report);

/// Throws Error unless a result can go on the sheet.
void require_table(const Shape& result);

/// As CBOR, which holds any number and any name.
std::string packed(const nlohmann::json& json);

/// A table for the sheet, with each cell as it was spelt.
nlohmann::json table_json(const Value& table);
Value table_from(const nlohmann::json& json);

}  // namespace warplight::session
