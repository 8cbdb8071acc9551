#include "compute/cuda/codecs/codecs.hpp"

#if __has_include(<nvjpeg.h>)

#include <nvjpeg.h>

#include "compute/core/error.hpp"
#include "compute/core/handles.hpp"
#include "compute/cuda/libraries/library.hpp"

namespace warplight::cuda {
namespace {

struct NvjpegFunctions {
  Library library{"nvJPEG", "nvjpeg", NVJPEG_VER_MAJOR};
  WARPLIGHT_IMPORT(create, nvjpegCreateEx);
  WARPLIGHT_IMPORT(create_state, nvjpegJpegStateCreate);
  WARPLIGHT_IMPORT(destroy_state, nvjpegJpegStateDestroy);
  WARPLIGHT_IMPORT(begin_batches, nvjpegDecodeBatchedInitialize);
  WARPLIGHT_IMPORT(decode_batch, nvjpegDecodeBatched);
  WARPLIGHT_IMPORT(create_encoder, nvjpegEncoderStateCreate);
  WARPLIGHT_IMPORT(destroy_encoder, nvjpegEncoderStateDestroy);
  WARPLIGHT_IMPORT(create_settings, nvjpegEncoderParamsCreate);
  WARPLIGHT_IMPORT(destroy_settings, nvjpegEncoderParamsDestroy);
  WARPLIGHT_IMPORT(set_quality, nvjpegEncoderParamsSetQuality);
  WARPLIGHT_IMPORT(set_sampling, nvjpegEncoderParamsSetSamplingFactors);
  WARPLIGHT_IMPORT(encode, nvjpegEncodeImage);
  WARPLIGHT_IMPORT(retrieve, nvjpegEncodeRetrieveBitstream);
};

const NvjpegFunctions& nvjpeg() {
  static const NvjpegFunctions functions;
  return functions;
}

void check_nvjpeg(nvjpegStatus_t status) {
  if (status != NVJPEG_STATUS_SUCCESS)
    throw Error("nvJPEG failed with status {}", static_cast<int>(status));
}

/// One for each GPU, which all its streams share and nobody destroys. Data-centre cards have units
/// that decode JPEG. On the others, the calling thread undoes the Huffman codes and kernels do the
/// rest.
nvjpegHandle_t library_on(int ordinal) {
  static std::mutex mutex;
  static std::map<int, nvjpegHandle_t> handles;
  const std::scoped_lock lock(mutex);
  if (!handles.contains(ordinal)) {
    nvjpegHandle_t made = nullptr;
    if (nvjpeg().create(NVJPEG_BACKEND_HARDWARE, nullptr, nullptr, 0, &made) !=
        NVJPEG_STATUS_SUCCESS)
      check_nvjpeg(nvjpeg().create(NVJPEG_BACKEND_DEFAULT, nullptr, nullptr, 0, &made));
    handles[ordinal] = made;
  }
  return handles[ordinal];
}

class JpegDecoder {
 public:
  explicit JpegDecoder(Gpu& gpu) : gpu_(gpu), library_(library_on(gpu.info().ordinal)) {}

  Storage decode(std::string_view file, const CodedPicture& picture) {
    // A failure leaves a state of no use.
    std::shared_ptr<nvjpegJpegState> state = std::exchange(state_, nullptr);
    if (!state) {
      nvjpegJpegState_t made = nullptr;
      check_nvjpeg(nvjpeg().create_state(library_, &made));
      state.reset(made, nvjpeg().destroy_state);
      check_nvjpeg(nvjpeg().begin_batches(library_, made, 1, 1, NVJPEG_OUTPUT_YUV));
    }
    YuvPicture planes{.width = picture.width, .height = picture.height, .coding = picture.coding};
    nvjpegImage_t target{};
    for (int i = 0; YuvPlane * plane : {&planes.y, &planes.cb, &planes.cr}) {
      const Storage room = Storage::allocate(
          Shape::image(DType::u8,
                       i == 0 ? picture.width : picture.coding.colour_width(picture.width),
                       i == 0 ? picture.height : picture.coding.colour_height(picture.height), 1),
          gpu_.allocator());
      gpu_.retain(room.arrays.front());
      *plane = {room.view().data, room.view().stride};
      target.channel[i] = room.view().row<unsigned char>(0);
      target.pitch[i++] = room.view().stride;
    }
    const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
    const std::size_t size = file.size();
    check_nvjpeg(
        nvjpeg().decode_batch(library_, state.get(), &bytes, &size, &target, gpu_.stream()));
    Storage image = rgb_on_gpu(gpu_, planes);
    gpu_.finish();
    state_ = std::move(state);
    return image;
  }

 private:
  Gpu& gpu_;
  nvjpegHandle_t library_;
  std::shared_ptr<nvjpegJpegState> state_;
};

class JpegEncoder {
 public:
  explicit JpegEncoder(Gpu& gpu) : stream_(gpu.stream()), library_(library_on(gpu.info().ordinal)) {
    nvjpegEncoderState_t state = nullptr;
    check_nvjpeg(nvjpeg().create_encoder(library_, &state, stream_));
    state_.reset(state, nvjpeg().destroy_encoder);
    nvjpegEncoderParams_t settings = nullptr;
    check_nvjpeg(nvjpeg().create_settings(library_, &settings, stream_));
    settings_.reset(settings, nvjpeg().destroy_settings);
    check_nvjpeg(nvjpeg().set_sampling(settings, NVJPEG_CSS_444, stream_));
  }

  std::string encode(const ConstView& image, int quality) {
    if (quality != quality_) check_nvjpeg(nvjpeg().set_quality(settings_.get(), quality, stream_));
    quality_ = quality;
    const nvjpegImage_t source{{const_cast<unsigned char*>(image.row<unsigned char>(0))},
                               {static_cast<std::size_t>(image.stride)}};
    check_nvjpeg(nvjpeg().encode(library_, state_.get(), settings_.get(), &source,
                                 NVJPEG_INPUT_RGBI, image.width, image.height, stream_));
    std::size_t size = 0;
    check_nvjpeg(nvjpeg().retrieve(library_, state_.get(), nullptr, &size, stream_));
    std::string file(size, '\0');
    check_nvjpeg(nvjpeg().retrieve(library_, state_.get(),
                                   reinterpret_cast<unsigned char*>(file.data()), &size, stream_));
    check(cudaStreamSynchronize(stream_), "encoding a JPEG");
    return file;
  }

 private:
  cudaStream_t stream_;
  nvjpegHandle_t library_;
  std::shared_ptr<nvjpegEncoderState> state_;
  std::shared_ptr<nvjpegEncoderParams> settings_;
  int quality_ = 0;
};

/// Many streams work at once, each with buffers of several times a picture's size that no pool
/// counts. So only a picture that is small beside the GPU's memory is taken.
template <class Work>
auto if_nvjpeg_can(Gpu& gpu, double bytes, const Work& work) -> std::optional<decltype(work())> {
  constexpr double kShare = 128;
  static const bool exists = Library::exists("nvjpeg", NVJPEG_VER_MAJOR);
  if (!exists || !uses_codecs() ||
      bytes * kShare > static_cast<double>(std::min(gpu.info().memory_bytes, memory_budget())))
    return std::nullopt;
  try {
    gpu.make_current();
    return work();
  } catch (const Error&) {
    gpu.abandon();
    return std::nullopt;
  }
}

}  // namespace

std::optional<Storage> Gpu::decode_jpeg(std::string_view file, const CodedPicture& picture) {
  return if_nvjpeg_can(*this, picture.shape().bytes(),
                       [&] { return attachment<JpegDecoder>().decode(file, picture); });
}

std::optional<std::string> Gpu::encode_jpeg(const ConstView& image, int quality) {
  return if_nvjpeg_can(*this, image.bytes(),
                       [&] { return attachment<JpegEncoder>().encode(image, quality); });
}

}  // namespace warplight::cuda

#else

namespace warplight::cuda {

std::optional<Storage> Gpu::decode_jpeg(std::string_view file, const CodedPicture& picture) {
  return Device::decode_jpeg(file, picture);
}

std::optional<std::string> Gpu::encode_jpeg(const ConstView& image, int quality) {
  return Device::encode_jpeg(image, quality);
}

}  // namespace warplight::cuda

#endif
