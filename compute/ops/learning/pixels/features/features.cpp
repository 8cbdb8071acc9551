#include "compute/ops/common/volumes.hpp"
#include "compute/ops/learning/pixels/features/bank.hpp"

namespace warplight::ops {
namespace {

Layout features_layout(const Request& request) {
  const FeatureBank bank = bank_for(request);
  const Shape& shape = request.shape();
  return {Shape::image(DType::f32, shape.cols, shape.rows, bank.features()).stacked_like(shape),
          {.role = Role::measurement,
           .channel_names = std::make_shared<const std::vector<std::string>>(feature_names(bank))}};
}

void write_features(Call& call) {
  const Dispatcher dispatcher(call);
  visit_features(call, bank_for(call), [&](const FeaturePlanes& features) {
    dispatcher.grid(moving("interleave", 8.0 * features.pixels() * features.count), features.width,
                    features.rows, InterleaveFeatures{features, call.out()}, features.count);
  });
}

}  // namespace

Operation pixel_features() {
  return {
      .name = "features",
      .title = "Features of pixels",
      .summary =
          "Gives what learn sees of each pixel, as channels: at each scale the smoothed value, the "
          "gradient's length, the Laplacian, and the eigenvalues of the Hessian and of the "
          "structure tensor. Integers count as 0..1.",
      .inputs =
          {any_channels(image_input()).taking(Unit::volume).reaching([](const Request& request) {
            return reach_of(bank_for(request), request);
          })},
      .effects = each_pixel(Numbers::described),
      .parameters = bank_parameters(),
      .layout = features_layout,
      // Where two eigenvalues of three nearly meet, the cubic's solution keeps half its digits.
      .tolerance = {.single = 1e-4},
      .cases = image_cases({"largest=1", "largest=4"}) +
               volume_cases({"largest=2", "largest=1,planes=true"}),
      .variants =
          cpu_and_gpu(write_features, "Separable blurs and differences, on all cores.", "bank",
                      "Each blur is a pass along each axis; one kernel then finds all the "
                      "features of a scale."),
  };
}

}  // namespace warplight::ops
