#include "compute/cuda/codecs/codecs.hpp"

#if __has_include(<nvjpeg.h>)

#include <condition_variable>

#include <nvjpeg.h>

#include "compute/core/error.hpp"
#include "compute/cuda/libraries/library.hpp"

namespace warplight::cuda {
namespace {

struct NvjpegFunctions {
  Library library{"nvJPEG", "nvjpeg", NVJPEG_VER_MAJOR};
  WARPLIGHT_IMPORT(create, nvjpegCreateSimple);
  WARPLIGHT_IMPORT(count_units, nvjpegGetHardwareDecoderInfo);
  WARPLIGHT_IMPORT(create_state, nvjpegJpegStateCreate);
  WARPLIGHT_IMPORT(decode, nvjpegDecode);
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

/// nvJPEG on one GPU, which all its streams share and nobody destroys. It takes the card's own JPEG
/// units where there are any, and otherwise shares the work between the calling thread and kernels.
class Nvjpeg {
 public:
  static Nvjpeg& on(const Gpu& gpu) {
    static std::mutex mutex;
    static auto* const all = new std::map<int, Nvjpeg>;
    const std::scoped_lock lock(mutex);
    return (*all)[gpu.info().ordinal];
  }

  Nvjpeg() {
    check_nvjpeg(nvjpeg().create(&handle_));
    unsigned units = 0;
    unsigned cores = 0;
    // A state on such a unit takes a tenth of a second to make, and more would only queue.
    if (nvjpeg().count_units(handle_, &units, &cores) == NVJPEG_STATUS_SUCCESS && units > 0)
      unmade_ = static_cast<int>(units) + 1;
  }

  nvjpegHandle_t handle() const { return handle_; }

  /// Waits until one is free. It is free again once the pointer has gone.
  std::shared_ptr<nvjpegJpegState> borrow_state() {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return !idle_.empty() || unmade_ > 0; });
    if (idle_.empty()) {
      nvjpegJpegState_t made = nullptr;
      check_nvjpeg(nvjpeg().create_state(handle_, &made));
      idle_.push_back(made);
      --unmade_;
    }
    nvjpegJpegState_t state = idle_.back();
    idle_.pop_back();
    return {state, [this](nvjpegJpegState_t done) {
              const std::scoped_lock giving_back(mutex_);
              idle_.push_back(done);
              freed_.notify_one();
            }};
  }

 private:
  nvjpegHandle_t handle_ = nullptr;
  std::mutex mutex_;
  std::condition_variable freed_;
  std::vector<nvjpegJpegState_t> idle_;
  int unmade_ = INT32_MAX;
};

Storage decode_on(Gpu& gpu, std::string_view file, const CodedPicture& picture) {
  YuvPicture planes{.width = picture.width, .height = picture.height, .coding = picture.coding};
  nvjpegImage_t target{};
  for (int i = 0; YuvPlane * plane : {&planes.y, &planes.cb, &planes.cr}) {
    const Storage room = Storage::allocate(
        Shape::image(DType::u8, i == 0 ? picture.width : picture.coding.colour_width(picture.width),
                     i == 0 ? picture.height : picture.coding.colour_height(picture.height), 1),
        gpu.allocator());
    gpu.retain(room.arrays.front());
    *plane = {room.view().data, room.view().stride};
    target.channel[i] = room.view().row<unsigned char>(0);
    target.pitch[i++] = room.view().stride;
  }
  Nvjpeg& library = Nvjpeg::on(gpu);
  const std::shared_ptr<nvjpegJpegState> state = library.borrow_state();
  gpu.retain(state);
  check_nvjpeg(nvjpeg().decode(library.handle(), state.get(),
                               reinterpret_cast<const unsigned char*>(file.data()), file.size(),
                               NVJPEG_OUTPUT_YUV, &target, gpu.stream()));
  Storage image = rgb_on_gpu(gpu, planes);
  gpu.finish();
  return image;
}

class JpegEncoder {
 public:
  explicit JpegEncoder(Gpu& gpu) : stream_(gpu.stream()), library_(Nvjpeg::on(gpu).handle()) {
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
                       [&] { return decode_on(*this, file, picture); });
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
