#include "compute/io/format.hpp"
#include "compute/io/image/looks.hpp"
#include "compute/io/image/pixels.hpp"

namespace warplight::io {
namespace {

// Totals are f64 so that the mean of thousands of pages still has all its digits.
// The page goes into every `step`th of them, from `channel` on.
void fold_page(const ConstView& page, const View& totals, int channel, Projection projection,
               bool is_first) {
  const int step = totals.channels / page.channels;
  for (int y = 0; y < page.height; ++y) {
    double* to = totals.row<double>(y) + channel;
    for (int i = 0; i < page.row_samples(); ++i, to += step) {
      const auto sample = number_at<double>(page.row(y), page.dtype, i);
      if (projection == Projection::mean && !is_first) {
        *to += sample;
      } else if (is_first || sample > *to || std::isnan(*to)) {
        *to = sample;
      }
    }
  }
}

// `looks` are those of the first page of each channel, and the numbers are divided by `scale`.
std::shared_ptr<const Look> projected_look(const std::vector<Look>& looks, double scale) {
  Look look = looks.size() == 1 ? looks[0] : Look{};
  for (const Look& one : looks) {
    if (looks.size() > 1 && !one.palette.empty())
      look.channel_colours.push_back(one.palette.back());
  }
  if (looks.size() > 1 && look.channel_colours.size() != looks.size()) look.channel_colours.clear();
  if (look.range) look.range = {look.range->low / scale, look.range->high / scale};
  return shared(look);
}

Value project(const Stack& stack, int first, int last, Input& input) {
  const Projection projection = input.options().projection;
  const int count = last - first + 1;
  int channels = 1;
  Shape shape;
  Facts facts;
  std::vector<Look> looks;
  Storage totals;
  for (int number = first; number <= last; ++number) {
    input.begin_stage(1.0 * (number - first) / count, (number - first + 1.0) / count);
    const Value page = stack.read(number);
    if (number == first) {
      shape = page.shape();
      facts = page.facts();
      if (shape.channels == 1) channels = stack.channels;
      if (channels > 1 && shape.kind == Kind::matrix) {
        throw Error("an image cannot hold {} channels of {}; choose one page with --page", channels,
                    name_of(shape.dtype));
      }
      if (count % channels != 0) {
        throw Error("the pages take turns among {0} channels; give --page a multiple of {0} pages",
                    channels);
      }
      totals = Storage::allocate(channels == 1
                                     ? shape.with_dtype(DType::f64)
                                     : Shape::image(DType::f64, shape.cols, shape.rows, channels));
      looks.resize(channels);
    } else if (page.shape() != shape) {
      throw Error("page {} is a {}, but page {} is a {}; choose pages that match with --page",
                  number, describe(page.shape()), first, describe(shape));
    }
    const int channel = (number - 1) % channels;
    const bool is_first = number - first < channels;
    if (is_first && page.facts().look) looks[channel] = *page.facts().look;
    if (facts.alpha == Alpha::opaque) facts.alpha = page.facts().alpha;
    fold_page(page.host().view(), totals.view(), channel, projection, is_first);
  }
  const bool is_mean = projection == Projection::mean;
  const double scale = is_mean ? full_scale(shape.dtype) : 1;
  DType dtype = shape.dtype;
  if (is_mean && is_integer(dtype)) dtype = dtype == DType::i32 ? DType::f64 : DType::f32;
  Storage result = Storage::allocate(totals.shape.with_dtype(dtype));
  convert_samples(totals.view(), result.view(), is_mean ? scale * count / channels : 1);
  facts.look = projected_look(looks, scale);
  if (channels > 1) facts.channel_names = nullptr;
  if (is_mean && is_categorical(facts.role)) facts.role = Role::measurement;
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
    if (stack.channels > 1) {
      input.note(fmt::format("the pages take turns among {} channels", stack.channels));
    }
    return stack.read(first);
  }
  input.note(fmt::format("took the {} of pages {}-{} of {}",
                         options.projection == Projection::mean ? "mean" : "maximum", first, last,
                         stack.pages));
  return project(stack, first, last, input);
}

}  // namespace warplight::io
