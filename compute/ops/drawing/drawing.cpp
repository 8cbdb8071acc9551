#include "compute/ops/drawing/drawing.hpp"

namespace warplight::ops {

Parameter marks_parameter(std::string help) { return text(kMarksKey).help(std::move(help)); }

Marks own_marks(const Request& request, int* dropped) {
  Marks own;
  const Marks all = parse_marks(request.arguments().text(kMarksKey));
  for (const Mark& mark : all) {
    if (std::optional<Mark> laid = laid_on(mark, request.facts().placement, request.shape().planes))
      own.push_back(*std::move(laid));
  }
  if (dropped != nullptr) *dropped = static_cast<int>(all.size() - own.size());
  return own;
}

std::vector<Feed> painted_for(const Step& step, const std::string& port, Settings settings) {
  const auto marks = step.settings.find(kMarksKey);
  if (marks == step.settings.end() || marks->second.empty()) return {};
  if (step.sources.contains(port))
    throw UsageError("it has marks of its own, so {}= does not apply", port);
  settings.insert(*marks);
  return {{port, {{.operation = "paint", .settings = std::move(settings)}}}};
}

void require_numbers_under(const Request& request, int input, std::string_view noun) {
  const auto as_image = [](const Shape& shape) {
    return size_text(Shape::image(DType::u8, shape.cols, shape.rows, 1).stacked_like(shape));
  };
  const Shape& shape = request.shape(input);
  if (!shape.has_grid_of(request.shape())) {
    throw Error("the image is {}, but its {} are {}; name an image of its size",
                as_image(request.shape()), noun, as_image(shape));
  }
  if (shape.channels > 1) {
    throw Error("{} are one channel of whole numbers, not {} channels; save them as grey", noun,
                shape.channels);
  }
  if (request.facts(input).is_shaded) {
    throw Error("a step has blended the numbers of the {}; put this step before any that resamples",
                noun);
  }
}

Layout stack_of_labels(const Request& request, DType dtype) {
  const Shape& shape = request.shape();
  const Shape plane = dtype == DType::i32 ? Shape::matrix(dtype, shape.rows, shape.cols)
                                          : Shape::image(dtype, shape.cols, shape.rows, 1);
  return {plane.stacked_like(shape), {.role = Role::labels}};
}

}  // namespace warplight::ops
