#include "compute/io/image/looks.hpp"
#include "compute/io/image/pixels.hpp"
#include "compute/io/stack/stack.hpp"

namespace warplight::io {
namespace {

// Totals are f64 so that the mean of thousands of pages still has all its digits.
// The page goes into their channels from `first` on.
void fold_page(const ConstView& page, const View& totals, int first, Projection projection,
               bool is_first) {
  for (int y = 0; y < page.height; ++y) {
    for (int x = 0; x < page.width; ++x) {
      double* to = totals.row<double>(y) + x * totals.channels + first;
      for (int c = 0; c < page.channels; ++c, ++to) {
        const auto sample = number_at<double>(page.row(y), page.dtype, x * page.channels + c);
        if (projection == Projection::mean && !is_first) {
          *to += sample;
        } else if (is_first || sample > *to || std::isnan(*to)) {
          *to = sample;
        }
      }
    }
  }
}

/// The pages, counted from 1, that are flattened into each channel at one time.
using Folds = std::vector<std::vector<int>>;

/// For each time that has any of the pages. Without a Z axis, all times become one.
std::vector<Folds> folds_of(const PageOrder& order, int first, int last) {
  const int planes = order.length(Dimension::z);
  const int channels = order.length(Dimension::c);
  std::vector<Folds> times;
  for (int t = 0; t < order.length(Dimension::t); ++t) {
    if (t == 0 || planes > 1) times.emplace_back(channels);
    for (int i = 0; i < planes * channels; ++i) {
      const int page = order.page_at(t, i / channels, i % channels) + 1;
      if (page >= first && page <= last) times.back()[i % channels].push_back(page);
    }
  }
  std::erase(times, Folds(channels));
  if (times.empty()) throw Error("pages {}-{} belong to another image of the file", first, last);
  for (const Folds& folds : times) {
    for (const std::vector<int>& pages : folds) {
      if (pages.size() == times[0][0].size()) continue;
      throw Error(
          "the pages take turns among {}; give --page a multiple of {} pages, or use a project "
          "step",
          times.size() > 1 ? "times" : fmt::format("{} channels", channels),
          times.size() > 1 ? planes * channels : channels);
    }
  }
  return times;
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

}  // namespace

Value project(const Stack& stack, const PageOrder& order, int first, int last, Input& input) {
  const Projection projection = input.options().projection;
  const bool is_mean = projection == Projection::mean;
  const std::vector<Folds> times = folds_of(order, first, last);
  const int channels = order.length(Dimension::c);
  const int leading = times[0][0][0];
  const auto depth = static_cast<double>(times[0][0].size());
  input.note(fmt::format("took the {} of pages {}-{} of {}{}", is_mean ? "mean" : "maximum", first,
                         last, stack.pages, times.size() > 1 ? ", at each time" : ""));
  const double share = 1 / (depth * channels * static_cast<double>(times.size()));
  double done = 0;
  const auto read = [&](int number) {
    input.begin_stage(done, done + share);
    done += share;
    return stack.read(number);
  };
  Value page = read(leading);
  const Shape shape = page.shape();
  Facts facts = page.facts();
  if (channels > 1 && shape.kind == Kind::matrix) {
    throw Error("an image cannot hold {} channels of {}; choose one page with --page", channels,
                name_of(shape.dtype));
  }
  const Storage totals =
      Storage::allocate(channels == 1 ? shape.with_dtype(DType::f64)
                                      : Shape::image(DType::f64, shape.cols, shape.rows,
                                                     std::int64_t{channels} * shape.channels));
  const double scale = is_mean ? full_scale(shape.dtype) : 1;
  DType dtype = shape.dtype;
  if (is_mean && is_integer(dtype)) dtype = dtype == DType::i32 ? DType::f64 : DType::f32;
  Storage result = Storage::allocate(totals.shape.with_dtype(dtype).stacked(std::ssize(times), 1));
  std::vector<Look> looks(channels);
  for (int t = 0; t < std::ssize(times); ++t) {
    for (int channel = 0; channel < channels; ++channel) {
      for (const int number : times[t][channel]) {
        if (number != leading) page = read(number);
        if (page.shape() != shape) {
          throw Error("page {} is a {}, but page {} is a {}; choose pages that match with --page",
                      number, describe(page.shape()), leading, describe(shape));
        }
        const bool is_first = number == times[t][channel].front();
        if (is_first && page.facts().look) looks[channel] = *page.facts().look;
        if (facts.alpha == Alpha::opaque) facts.alpha = page.facts().alpha;
        fold_page(page.host().view(), totals.view(), channel * shape.channels, projection,
                  is_first);
      }
    }
    convert_samples(totals.view(), result.view().band(t * shape.rows, shape.rows),
                    is_mean ? scale * depth : 1);
  }
  facts.look = projected_look(looks, scale);
  if (channels > 1) facts.alpha = Alpha::none;
  if (channels > 1 || times.size() > 1) {
    const Facts all = stack.grid(order).facts;
    const bool names_fit =
        all.channel_names && std::ssize(*all.channel_names) == result.shape.channels;
    facts.channel_names = names_fit ? all.channel_names : nullptr;
    if (times.size() > 1) facts.placement.time_step_s = all.placement.time_step_s;
  }
  if (is_mean && is_categorical(facts.role)) facts.role = Role::measurement;
  return finish_image(std::move(result), facts);
}

}  // namespace warplight::io
