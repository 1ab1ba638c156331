#pragma once
#include <cstdint>

namespace crowdsim {

/// This index stands for no element at all.
inline constexpr uint32_t kNone = 0xFFFFFFFF;

}  // namespace crowdsim
