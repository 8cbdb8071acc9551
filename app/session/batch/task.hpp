#pragma once

// An item of a batch as bytes for another machine, with every file that it reads, and what comes
// back.

#include "app/session/batch/batch.hpp"

namespace warplight::session {

std::string task_for(const BatchRequest& request, const BatchItem& item);

/// Does the work, and touches no file. A failure of the item is part of the answer.
std::string serve_task(std::string_view task);

struct TaskAnswer {
  BatchResult result;  ///< Without its source and its output.
  std::string extension;
  std::vector<std::uint8_t> file;
};

TaskAnswer answer_in(std::string_view answer);

}  // namespace warplight::session
