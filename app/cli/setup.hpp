#pragma once

#include "app/cli/cli.hpp"
#include "app/session/device_choice.hpp"
#include "app/session/session_file.hpp"
#include "compute/engine/execute/executor.hpp"

namespace warplight::cli {

/// Appends the steps of every `--op`.
void add_steps(const Options& options, session::Document& document);

/// Applies what `--page`, `--project`, `--variable` and `--kind` say about reading a file.
session::Source with_reading_options(const Options& options, session::Source source);

/// The files and the session that the command names, with the steps of `--op` after the session's.
/// Throws UsageError if one of those is wrong.
session::Session session_of(const Options& options);

/// The same for a command that works on one page of one file at most.
session::Document document_of(const Options& options, const Streams& streams);

/// Reads a document's input, and passes on what the reader has to say.
engine::Job job_of(const session::Document& document, const Streams& streams);

/// Opens `--device`, and says so if `auto` finds no GPU.
session::OpenDevice device_of(const Options& options, const Streams& streams);

/// What --quality and --metadata ask for.
io::WriteOptions write_options_of(const Options& options);

}  // namespace warplight::cli
