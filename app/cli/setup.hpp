#pragma once

#include "app/cli/cli.hpp"
#include "app/session/device_choice.hpp"
#include "app/session/document.hpp"
#include "compute/engine/runner.hpp"

namespace warplight::cli {

/// The steps of every `--op`, numbered from `first_id`.
Pipeline steps_of(const Options& options, int first_id = 1);

/// A file, with what `--page`, `--project`, `--variable` and `--kind` say about reading it.
session::Source source_of(const Options& options, const std::string& path);

/// The file or session that the command names, if any, with the steps of `--op` after its own.
/// Throws UsageError if the pipeline is wrong.
session::Document document_of(const Options& options);

/// Reads a document's input, and passes on what the reader has to say.
engine::Job job_of(const session::Document& document, const Streams& streams);

/// Opens `--device`, and says so if `auto` finds no GPU.
session::OpenDevice device_of(const Options& options, const Streams& streams);

}  // namespace warplight::cli
