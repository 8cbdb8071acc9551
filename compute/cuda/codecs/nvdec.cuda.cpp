// NVDEC is a unit of its own beside the multiprocessors, so it decodes while kernels run. Its
// parser reads the stream's headers on the CPU, and calls back three times: for a new sequence,
// for a picture to decode, and for one to show.

#include <cuda.h>

// This uses the driver's types without declaring them.
// clang-format off
#include <ffnvcodec/dynlink_nvcuvid.h>
// clang-format on

#include "compute/core/error.hpp"
#include "compute/cuda/codecs/codecs.hpp"
#include "compute/cuda/libraries/library.hpp"

namespace warplight::cuda {
namespace {

struct NvdecFunctions {
  Library library{"NVDEC", "nvcuvid", 1};
  tcuvidGetDecoderCaps* get_caps = library.find<tcuvidGetDecoderCaps>("cuvidGetDecoderCaps");
  tcuvidCreateVideoParser* create_parser =
      library.find<tcuvidCreateVideoParser>("cuvidCreateVideoParser");
  tcuvidParseVideoData* parse = library.find<tcuvidParseVideoData>("cuvidParseVideoData");
  tcuvidDestroyVideoParser* destroy_parser =
      library.find<tcuvidDestroyVideoParser>("cuvidDestroyVideoParser");
  tcuvidCreateDecoder* create_decoder = library.find<tcuvidCreateDecoder>("cuvidCreateDecoder");
  tcuvidDecodePicture* decode = library.find<tcuvidDecodePicture>("cuvidDecodePicture");
  tcuvidGetDecodeStatus* get_status = library.find<tcuvidGetDecodeStatus>("cuvidGetDecodeStatus");
  tcuvidMapVideoFrame64* map = library.find<tcuvidMapVideoFrame64>("cuvidMapVideoFrame64");
  tcuvidUnmapVideoFrame64* unmap = library.find<tcuvidUnmapVideoFrame64>("cuvidUnmapVideoFrame64");
  tcuvidDestroyDecoder* destroy_decoder = library.find<tcuvidDestroyDecoder>("cuvidDestroyDecoder");
};

const NvdecFunctions& nvdec() {
  static const NvdecFunctions functions;
  return functions;
}

void check_nvdec(CUresult status, std::string_view doing) {
  if (status != CUDA_SUCCESS)
    throw Error("NVDEC failed with status {} while {}", static_cast<int>(status), doing);
}

class Nvdec final : public VideoDecoder {
 public:
  Nvdec(const DeviceInfo& info, cudaVideoCodec codec, const CodedPicture& picture)
      : gpu_(info, Priority::high), picture_(picture) {
    CUVIDPARSERPARAMS parameters{};
    parameters.CodecType = codec;
    parameters.ulMaxNumDecodeSurfaces = 1;  // Until the first sequence says how many it needs.
    parameters.ulMaxDisplayDelay = kPicturesAhead;
    parameters.pUserData = this;
    parameters.pfnSequenceCallback = callback<CUVIDEOFORMAT, &Nvdec::begin_sequence>;
    parameters.pfnDecodePicture = callback<CUVIDPICPARAMS, &Nvdec::decode>;
    parameters.pfnDisplayPicture = callback<CUVIDPARSERDISPINFO, &Nvdec::display>;
    check_nvdec(nvdec().create_parser(&parser_, &parameters), "starting");
  }

  ~Nvdec() override {
    static_cast<void>(cudaSetDevice(gpu_.info().ordinal));
    nvdec().destroy_parser(parser_);
    if (decoder_ != nullptr) nvdec().destroy_decoder(decoder_);
  }

  Nvdec(const Nvdec&) = delete;
  Nvdec& operator=(const Nvdec&) = delete;

  void feed(std::string_view packet, std::int64_t stamp, const Show& show) override {
    gpu_.make_current();
    stamp_ = stamp;
    show_ = &show;
    CUVIDSOURCEDATAPACKET data{
        .flags = packet.empty() ? CUVID_PKT_ENDOFSTREAM : CUVID_PKT_ENDOFPICTURE,
        .payload_size = packet.size(),
        .payload = reinterpret_cast<const unsigned char*>(packet.data())};
    const CUresult status = nvdec().parse(parser_, &data);
    if (failure_) std::rethrow_exception(failure_);
    check_nvdec(status, "reading the stream");
  }

 private:
  /// So many are being decoded while one is shown, which keeps the unit busy.
  static constexpr int kPicturesAhead = 4;

  /// No exception may pass through the parser, which is C.
  template <class Argument, int (Nvdec::*Handler)(Argument&)>
  static int callback(void* self, Argument* argument) {
    auto& decoder = *static_cast<Nvdec*>(self);
    try {
      return decoder.failure_ ? 0 : (decoder.*Handler)(*argument);
    } catch (...) {
      decoder.failure_ = std::current_exception();
      return 0;
    }
  }

  /// Returns how many surfaces there are to decode into.
  int begin_sequence(CUVIDEOFORMAT& format) {
    const auto& area = format.display_area;
    const int surfaces = format.min_num_decode_surfaces + kPicturesAhead;
    if (area.right - area.left != picture_.width || area.bottom - area.top != picture_.height ||
        format.chroma_format != cudaVideoChromaFormat_420 ||
        format.bit_depth_luma_minus8 + 8 != picture_.coding.bits ||
        (decoder_ != nullptr && surfaces > std::ssize(stamps_)))
      throw Error("the stream changes its form");
    if (decoder_ != nullptr) return static_cast<int>(stamps_.size());

    constexpr int kOutputSurfaces = 2;
    room_ = DevicePool::reserve(gpu_.info().ordinal,
                                (surfaces + kOutputSurfaces) *
                                    packed_bytes(picture_.width, picture_.height, picture_.coding));
    CUVIDDECODECREATEINFO wanted{};
    wanted.ulWidth = wanted.ulMaxWidth = format.coded_width;
    wanted.ulHeight = wanted.ulMaxHeight = format.coded_height;
    wanted.ulNumDecodeSurfaces = surfaces;
    wanted.CodecType = format.codec;
    wanted.ChromaFormat = format.chroma_format;
    wanted.ulCreationFlags = cudaVideoCreate_PreferCUVID;
    wanted.bitDepthMinus8 = format.bit_depth_luma_minus8;
    wanted.display_area = {static_cast<short>(area.left), static_cast<short>(area.top),
                           static_cast<short>(area.right), static_cast<short>(area.bottom)};
    wanted.OutputFormat =
        picture_.coding.bits > 8 ? cudaVideoSurfaceFormat_P016 : cudaVideoSurfaceFormat_NV12;
    wanted.DeinterlaceMode = cudaVideoDeinterlaceMode_Weave;
    wanted.ulTargetWidth = picture_.width;
    wanted.ulTargetHeight = picture_.height;
    wanted.ulNumOutputSurfaces = kOutputSurfaces;
    check_nvdec(nvdec().create_decoder(&decoder_, &wanted), "starting");
    stamps_.resize(surfaces);
    return surfaces;
  }

  /// The parser's own timestamps follow the order of showing, and so slip if it leaves a picture
  /// out. A stamp that stays with its surface cannot.
  int decode(CUVIDPICPARAMS& picture) {
    if (picture.second_field == 0) stamps_.at(picture.CurrPicIdx) = stamp_;
    check_nvdec(nvdec().decode(decoder_, &picture), "decoding");
    return 1;
  }

  int display(CUVIDPARSERDISPINFO& picture) {
    (*show_)(stamps_.at(picture.picture_index), [&] { return rgb_of(picture); });
    return 1;
  }

  Storage rgb_of(const CUVIDPARSERDISPINFO& shown) {
    CUVIDPROCPARAMS parameters{};
    parameters.progressive_frame = 1;
    parameters.output_stream = gpu_.stream();
    unsigned long long address = 0;
    unsigned pitch = 0;
    check_nvdec(nvdec().map(decoder_, shown.picture_index, &address, &pitch, &parameters),
                "fetching a picture");
    const std::shared_ptr<void> mapping(nullptr, [&](void*) { nvdec().unmap(decoder_, address); });
    CUVIDGETDECODESTATUS status{};
    if (nvdec().get_status(decoder_, shown.picture_index, &status) == CUDA_SUCCESS &&
        status.decodeStatus >= cuvidDecodeStatus_Error)
      throw Error("a picture is damaged");

    // Cb and Cr take turns in one plane below Y. Deep samples have their bits at the top of a u16.
    YuvCoding coding = picture_.coding;
    const int sample = coding.bits > 8 ? 2 : 1;
    coding.spare_bits = 8 * sample - coding.bits;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver gives addresses as numbers
    const auto* y = reinterpret_cast<const std::byte*>(address);
    const std::byte* colour = y + std::size_t{pitch} * picture_.height;
    Storage image = rgb_on_gpu(gpu_, {{y, pitch},
                                      {colour, pitch, 2},
                                      {colour + sample, pitch, 2},
                                      picture_.width,
                                      picture_.height,
                                      coding});
    gpu_.finish();
    return image;
  }

  Gpu gpu_;
  CodedPicture picture_;
  CUvideoparser parser_ = nullptr;
  CUvideodecoder decoder_ = nullptr;
  std::shared_ptr<const void> room_;
  std::vector<std::int64_t> stamps_;  // By surface.
  std::int64_t stamp_ = 0;
  const Show* show_ = nullptr;
  std::exception_ptr failure_;
};

}  // namespace

std::unique_ptr<VideoDecoder> Gpu::open_video_decoder(VideoCodec codec,
                                                      const CodedPicture& picture) const {
  const YuvCoding& coding = picture.coding;
  if (!uses_codecs() || !coding.halves_x || !coding.halves_y || picture.width % 2 != 0 ||
      picture.height % 2 != 0 || !Library::exists("nvcuvid", 1))
    return nullptr;
  make_current();
  CUVIDDECODECAPS caps{};
  caps.eCodecType = codec == VideoCodec::h264 ? cudaVideoCodec_H264 : cudaVideoCodec_HEVC;
  caps.eChromaFormat = cudaVideoChromaFormat_420;
  caps.nBitDepthMinus8 = coding.bits - 8;
  if (nvdec().get_caps(&caps) != CUDA_SUCCESS || caps.bIsSupported == 0 ||
      picture.width < caps.nMinWidth || std::cmp_greater(picture.width, caps.nMaxWidth) ||
      picture.height < caps.nMinHeight || std::cmp_greater(picture.height, caps.nMaxHeight))
    return nullptr;
  return std::make_unique<Nvdec>(info(), caps.eCodecType, picture);
}

}  // namespace warplight::cuda
