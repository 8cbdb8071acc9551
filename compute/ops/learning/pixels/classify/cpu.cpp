// Neighbouring pixels mostly go the same way through a tree. So a square of 64 goes through it
// together, as the bits of a word, and one vector comparison at each node parts them.

#include <bit>
#include <cfloat>
#include <span>
#include <vector>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include "compute/core/parallel/parallel.hpp"
#include "compute/ops/learning/pixels/classify/kernels.hpp"

namespace warplight::ops {
namespace {

constexpr int kSide = 8;
constexpr int kPixels = kSide * kSide;

using Bits = std::uint64_t;

struct alignas(64) Square {
  float at[kPixels];

  Bits below(float cut) const {
    Bits bits = 0;
#if defined(__SSE2__)
    const auto four = [&, cuts = _mm_set1_ps(cut)](int i) {
      return _mm_castps_si128(_mm_cmplt_ps(_mm_load_ps(at + i), cuts));
    };
    WARPLIGHT_UNROLL
    for (int i = 0; i < kPixels; i += 16) {
      const __m128i bytes = _mm_packs_epi16(_mm_packs_epi32(four(i), four(i + 4)),
                                            _mm_packs_epi32(four(i + 8), four(i + 12)));
      bits |= static_cast<Bits>(_mm_movemask_epi8(bytes)) << i;
    }
#else
    for (int i = 0; i < kPixels; ++i) bits |= Bits{at[i] < cut} << i;
#endif
    return bits;
  }
};

class Walker {
 public:
  explicit Walker(const VoteOnPixels& job)
      : job_(job), squares_(job.features.count), finite_(job.features.count) {}

  void vote(int left, int top) {
    const FeaturePlanes& features = job_.features;
    std::array<int, kPixels> pixels{};
    for (int i = 0; i < kPixels; ++i) {
      pixels[i] = lesser(top + i / kSide, features.rows - 1) * features.width +
                  lesser(left + i % kSide, features.width - 1);
    }
    for (int feature = 0; feature < features.count; ++feature) {
      Square& square = squares_[feature];
      for (int i = 0; i < kPixels; ++i) square.at[i] = features.at(feature, pixels[i]);
      finite_[feature] = square.below(HUGE_VALF) & ~square.below(-FLT_MAX);
    }
    std::array<Votes, kPixels> sums{};
    for (int tree = 0; tree < job_.trees; ++tree) {
      for (const Party& leaf : walk(job_.nodes + job_.roots[tree])) {
        const Votes votes = job_.votes_of(*leaf.node);
        for (Bits bits = leaf.pixels; bits != 0; bits &= bits - 1)
          sums[std::countr_zero(bits)].add(votes);
      }
    }
    for (int i = 0; i < kPixels; ++i) job_.put(pixels[i], sums[i]);
  }

 private:
  struct Party {
    const PackedNode* node;
    Bits pixels;
  };

  /// The leaves that the square reaches. No branch depends on which way its pixels go.
  std::span<const Party> walk(const PackedNode* tree) {
    unsigned leaves = 0;
    unsigned end = 0;
    const auto send = [&](Party party) {
      forks_[end % forks_.size()] = leaves_[leaves] = party;
      const unsigned has_any = party.pixels != 0 ? 1 : 0;
      const unsigned is_fork = party.node->is_fork() ? 1 : 0;
      end += has_any & is_fork;
      leaves += has_any & ~is_fork;
    };
    send({tree, ~Bits{0}});
    for (unsigned next = 0; next != end; ++next) {
      const PackedNode& node = *forks_[next % forks_.size()].node;
      const Bits pixels = forks_[next % forks_.size()].pixels;
      const Bits finite = finite_[node.term()];
      const Bits lefts = (squares_[node.term()].below(node.cut) & finite) |
                         (~finite & (node.sends_missing_left() ? ~Bits{0} : 0));
      send({&tree[2 * node.pair + 1], pixels & lefts});
      send({&tree[2 * node.pair + 2], pixels & ~lefts});
    }
    return {leaves_.data(), leaves};
  }

  const VoteOnPixels& job_;
  std::vector<Square> squares_;
  std::vector<Bits> finite_;
  // No pixel is in two parties at once.
  std::array<Party, std::size_t{2} * kPixels> forks_{};
  std::array<Party, kPixels + 1> leaves_{};
};

WARPLIGHT_VECTORISED void vote_on_squares(const VoteOnPixels& job, int across, int first, int end) {
  Walker walker(job);
  for (int square = first; square < end; ++square)
    walker.vote(square % across * kSide, square / across * kSide);
}

}  // namespace

void vote_on_cpu(const VoteOnPixels& job) {
  const int across = divide_up(job.features.width, kSide);
  for_each_band(across * divide_up(job.features.rows, kSide), 2000.0 * job.trees,
                [&](int first, int end) { vote_on_squares(job, across, first, end); });
}

}  // namespace warplight::ops
