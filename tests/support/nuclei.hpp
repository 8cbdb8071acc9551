#pragma once

#include "compute/core/value/value.hpp"

namespace warplight::testing {

/// A noisy 640×480 u16 image of bright round nuclei, alone and in touching pairs and triples.
Value touching_nuclei(int seed);

/// How many nuclei scikit-image finds in that image, for seeds 1 to 3. These steps find as many:
///
///     gaussian:sigma=2, threshold:method=otsu, watershed:min_distance=7, label, count
///
/// The recipe in scikit-image 0.19.3 and SciPy 1.10.1 was:
///
///     smooth = ndimage.gaussian_filter(image.astype(float), 2, mode="nearest", truncate=3)
///     mask = smooth > threshold_otsu(smooth)
///     distance = ndimage.distance_transform_edt(mask)
///     peaks = peak_local_max(distance, min_distance=7, labels=label(mask))
///     count = watershed(-distance, one marker at each peak, mask=mask).max()
int nuclei_count(int seed);

}  // namespace warplight::testing
