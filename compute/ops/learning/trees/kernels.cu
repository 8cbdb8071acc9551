#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/learning/trees/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_FOLD(MeasureLoss);
WARPLIGHT_EACH(AnswerRow);
WARPLIGHT_CELLS(SampleFeatures);
WARPLIGHT_CELLS(CollectNearCuts);
WARPLIGHT_CELLS(BinFeature);
WARPLIGHT_EACH(PlantRow);
WARPLIGHT_EACH(RouteRow);
WARPLIGHT_CELLS(SubtractChild);
WARPLIGHT_CELLS(FindSplit);
WARPLIGHT_EACH(KeepBestSplit);
WARPLIGHT_EACH(AddLeaf);
