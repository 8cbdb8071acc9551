#include "compute/io/stack.hpp"

#include "compute/io/image/pixels.hpp"

namespace warplight::io {
namespace {

// Totals are f64 so that the mean of thousands of pages still has all its digits.
void fold_page(const ConstView& page, const View& totals, Projection projection, bool is_first) {
  for (int y = 0; y < page.height; ++y) {
    double* to = totals.row<double>(y);
    for (int i = 0; i < page.row_samples(); ++i) {
      const auto sample = number_at<double>(page.row(y), page.dtype, i);
      if (projection == Projection::mean && !is_first) {
        to[i] += sample;
      } else if (is_first || sample > to[i] || std::isnan(to[i])) {
        to[i] = sample;
      }
    }
  }
}

Value project(const Stack& stack, int first, int last, Input& input) {
  const Projection projection = input.options().projection;
  const double count = last - first + 1;
  Shape shape;
  Facts facts;
  Storage totals;
  for (int number = first; number <= last; ++number) {
    input.begin_stage((number - first) / count, (number - first + 1) / count);
    const Value page = stack.read(number);
    if (number == first) {
      shape = page.shape();
      facts = page.facts();
      totals = Storage::allocate(shape.with_dtype(DType::f64));
    } else if (page.shape() != shape) {
      throw Error("page {} is a {}, but page {} is a {}; choose pages that match with --page",
                  number, describe(page.shape()), first, describe(shape));
    }
    if (facts.alpha == Alpha::opaque) facts.alpha = page.facts().alpha;
    fold_page(page.host().view(), totals.view(), projection, number == first);
  }
  const bool is_mean = projection == Projection::mean;
  Storage result =
      Storage::allocate(is_mean && is_integer(shape.dtype) ? shape.with_dtype(DType::f32) : shape);
  convert_samples(totals.view(), result.view(), is_mean ? count * full_scale(shape.dtype) : 1);
  return finish_image(std::move(result), facts);
}

}  // namespace

Value read_pages(const Stack& stack, Input& input) {
  const ReadOptions& options = input.options();
  const int first = options.page;
  int last = options.last_page == 0 ? first : options.last_page;
  if (last == kAllPages) last = stack.pages;
  for (const int page : {first, last}) {
    if (page < 1 || page > stack.pages) {
      throw Error("there is no page {}: the file has {} page{}, counted from 1", page, stack.pages,
                  stack.pages == 1 ? "" : "s");
    }
  }
  if (last < first) throw UsageError("pages {}-{} run backwards; swap the two", first, last);
  if (options.last_page == 0 || stack.pages == 1) {
    if (stack.pages > 1) {
      input.note(fmt::format("read page {} of {}; --page chooses others", first, stack.pages));
    }
    return stack.read(first);
  }
  input.note(fmt::format("took the {} of pages {}-{} of {}",
                         options.projection == Projection::mean ? "mean" : "maximum", first, last,
                         stack.pages));
  return project(stack, first, last, input);
}

}  // namespace warplight::io
