// What a 3-D texture does for kernels that read a volume between its voxels.

#include "app/presenter/scenes/scenes.hpp"

namespace warplight::presenter {
namespace {

/// The speaker's volume or the embryo's nuclei, with as many voxels as the slide's control asks
/// for.
Value specimen(SlideContext& context) {
  const int side = context.integer("side");
  const Value nuclei = context.make("nuclei", "pick:t=0,c=0",
                                    {context.input() ? context.input() : context.sample("embryo")});
  return context.make("specimen",
                      fmt::format("resize:width={0},height={0},depth={0},filter=bilinear", side),
                      {nuclei});
}

/// One pane for each variant. Without a GPU, the first shows the CPU's.
void show_variants(SlideContext& context, const std::string& spec, const Value& volume,
                   const std::array<std::pair<const char*, const char*>, 2>& variants_and_remarks) {
  for (int pane = 0; const auto& [variant, remark] : variants_and_remarks) {
    PaneContent content{.remark = "There is no GPU, and so no texture unit."};
    if (context.gpu() != nullptr || pane == 0) {
      const char* used = context.gpu() != nullptr ? variant : "cpu";
      content = context.content_of(
          context.run(variant, fmt::format("{},variant={}", spec, used), {volume}));
      content.remark = remark;
    }
    context.show(pane++, std::move(content));
  }
}

bool rays_round(SlideContext& context) {
  const int pixels = context.gpu() != nullptr ? 900 : 240;
  show_variants(context,
                fmt::format("raycast:width={0},height={0},zoom=1.5,mode=blend,level=0.2,opacity=0."
                            "6,clip={1},yaw={2:.2f},"
                            "channels=0 {3} 0 200 255",
                            pixels, context.real("clip"), std::fmod(20 * context.seconds(), 360),
                            context.input() ? "0 0" : "300 3000"),
                specimen(context),
                {{{"global", "Eight loads and seven blends at each step"},
                  {"texture", "One fetch at each step"}}});
  return context.is_steady();
}

/// The last digit keeps it from a quarter turn, which needs no blending at all.
bool turning_round(SlideContext& context) {
  show_variants(context,
                fmt::format("rotate:axis=y,filter=bilinear,size=keep,degrees={:.2f}1",
                            context.real("degrees") + 15 * swing(context, 12)),
                specimen(context),
                {{{"tuned", "Exact weights, from a brick that each block has copied"},
                  {"texture", "Weights in 256ths, after a copy into the texture"}}});
  return context.is_steady();
}

}  // namespace

Slides volumes_scene(const Card& card) {
  constexpr double kFrameMs = 16;
  const Parameter side = amount("side", card.size(128, 512, 3), 32, card.size(192, 768, 3));
  return {
      taking(Material::volume,
             {"volumes/rays",
              "Volumes: a ray through a 3-D texture",
              "No voxel lies on a ray, so each step blends the eight around it. The texture unit "
              "does that in one fetch, from a cache that holds blocks of the volume, and not rows.",
              {side, real("clip", 0).range(0, 1)},
              columns_of({"Plain memory", "3-D texture"}),
              {{.round = rays_round, .rest_ms = kFrameMs}}}),
      taking(Material::volume, {"volumes/turning",
                                "Volumes: when a texture does not pay",
                                "A turn reads each voxel about once, so there is little to win, "
                                "and the volume must first be copied into the texture's layout. "
                                "These are the middle planes of the turned volumes.",
                                {side, real("degrees", 30).range(-180, 180).unit("°")},
                                columns_of({"Shared memory", "3-D texture"}),
                                {{.round = turning_round, .rest_ms = kFrameMs}}}),
  };
}

}  // namespace warplight::presenter
