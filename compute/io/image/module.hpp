#pragma once

#include "compute/io/image/fit.hpp"
#include "compute/io/input.hpp"
#include "compute/io/modules/codec.hpp"

namespace warplight::io {

struct Module {
  const char* format = "";
  const char* stem = "";     ///< Of its file.
  const char* package = "";  ///< What a user who lacks it installs.
};

/// Opens the module, which then stays open, and finds the table that its function `entry` gives.
/// Throws if it or one of its libraries is missing, or if the table does not begin with `version`.
const void* table_of(const Module& module, const char* entry, int version);

inline const Codec& codec_of(const Module& module) {
  return *static_cast<const Codec*>(table_of(module, "warplight_codec", Codec{}.version));
}

/// What to tell the user of a module's failure.
Error error_of(const Module& module, const CodecError& error);

Value read_with(const Module& module, Input& input);

/// `format` says what the module is given, and `quality` is as in an Encoding.
void write_with(const Module& module, const IntegerFormat& format, int quality, const Value& value,
                Output& output);

}  // namespace warplight::io
