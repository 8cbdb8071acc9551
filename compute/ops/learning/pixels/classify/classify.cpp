#include "compute/core/facts/look.hpp"
#include "compute/core/value/noise.hpp"
#include "compute/ops/learning/model/applying.hpp"
#include "compute/ops/learning/model/samples.hpp"
#include "compute/ops/learning/network/network.hpp"
#include "compute/ops/learning/pixels/classify/kernels.hpp"
#include "compute/ops/learning/pixels/features/bank.hpp"

namespace warplight::ops {
namespace {

const FeatureBank& bank_in(const Request& request) {
  const Model& model = model_in(request, 1);
  if (!model.bank)
    throw Error("the model is one of tables, from {}; apply it with predict", model.learner);
  return *model.bank;
}

std::vector<Layout> classified_layouts(const Request& request) {
  require_fitting(bank_in(request), request);
  const Model& model = model_in(request, 1);
  const auto image = [&shape = request.shape()](DType dtype, int channels) {
    return Shape::image(dtype, shape.cols, shape.rows, channels).stacked_like(shape);
  };
  Look odds{.range = Look::Range{0, 1}};
  const auto doubt = std::make_shared<const Look>(odds);
  std::vector<std::string> names;
  for (const double number : model.classes) {
    names.push_back(fmt::format("class {}", number));
    odds.channel_colours.push_back(colour_of_label(static_cast<int>(number)));
  }
  return {{image(DType::u8, 1), {.role = Role::labels}},
          {image(DType::f32, model.outputs),
           {.role = Role::measurement,
            .channel_names = std::make_shared<const std::vector<std::string>>(std::move(names)),
            .look = std::make_shared<const Look>(std::move(odds))}},
          {image(DType::f32, 1), {.role = Role::measurement, .look = doubt}}};
}

/// The least f32 that is not below `cut`. An f32 is below the one exactly if it is below the other.
float rounded_up(double cut) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  if (std::abs(cut) > kLargest) return cut > 0 ? HUGE_VALF : -HUGE_VALF;
  const auto near = static_cast<float>(cut);
  return near < cut ? std::nextafter(near, HUGE_VALF) : near;
}

struct PackedForest {
  Array<PackedNode> nodes;
  Array<int> roots;
  Array<Votes> leaves;
};

PackedForest packed(const Dispatcher& dispatcher, const Model& model) {
  std::vector<PackedNode> nodes;
  std::vector<Votes> leaves;
  nodes.reserve(model.nodes.size());
  for (std::size_t tree = 0; const Model::Node& node : model.nodes) {
    if (tree + 1 < model.roots.size() && std::ssize(nodes) == model.roots[tree + 1]) ++tree;
    if (node.term >= 0) {
      const int flag = node.missing_goes_left != 0 ? PackedNode::kMissingGoesLeft : 0;
      nodes.push_back({rounded_up(node.cut), static_cast<std::uint16_t>(node.term | flag),
                       static_cast<std::uint16_t>((node.next - model.roots[tree]) / 2)});
      continue;
    }
    nodes.push_back({std::bit_cast<float>(static_cast<int>(leaves.size())), PackedNode::kLeaf, 0});
    for (int first = 0; first < model.outputs; first += 4) {
      std::copy_n(&model.leaves[node.next + first], lesser(4, model.outputs - first),
                  leaves.emplace_back().of);
    }
  }
  return {dispatcher.upload(nodes), dispatcher.upload(model.roots), dispatcher.upload(leaves)};
}

using Write = std::function<void(const FeaturePlanes&, int first, int count, const float* scores,
                                 std::int64_t pitch)>;

void vote(const Dispatcher& dispatcher, const Model& model, const Write& write) {
  const PackedForest forest = packed(dispatcher, model);
  Array<float> scores;
  visit_features(dispatcher.call(), *model.bank, [&](const FeaturePlanes& tile) {
    if (scores.size() == 0) scores = dispatcher.array<float>(tile.pitch * model.outputs);
    const cuda::Label label = moving("walk the trees", 4.0 * tile.pixels() * tile.count);
    for (int group = 0; 4 * group < model.outputs; ++group) {
      const VoteOnPixels job{tile,
                             forest.nodes.data(),
                             forest.roots.data(),
                             forest.roots.count(),
                             forest.leaves.data(),
                             group,
                             model.outputs,
                             scores.data()};
      if (dispatcher.is_gpu()) {
        dispatcher.each(label, tile.pixels(), job);
        continue;
      }
      dispatcher.call().phase(label.name);
      vote_on_cpu(job);
    }
    write(tile, 0, tile.pixels(), scores.data(), tile.pitch);
  });
}

void run_network(const Dispatcher& dispatcher, const Model& model, const Write& write) {
  std::vector<Standard> on_host;
  for (const Model::Term& term : model.terms)
    on_host.push_back({static_cast<float>(term.centre), static_cast<float>(term.scale)});
  const Array<Standard> standards = dispatcher.upload(on_host);
  const int units = std::reduce(model.widths.begin(), model.widths.end());
  // On the CPU, a batch stays in the cache from one layer to the next.
  const int numbers = dispatcher.is_gpu() ? 1 << 26 : thread_count() << 18;
  const auto at_once = static_cast<int>(
      lesser<std::int64_t>(greater(numbers / units, 256), dispatcher.call().shape().samples()));
  const Perceptron network(dispatcher, model, at_once);
  visit_features(dispatcher.call(), *model.bank, [&](const FeaturePlanes& tile) {
    dispatcher.timed({"run the network",
                      {.flops = 2.0 * tile.pixels() * static_cast<double>(model.weights.size())}},
                     [&] {
                       for (int first = 0; first < tile.pixels(); first += at_once) {
                         const int count = lesser(at_once, tile.pixels() - first);
                         dispatcher.grid({"standardise"}, count, tile.count,
                                         StandardisePixels{tile, standards.data(), first,
                                                           network.inputs(), network.pitch()},
                                         2);
                         network.forward(count);
                         write(tile, first, count, network.outputs(), network.pitch());
                       }
                     });
  });
}

int smoothing_radius(const Request& request) {
  return static_cast<int>(std::ceil(2 * request.arguments().real("smooth")));
}

void classify_pixels(Call& call) {
  const Dispatcher dispatcher(call);
  const Model& model = model_in(call, 1);
  const Storage odds = call.temporary(call.result_data(1).shape);
  const bool has_layers = model.roots.empty();
  (has_layers ? run_network : vote)(
      dispatcher, model,
      [&](const FeaturePlanes& tile, int first, int count, const float* scores,
          std::int64_t pitch) {
        dispatcher.each(moving("write the odds", 8.0 * model.outputs * count), count,
                        WriteOdds{tile, first, scores, pitch, has_layers, call.in(), odds.view()},
                        20.0 * model.outputs);
      });
  const Array<double> classes = dispatcher.upload(model.classes);
  Decide decide{
      odds.volume(), smoothing_radius(call), {1}, classes.data(), call.out(0), call.out(1),
      call.out(2)};
  for (int i = 1; i <= decide.radius; ++i)
    decide.weights[i] =
        static_cast<float>(std::exp(-std::pow(i / call.arguments().real("smooth"), 2) / 2));
  dispatcher.grid(moving("decide", 2.5 * odds.shape.bytes()), call.out().width, call.out().height,
                  decide, 50.0 * model.outputs);
}

/// A feature that rounds across a cut sends its pixel to another leaf, so this is the share of
/// pixels at which any result differs by more than rounding.
double classifying_error(const Trial& trial) {
  const ConstView classes = trial.results[0].host().view();
  double differing = 0;
  for (int y = 0; y < classes.height; ++y) {
    for (int x = 0; x < classes.width; ++x) {
      bool differs = false;
      for (std::size_t i = 0; i < trial.results.size(); ++i) {
        const ConstView got = trial.results[i].host().view();
        const ConstView expected = trial.expected[i].host().view();
        for (int c = 0; c < got.channels; ++c)
          differs = differs || !(std::abs(got.at(x, y, c) - expected.at(x, y, c)) < 1e-3);
      }
      differing += differs ? 1 : 0;
    }
  }
  return differing / static_cast<double>(classes.samples());
}

CaseList classifying_cases() {
  CaseList cases;
  for (const int hidden_layers : {-1, 2}) {
    for (const Shape& shape :
         {Shape::image(DType::u8, 1, 1, 1), Shape::image(DType::u16, 131, 130, 1),
          Shape::image(DType::f32, 33, 9, 3), Shape::image(DType::u8, 19, 11, 2).stacked(1, 6)}) {
      cases.push_back({"", [=] {
                         Model model{
                             .learner = "test",
                             .bank = FeatureBank{shape.channels, shape.dtype, shape.planes > 1, 2},
                             .answer = Model::Answer::chosen,
                             .outputs = shape.channels == 3 ? 6 : 3};
                         for (std::string& name : feature_names(*model.bank))
                           model.terms.push_back({std::move(name), false, "", 0.01, 3});
                         for (int i = 0; i < model.outputs; ++i) model.classes.push_back(2 * i + 1);
                         return std::vector{noise_of(shape, 5),
                                            with_random_numbers(model, hidden_layers, 0.05)};
                       }});
    }
  }
  return cases;
}

}  // namespace

Operation classify() {
  return {
      .name = "classify",
      .title = "Classify pixels",
      .summary =
          "Gives each pixel the class that a model finds most likely. with= is a learn step or a "
          ".wlmodel file. The uncertainty is 1 less the lead of that class over the next.",
      .inputs =
          {any_channels(image_input()).taking(Unit::volume).reaching([](const Request& request) {
             const Reach reach = reach_of(bank_in(request), request);
             return Reach(reach.pixels + smoothing_radius(request), reach.planes);
           }),
           table_input()},
      .effects = each_pixel(Numbers::described),
      .parameters = {real("smooth", 1.5)
                         .range(0, Decide::kMostRadius / 2.0)
                         .unit("px")
                         .help("The σ of the neighbourhood within its plane that an unsure pixel "
                               "listens to, or 0 for none.")},
      .results = {"classes", "probability", "uncertainty"},
      .layout = classified_layouts,
      .tolerance = {.single = 0.01},
      .error = classifying_error,
      .cases = classifying_cases,
      .variants = cpu_and_gpu(classify_pixels,
                              "Each core takes squares of 64 pixels through the trees, or "
                              "multiplies a batch that stays in its cache.",
                              "pixels",
                              "A thread takes each pixel through trees of eight bytes a node, or "
                              "keeps sixteen of a layer's units in registers."),
  };
}

}  // namespace warplight::ops
