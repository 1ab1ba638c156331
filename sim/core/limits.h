// What crowdsim refuses to read. docs/files.md states these.
#pragma once
#include <cstddef>
#include <cstdint>

namespace crowdsim {

inline constexpr size_t kMebibyte = size_t{1} << 20;
inline constexpr size_t kLargestScenarioFile = 64 * kMebibyte;
inline constexpr size_t kLargestPlanFile = 256 * kMebibyte;
inline constexpr size_t kLargestListFile = 1024 * kMebibyte;

/// Of brackets, dotted keys and blocks. The libraries recurse that deep.
inline constexpr int kDeepestNesting = 32;
/// In one shape or drawing.
inline constexpr size_t kMostVertices = 2'000'000;
/// On all layers of a drawing, whether they are used or not.
inline constexpr size_t kMostDrawnVertices = 10'000'000;
inline constexpr size_t kMostJsonValues = 8'000'000;
inline constexpr double kLargestCoordinate = 1e9;
/// Of a plan, in metres.
inline constexpr double kLargestExtent = 30'000;
/// The latest time that a scenario may name, in seconds: steps are counted in 32 bits.
inline constexpr double kLatestTime = 1e7;
/// Batches and events, with their repeats.
inline constexpr size_t kMostScheduled = 2'000'000;

inline constexpr uint64_t kMostPlanPixels = 500'000'000;
/// Stretches of floor in a picture's rows.
inline constexpr size_t kMostPictureEdges = 5'000'000;
inline constexpr uint64_t kMostGroundPixels = 5'000'000'000;

}  // namespace crowdsim
