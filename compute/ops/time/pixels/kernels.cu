#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/time/pixels/kernels.hpp"

using namespace warplight::ops::series;
WARPLIGHT_GRID(FrameDifference<std::uint8_t>);
WARPLIGHT_GRID(FrameDifference<std::uint16_t>);
WARPLIGHT_GRID(FrameDifference<float>);
WARPLIGHT_GRID(MeanOfFrames<std::uint8_t>);
WARPLIGHT_GRID(MeanOfFrames<std::uint16_t>);
WARPLIGHT_GRID(MeanOfFrames<float>);
WARPLIGHT_GRID(MedianOfFrames<std::uint8_t>);
WARPLIGHT_GRID(MedianOfFrames<std::uint16_t>);
WARPLIGHT_GRID(MedianOfFrames<float>);
