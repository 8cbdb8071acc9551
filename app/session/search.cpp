#include "app/session/search.hpp"

#include <fmt/format.h>

#include "compute/core/facts/stains.hpp"
#include "compute/core/text/text.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::session {
namespace {

struct Purpose {
  const char* words;
  const char* offers;  ///< Operations and recipes, the most useful first.
};

constexpr Purpose kPurposes[] = {
    {"denoise denoising despeckle clean grain noise noisy remove reduction",
     "nlmeans bilateral median clean-photo gaussian temporal_median running_mean"},
    {"blur smooth smoothing soften lowpass", "gaussian box bilateral median bandpass"},
    {"sharpen sharpening deblur focus restore", "unsharp deconvolve clean-photo"},
    {"segment segmentation cells nuclei nucleus particles blobs spots objects detect",
     "count-cells count-touching learn threshold watershed label objects classify"},
    {"count counting measure quantify area size intensity cells nuclei particles",
     "count-cells count-touching regions count histogram"},
    {"split separate touching clumps", "watershed count-touching objects correct"},
    {"binarize binarise mask otsu foreground", "threshold clean-mask scan-document paint"},
    {"edges edge outline contour gradient", "canny sobel find-edges laplacian"},
    {"background uneven illumination shading flatten rolling ball subtract",
     "flatten-background tophat background bandpass"},
    {"brightness brighten darken contrast enhance stretch normalize normalise",
     "levels curves exposure clahe gamma shadows equalize"},
    {"colour color grade grading cast warm temperature vivid photo photograph",
     "white_balance saturation curves shadows develop-photo clean-photo for-the-web"},
    {"grey gray greyscale monochrome", "grayscale channel"},
    {"scale shrink enlarge downsample upsample downscale upscale thumbnail zoom",
     "resize for-the-web"},
    {"straighten deskew level horizon keystone align mirror trim",
     "rotate perspective flip crop affine"},
    {"document scan page text whiteboard", "scan-document perspective threshold"},
    {"hdr tone mapping", "tonemap exposure shadows"},
    {"fourier frequency frequencies", "spectrum fft bandpass ifft"},
    {"mip projection slice volume stack render 3d 3-d", "project pick raycast stack"},
    {"motion movement tracking moving video", "flow find-motion frame_difference background"},
    {"train training classifier machine learning predict regression",
     "learn boost forest mlp linreg svm predict classify"},
    {"cluster clustering quantize quantise posterize palette", "kmeans communities"},
    {"solve solver linear system equations", "solve cg solve-sparse gmres bicgstab lstsq"},
    {"eigenvalues eigenvectors spectral", "eigh eigs svd pca"},
    {"gemm multiply product", "matmul multiply"},
    {"compress compression approximate", "lowrank pca"},
    {"shortest path route distance", "sssp bfs distance"},
    {"pivot aggregate summarise summarize merge statistics", "groupby describe join correlation"},
    {"cuda custom shader code formula script", "kernel expr"},
};

std::vector<std::string> lower_words(std::string_view text) {
  return words_in(lower_case(text), ",.;:()");
}

bool begins_a_word(const std::string& start, std::string_view text) {
  return std::ranges::any_of(lower_words(text),
                             [&](const std::string& word) { return word.starts_with(start); });
}

/// Lower is better. Nothing if it does not answer to the word.
std::optional<int> rank_of(const Offer& offer, const std::string& word, bool is_alone) {
  constexpr int kByPurpose = 20;
  // In "count cells", the words tell a purpose, and the first is no name.
  if (offer.name == word) return is_alone ? 0 : kByPurpose + 1;
  if (!offer.is_recipe && offer.name.starts_with(word)) return is_alone ? 10 : kByPurpose + 2;
  std::optional<int> best;
  for (const auto& [words, offers] : kPurposes) {
    const std::vector<std::string> names = words_in(offers);
    const auto place = std::ranges::find(names, offer.name);
    // A letter or two begin too many words to tell a purpose.
    if (place != names.end() && word.size() > 2 && begins_a_word(word, words))
      best = std::min(best.value_or(99), kByPurpose + static_cast<int>(place - names.begin()));
  }
  if (best) return best;
  if (lower_case(offer.name + ' ' + offer.title).find(word) != std::string::npos) return 40;
  const std::string family = offer.is_recipe ? "recipes" : ops::catalog().find(offer.name)->family;
  if (lower_case(family + ' ' + offer.summary).find(word) != std::string::npos) return 50;
  return std::nullopt;
}

}  // namespace

std::vector<Offer> recipes() {
  std::vector<Offer> all = {
      {"count-cells",
       "Count and measure cells",
       "A row for each bright object of one channel, in 2-D or 3-D.",
       {"gaussian:sigma=2", "threshold:method=otsu", "label:min_area=10", "regions"}},
      {"count-touching",
       "Count cells that touch",
       "The same for round objects in clumps, such as nuclei, which it parts first.",
       {"gaussian:sigma=2", "threshold:method=otsu", "fill_holes", "watershed", "regions"}},
      {"flatten-background",
       "Flatten an uneven background",
       "Keeps bright things that are smaller than the radius.",
       {"gaussian:sigma=1", "tophat:radius=25"}},
      {"clean-mask",
       "Make a clean mask",
       "Thresholds, drops specks and fills holes.",
       {"threshold:method=otsu", "open:radius=1", "fill_holes"}},
      {"clean-photo",
       "Clean up a noisy photograph",
       "Removes grain, and then sharpens a little.",
       {"nlmeans:strength=0.04", "unsharp:sigma=1,amount=0.5,threshold=0.01"}},
      {"develop-photo",
       "Grade a photograph",
       "White balance, shadows, contrast and colour, each with its sliders.",
       {"white_balance", "shadows", "curves", "saturation:amount=1.1"}},
      {"for-the-web",
       "Shrink a photograph for the web",
       "Fits it within 1600 pixels, and sharpens it.",
       {"resize:width=1600,height=1600,fit=shrink", "unsharp:sigma=0.7,amount=0.5"}},
      {"scan-document",
       "Clean up a scanned page",
       "Black on white, however the page was lit.",
       {"grayscale", "threshold:method=adaptive,radius=25,offset=0.05"}},
      {"find-edges",
       "Find edges in a noisy picture",
       "Smooths within the edges before it traces them.",
       {"bilateral", "canny"}},
      {"find-motion",
       "Find what moves in a video",
       "A mask of what differs from the background.",
       {"grayscale", "background", "threshold:value=0.1", "open:radius=1"}},
      {"solve-sparse",
       "Solve a sparse symmetric system",
       "Gathers the entries near the diagonal, and runs conjugate gradients.",
       {"reorder", "cg"}},
  };
  for (Offer& recipe : all) recipe.is_recipe = true;
  return all;
}

std::optional<int> choice_of_stain(const Offer& recipe, const Layout& input) {
  const auto cuts = [](const std::string& spec) { return spec.starts_with("threshold"); };
  if (!has_stains(input) || std::ranges::none_of(recipe.specs, cuts)) return std::nullopt;
  int channel = 0;
  const Names& names = input.facts.channel_names;
  for (int c = names ? input.shape.channels - 1 : -1; c >= 0; --c) {
    for (const char* stain : {"nucle", "dapi", "hoechst", "dna", "draq", "h2b"}) {
      if (lower_case(names->at(c)).find(stain) != std::string::npos) channel = c;
    }
  }
  return channel;
}

std::vector<Offer> search(std::string_view query) {
  std::vector<Offer> all;
  for (const std::string& name : ops::catalog().names()) {
    const Operation& operation = *ops::catalog().find(name);
    all.push_back({name, operation.title, operation.summary, {name}});
  }
  std::ranges::move(recipes(), std::back_inserter(all));
  const std::vector<std::string> words = lower_words(query);
  std::multimap<int, Offer> ranked;
  for (Offer& offer : all) {
    std::optional<int> sum = 0;
    for (const std::string& word : words) {
      const std::optional<int> own = rank_of(offer, word, words.size() == 1);
      sum = sum && own ? std::optional(*sum + *own) : std::nullopt;
    }
    if (lower_words(offer.title) == words) sum = 0;
    if (sum) ranked.emplace(*sum, std::move(offer));
  }
  all.clear();
  for (auto& [rank, offer] : ranked) all.push_back(std::move(offer));
  return all;
}

std::vector<std::string> indexed_names() {
  std::vector<std::string> names;
  for (const Purpose& purpose : kPurposes)
    std::ranges::move(words_in(purpose.offers), std::back_inserter(names));
  return names;
}

}  // namespace warplight::session
