// How a simulation is stepped, and on what.
#pragma once

namespace crowdsim {

inline constexpr int kStepsPerSecond = 60;

/// Where the steps are computed. No choice here changes a result.
struct Compute {
  enum class Backend { kAuto, kCpu, kCuda };
  enum class Simd { kAuto, kAvx2, kOff };
  Backend backend = Backend::kAuto;
  int threads = 0;          ///< 0: every core.
  Simd simd = Simd::kAuto;  ///< The widest vectors to use; kOff is the scalar reference.
};

}  // namespace crowdsim
