#include "app/desktop/work/frame.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "app/desktop/widgets/text.hpp"
#include "app/desktop/work/workspace.hpp"
#include "app/session/folder.hpp"
#include "compute/core/facts/clip.hpp"
#include "compute/core/facts/model.hpp"

namespace warplight::desktop {

std::vector<int> shown_steps(const Comparison& comparison) {
  std::vector<int> ids = {comparison.main.step_id};
  if (comparison.arrangement != render::Arrangement::single)
    ids.push_back(comparison.other.step_id);
  std::erase(ids, Side::kInput);
  return ids;
}

const session::Source* source_of(const Side& side, const session::Document& document) {
  const int position = document.position_of_file(side.source);
  return position >= 0 ? &document.sources[position] : nullptr;
}

const StepReport* Frame::report_of(int step_id) const {
  const auto found = std::ranges::find(report.steps, step_id, &StepReport::step_id);
  return found != report.steps.end() ? &*found : nullptr;
}

bool lists_objects(const Value& table) {
  return table && table.shape().kind == Kind::table &&
         std::ranges::count(*table.facts().columns, "label", &Column::name) > 0;
}

engine::Job job_of(const FramePointer& frame, std::optional<int> last_step_id) {
  const session::Document& document = frame->order.document;
  engine::Job job{frame->input.value, document.steps,
                  [frame](const std::string& path) { return frame->other_files.at(path); },
                  shown_steps(frame->order.comparison)};
  job.frame = frame->clip_frame;
  if (last_step_id) job.steps.resize(document.position_of(*last_step_id) + 1);
  return job;
}

std::string usual_extension(const Frame& frame) {
  const Shape& shape = frame.result.shape();
  if (const auto& model = frame.result.facts().model; model && model->is_trained())
    return ".wlmodel";
  if (!frame.clip || frame.clip->is_endless || shape.kind == Kind::table)
    return session::lossless_extension(shape);
  return shape.kind == Kind::image && !frame.result.facts().is_labels() ? ".mp4" : ".tif";
}

std::string caption_of(const Side& side, const session::Document& document) {
  if (!side.source.empty()) return file_name_of(side.source);
  if (side.step_id == Side::kInput) return "Input";
  const int position = document.position_of(side.step_id);
  if (position < 0) return side.variant.empty() ? "Result" : "Result on the CPU";
  return fmt::format("{}. {}{}{}", position + 1, title_of(document.steps[position]),
                     side.variant.empty() ? "" : ", ", side.variant);
}

}  // namespace warplight::desktop
