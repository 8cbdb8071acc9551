#pragma once

#include "app/desktop/files/file_tasks.hpp"
#include "app/desktop/widgets/banner.hpp"
#include "app/desktop/work/evaluator.hpp"
#include "app/desktop/work/workspace.hpp"

namespace warplight::desktop {

/// The parts of the window that the controllers of this folder work with. None shows a dialog.
struct FileParts {
  Workspace& workspace;
  Evaluator& evaluator;
  FileTasks& file_tasks;
  Banner& banner;
};

}  // namespace warplight::desktop
