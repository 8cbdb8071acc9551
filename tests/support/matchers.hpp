#pragma once

#include <gmock/gmock.h>

namespace warplight {

using ::testing::AllOf, ::testing::Contains, ::testing::ContainsRegex, ::testing::DoubleEq,
    ::testing::DoubleNear, ::testing::Each, ::testing::ElementsAre, ::testing::FieldsAre,
    ::testing::HasSubstr, ::testing::IsEmpty, ::testing::IsNan, ::testing::IsSubsetOf,
    ::testing::IsSupersetOf, ::testing::Not, ::testing::Pointwise, ::testing::StartsWith;

}  // namespace warplight
