#include "compute/core/limits.hpp"
#include "compute/ops/common/judging.hpp"
#include "compute/ops/learning/checking/judges.hpp"
#include "compute/ops/learning/examples/outcome.hpp"
#include "compute/ops/learning/kmeans/lloyd.hpp"
#include "compute/ops/learning/linear/linear.hpp"

namespace warplight::ops {
namespace {

/// Scales all the terms alike, so that the training rows lie within -1 to 1. Returns the factor.
double shrink(const Examples& examples, std::vector<DesignTerm>& terms) {
  double furthest = 0;
  for (int i = 0; i < examples.term_count(); ++i) {
    const ColumnMoments& moments = examples.term_moments[i];
    if (moments.count == 0) continue;
    furthest = greater(furthest, terms[i].scale * greater(moments.most - terms[i].centre,
                                                          terms[i].centre - moments.least));
  }
  const double scale = scale_for(furthest);
  for (DesignTerm& term : terms) term.scale *= scale;
  return scale;
}

void make_centres(const Dispatcher& dispatcher, const Examples& examples,
                  const std::vector<DesignTerm>& terms, const Clustering& found) {
  Columns columns = {{.name = "cluster", .is_derived = true}};
  for (const std::string& name : examples.term_names) add_column(columns, {name});
  add_column(columns, {"size"});
  std::vector<double> numbers;
  for (int centre = 0; centre < found.centres.count(); ++centre) {
    numbers.push_back(centre);
    for (int i = 0; i < examples.term_count(); ++i)
      numbers.push_back(terms[i].centre +
                        (terms[i].scale > 0 ? found.centres[centre][i] / terms[i].scale : 0));
    numbers.push_back(found.sizes[centre]);
  }
  make_table(dispatcher, 1,
             table_layout(found.centres.count(), std::move(columns),
                          PlotHint{.x = 1, .y = 2, .colour = 0, .shows_classes = true}),
             numbers);
}

/// The centre c that is nearest to x has the highest c·x − c·c/2, so it is a linear model.
Model model_of(const Examples& examples, const std::vector<DesignTerm>& terms,
               const PointList& centres) {
  std::vector<double> weights;
  for (int centre = 0; centre < centres.count(); ++centre) {
    double squares = 0;
    for (const double part : std::span(centres[centre], terms.size())) {
      weights.push_back(part);
      squares += part * part;
    }
    weights.push_back(-squares / 2);
  }
  Model model = linear_model(examples, terms, std::move(weights), "kmeans");
  model.answer = Model::Answer::chosen;
  model.target = {.name = "cluster", .is_derived = true};
  model.classes.resize(greater(centres.count(), 2));
  std::iota(model.classes.begin(), model.classes.begin() + centres.count(), 0);
  return model;
}

void cluster_table(Call& call) {
  const Dispatcher dispatcher(call);
  const Examples examples(dispatcher, Task::explore);
  const int rows = examples.table.rows;
  const int width = examples.term_count();
  if (call.arguments().integer("k") > examples.training_rows)
    throw Error("there are only {} rows to make {} clusters of; lower k", examples.training_rows,
                call.arguments().integer("k"));
  std::vector<DesignTerm> terms =
      call.arguments().boolean("standardise") ? examples.standard_terms() : examples.terms;
  const PlacedPoints points{dispatcher.array<float>(std::int64_t{rows} * width), examples.roles,
                            width, shrink(examples, terms)};
  const Array<DesignTerm> placed = dispatcher.upload(terms);
  dispatcher.cells(moving("read points", 3 * points.coordinates.bytes()), rows, width,
                   ReadPoint{{examples.table, placed.data(), width}, points.coordinates.data()});
  const Clustering found = cluster(call, points);

  const Array<double> labels = dispatcher.array<double>(rows);
  dispatcher.each(moving("write labels", 12.0 * rows), rows,
                  WidenLabel{found.labels.data(), labels.data()}, 1);
  const auto model = std::make_shared<const Model>(model_of(examples, terms, found.centres));
  make_model(dispatcher, 2, model);
  const int label_column = examples.table.columns;
  make_with_columns(dispatcher, examples, all_columns(examples), {model->target}, labels,
                    {.x = examples.features[0],
                     .y = examples.features.size() > 1 ? examples.features[1] : label_column,
                     .colour = label_column,
                     .shows_classes = true,
                     .predict = predictor_of(model, examples.columns),
                     .features = examples.features,
                     .typical_row = examples.typical_row});
  make_centres(dispatcher, examples, terms, found);
  examples.mention_gaps(call);
}

void cluster_colours(Call& call) {
  const ConstView image = call.in();
  const std::int64_t count = std::int64_t{image.width} * image.height;
  if (count > limits::kMaxSide) throw Error("it takes at most 2^30 pixels; resize the image first");
  const Dispatcher dispatcher(call);
  ImageColours pixels{image, colour_channels(call.layout())};
  const float brightest = is_integer(image.dtype)
                              ? full_scale(image.dtype)
                              : dispatcher
                                    .fold(moving("find the range", image.bytes()),
                                          static_cast<int>(count), FindBrightest{pixels})
                                    .magnitude;
  pixels.scale = static_cast<float>(clamp_to(scale_for(brightest), 0x1p-128, 0x1p126));
  const PlacedPoints points{dispatcher.array<float>(count * pixels.colours),
                            dispatcher.array<std::uint8_t>(count), pixels.colours,
                            double{pixels.scale} * full_scale(image.dtype)};
  dispatcher.cells(moving("read pixels", image.bytes() + points.coordinates.bytes()), image.height,
                   image.width, ReadPixel{pixels, points.coordinates.data(), points.roles.data()},
                   20);
  const Clustering found = cluster(call, points);
  const Array<float> centres = dispatcher.upload(found.centres.coordinates);
  dispatcher.cells(moving("paint pixels", 2 * image.bytes() + found.labels.bytes()), image.height,
                   image.width, PaintPixel{pixels, found.labels.data(), centres.data(), call.out()},
                   20);
}

std::vector<Variant> variants_of(void (*run)(Call&)) {
  return cpu_and_gpu(
      run, "All cores assign points, to eight centres at a time with vector instructions.", "lloyd",
      "A thread assigns each point, and only those that change cluster touch the sums.");
}

}  // namespace

Operation cluster_rows() {
  std::vector<Parameter> parameters = clustering_parameters("How many clusters.");
  parameters.insert(
      parameters.begin() + 1,
      boolean("standardise", false).help("Gives every feature the same variance first."));
  return {
      .name = "kmeans",
      .title = "k-means",
      .summary = "Groups rows around k centres, and adds each row's cluster, from 0.",
      .inputs = {table_input()},
      .parameters = with_example_parameters(std::move(parameters), Task::explore),
      .results = {"clusters", "centres", "model"},
      .layout = no_layout_yet,
      // The points are f32.
      .tolerance = {.twice = 1e-6},
      .error = judged_and_compared(clustering_error),
      .cases = example_cases({"k=3", "k=11,standardise=true,holdout=0.25", "k=4,shards=1",
                              "k=4,shards=3", "k=1,shards=8"}),
      .variants = variants_of(cluster_table),
  };
}

Operation reduce_colours() {
  std::vector<Parameter> parameters = clustering_parameters("How many colours.");
  parameters.push_back(
      integer("seed", 1).range(0, 0x1p53).slider(0, 100).help("Chooses the starts."));
  return {
      .name = "kmeans",
      .title = "k-means",
      .summary = "Redraws an image in the k colours that suit it best. Alpha stays as it is.",
      .inputs = {image_input()},
      .effects = each_pixel(Numbers::toned),
      .parameters = std::move(parameters),
      .tolerance = kExact,
      .cases = image_cases(
          {"k=5,restarts=2,max_iterations=4", "k=9,restarts=1,max_iterations=2,shards=2"}),
      .variants = variants_of(cluster_colours),
  };
}

}  // namespace warplight::ops
