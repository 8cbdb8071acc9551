#include "app/presenter/slide.hpp"

#include "compute/core/parallel/parallel.hpp"

namespace warplight::presenter {

Material material_of(const Value& value) {
  const Shape& shape = value.shape();
  if (shape.kind == Kind::image && (!shape.is_stack() || value.facts().clip))
    return Material::picture;
  if (shape.kind == Kind::image && shape.planes > 1) return Material::volume;
  const bool is_matrix =
      (shape.kind == Kind::matrix && !shape.is_stack()) || shape.kind == Kind::sparse;
  return is_matrix && !is_complex(shape.dtype) ? Material::matrix : Material::other;
}

const char* name_of(Material material) {
  return std::array{"picture", "volume", "matrix", "other"}.at(static_cast<std::size_t>(material));
}

Arguments arguments_of(const Slide& slide) {
  std::vector<Parameter> all = slide.controls;
  all.push_back(text("source", slide.code));
  return {all, slide.settings};
}

int threads_in(SlideTask::Processor processor) {
  // In a race, the one core, the GPU's feeder, the screen and the display server each keep a core
  // busy. Threads that have to share those only hold up the rest of their team.
  constexpr int kTaken = 4;
  const int all = thread_count();
  if (processor == SlideTask::Processor::all_cores) return all - std::min(kTaken, all / 4);
  return processor == SlideTask::Processor::one_core ? 1 : all;
}

std::vector<Pane> columns_of(const std::vector<std::string>& titles) {
  const double width = 1.0 / static_cast<double>(titles.size());
  std::vector<Pane> panes;
  for (const std::string& title : titles) {
    const double left = width * static_cast<double>(panes.size());
    panes.push_back({title, {left, 0, left + width, 1}});
  }
  return panes;
}

std::vector<Pane> split_at(double share, std::string left, std::string right) {
  return {{std::move(left), {0, 0, share, 1}}, {std::move(right), {share, 0, 1, 1}}};
}

}  // namespace warplight::presenter
