#include "compute/user/vocabulary.hpp"

#include <algorithm>

#include "compute/core/text/text.hpp"

namespace warplight::user {

WordClass class_of(std::string_view word) {
  static const std::vector<std::string> keywords = words_in(
      "asm auto break case class const constexpr continue default do else enum extern false for if "
      "inline namespace nullptr private public reinterpret_cast return sizeof static static_assert "
      "static_cast struct switch template true typename using volatile while");
  static const std::vector<std::string> types = words_in(
      "bool char double float float2 float3 float4 int long short unsigned void Input Output Real "
      "Texture Volume");
  static const std::vector<std::string> of_cuda =
      words_in("blockDim blockIdx gridDim threadIdx tex2D tex3D atomicAdd BLOCK_X BLOCK_Y");
  const auto is_among = [&](const std::vector<std::string>& words) {
    return std::ranges::find(words, word) != words.end();
  };
  if (is_among(keywords)) return WordClass::keyword;
  if (is_among(types)) return WordClass::type;
  return word.starts_with("__") || is_among(of_cuda) ? WordClass::of_cuda : WordClass::name;
}

}  // namespace warplight::user
