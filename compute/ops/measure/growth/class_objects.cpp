#include "compute/ops/common/primitives/primitives.hpp"
#include "compute/ops/common/volumes.hpp"
#include "compute/ops/measure/growth/kernels.hpp"
#include "compute/ops/measure/measurement.hpp"
#include "compute/ops/measure/objects/objects.hpp"

namespace warplight::ops {
namespace {

/// Grows the objects into `pixels`, by one in each round. Returns whether they came to a stop.
bool share_out(const Dispatcher& dispatcher, const char* name, const Array<int>& pixels, int rounds,
               int* labels) {
  constexpr int kRoundsUnseen = 4;
  const Call& call = dispatcher.call();
  const Shape& shape = call.shape();
  const Array<int> claims = dispatcher.array<int>(pixels.size());
  const Array<int> last_busy_round = dispatcher.zeros<int>(1);
  const int between_planes =
      shape.planes > 1
          ? static_cast<int>(std::clamp(std::round(1 / planes_per_pixel(call)), 1.0, 1e3))
          : 1;
  for (int round = 1; round <= rounds; ++round) {
    dispatcher.each({name}, pixels.count(),
                    ClaimPixel{labels, shape.cols, shape.rows, shape.planes, round % 2 == 0,
                               shape.planes > 1 && (round - 1) % between_planes == 0, pixels.data(),
                               claims.data()},
                    30);
    dispatcher.each(
        {name}, pixels.count(),
        GrantClaim{pixels.data(), claims.data(), labels, round, last_busy_round.data()});
    if (round % kRoundsUnseen != 0) continue;
    call.progress(1.0 * round / rounds);
    if (dispatcher.read(last_busy_round.data()) <= round - 2 * between_planes) return true;
  }
  return false;
}

/// Gives each connected stretch of the `pixels` that have no object yet to one that it touches.
void attach_tails(Call& call, const Dispatcher& dispatcher, const Array<int>& pixels, int* labels) {
  const Shape& shape = call.shape();
  const Array<std::byte> zeros = dispatcher.zeros<std::byte>(shape.samples());
  const View mask{zeros.data(), DType::u8, shape.cols, call.out().height, 1, shape.cols};
  dispatcher.each({"find the tails"}, pixels.count(), MaskUnclaimed{pixels.data(), labels, mask});
  const Array<int> tails = dispatcher.array<int>(shape.samples());
  const Array<unsigned> owners = dispatcher.zeros<unsigned>(
      1 + label_objects(call, {{.pixels = mask, .planes = shape.planes}, tails.data(), false}));
  const Array<int> claims = dispatcher.array<int>(pixels.size());
  const Tails of{pixels.data(), tails.data(), owners.data()};
  dispatcher.each({"attach the tails"}, pixels.count(),
                  ClaimTail{{labels, shape.cols, shape.rows, shape.planes, false, true,
                             pixels.data(), claims.data()},
                            of},
                  30);
  dispatcher.each({"attach the tails"}, pixels.count(), GrantTail{of, labels});
}

/// A gap in the border joins two objects by a neck. A piece that falls into several cores when it
/// is worn away is shared out among them, and any other stays whole. Returns the new count.
int cut_necks(Call& call, const Dispatcher& dispatcher, int count, const View& mask) {
  constexpr int kMostRounds = 64;
  const Shape& shape = call.shape();
  const auto pixels = static_cast<int>(shape.samples());
  int* labels = call.out().row<int>(0);
  const Mask masked{.pixels = mask, .planes = shape.planes};
  dispatcher.grid(moving("wear the pieces away", 5.0 * pixels), mask.width, mask.height,
                  MaskCores{{call.out(), shape.planes}, call.arguments().integer("neck"), mask},
                  10);
  const Array<int> cores = dispatcher.array<int>(pixels);
  label_objects(call, {masked, cores.data(), false, call.arguments().integer("min_area")});
  const Array<int> a_core = dispatcher.zeros<int>(count + 1);
  const Array<int> has_more = dispatcher.zeros<int>(count + 1);
  const Pieces pieces{labels, cores.data(), a_core.data(), has_more.data()};
  dispatcher.each(moving("count cores", 8.0 * pixels), pixels, CountCores{pieces});
  const Array<int> necks =
      indices_where(dispatcher, moving("find the necks", 8.0 * pixels), pixels, IsInNeck{pieces});
  if (necks.size() == 0) return count;
  dispatcher.grid(moving("keep the cores", 9.0 * pixels), mask.width, mask.height,
                  MaskSeeds{{pieces}, mask});
  count = label_objects(call, {masked, labels, false});
  if (!share_out(dispatcher, "share out the necks", necks, kMostRounds, labels))
    attach_tails(call, dispatcher, necks, labels);
  return count;
}

void find_objects(Call& call) {
  require_numbered_pixels(call.shape());
  const Dispatcher dispatcher(call);
  const Shape& shape = call.shape();
  const int border = call.arguments().integer("border");
  const Storage mask =
      call.temporary(Shape::image(DType::u8, shape.cols, shape.rows, 1).stacked_like(shape));
  dispatcher.grid(moving("pick the class", call.in().bytes() + mask.shape.bytes()), shape.cols,
                  call.in().height,
                  MaskClass{{call.in(), call.arguments().integer("class")}, mask.view()});
  int* labels = call.out().row<int>(0);
  // A thin border has corners through which two objects would otherwise meet.
  int count = label_objects(call, {{.pixels = mask.view(), .planes = shape.planes},
                                   labels,
                                   border == 0,
                                   call.arguments().integer("min_area"),
                                   false});
  if (border != 0) {
    if (call.arguments().integer("neck") > 0)
      count = cut_necks(call, dispatcher, count, mask.view());
    share_out(dispatcher, "share out the border",
              indices_where(dispatcher, moving("find the border", call.in().bytes()),
                            static_cast<int>(shape.samples()), IsOfClass{call.in(), border}),
              call.arguments().integer("reach"), labels);
  }
  call.figure("objects", count);
}

Layout objects_layout(const Request& request) {
  if (request.arguments().integer("class") == request.arguments().integer("border"))
    throw UsageError("class and border are the same; the border is a class of its own");
  if (request.shape().channels > 1 || request.facts().is_shaded)
    throw Error("it takes the classes that classify gives, and not probabilities or a picture");
  return labels_layout(request);
}

std::vector<std::string> object_settings() {
  return {"class=2,min_area=1", "class=2,border=5,min_area=2",
          "class=1,border=2,reach=3,neck=1,min_area=1"};
}

}  // namespace

Operation class_objects() {
  return {
      .name = "objects",
      .title = "Objects of a class",
      .summary =
          "Labels the connected pieces of one class. A border class keeps touching objects apart, "
          "and is then shared out among them.",
      .inputs = {grid_input()},
      .effects = each_pixel(Numbers::labels),
      .parameters =
          {integer("class", 1).range(1, 65'535).slider(1, 8).help("The class of the objects."),
           integer("border", 0)
               .range(0, 65'535)
               .slider(0, 8)
               .help("The class of their edges, or 0 for none."),
           integer("min_area", 10)
               .range(0, 2e9)
               .slider(0, 1000)
               .unit("px")
               .help("Pieces of fewer pixels are dropped, before the border is shared out."),
           integer("neck", 1)
               .not_with("border", {"0"})
               .range(0, 16)
               .slider(0, 6)
               .unit("px")
               .help(
                   "With a border: parts a piece that falls apart when so much is worn off it, as "
                   "where the border has a gap."),
           integer("reach", 32)
               .not_with("border", {"0"})
               .range(0, 1000)
               .slider(0, 64)
               .unit("px")
               .help("How far an object grows into the border, at most.")},
      .layout = objects_layout,
      .tolerance = kExact,
      .cases = mask_cases(object_settings()),
      .variants = cpu_and_gpu(
          find_objects, "Labels the class and its cores, and grows a pixel in each round.", "tuned",
          "The kernels of label, and then rounds over a list of the border's "
          "pixels alone."),
  };
}

Operation class_objects_in_3d(Operation flat) {
  flat.cases = volume_mask_cases(object_settings());
  return for_volumes(std::move(flat), "In 3-D. min_area counts voxels.");
}

}  // namespace warplight::ops
