// crowdsim refuses input that exceeds these limits. docs/files.md states them.
#pragma once
#include <cstddef>
#include <cstdint>

namespace crowdsim {

inline constexpr size_t kMebibyte = size_t{1} << 20;
inline constexpr size_t kLargestScenarioFile = 64 * kMebibyte;
inline constexpr size_t kLargestPlanFile = 256 * kMebibyte;
inline constexpr size_t kLargestListFile = 1024 * kMebibyte;

/// This limits the nesting of brackets, dotted keys and blocks, because the parsing libraries recurse once for each
/// level.
inline constexpr int kDeepestNesting = 32;
/// One shape or drawing may have this many vertices.
inline constexpr size_t kMostVertices = 2'000'000;
/// All layers of a drawing together may have this many vertices, whether the layers are used or not.
inline constexpr size_t kMostDrawnVertices = 10'000'000;
inline constexpr size_t kMostJsonValues = 8'000'000;
inline constexpr double kLargestCoordinate = 1e9;
/// A plan may be this many metres wide and high.
inline constexpr double kLargestExtent = 30'000;
/// A scenario may name no later time than this, in seconds, because steps are counted in 32 bits.
inline constexpr double kLatestTime = 1e7;
/// This limits the number of batches and events, counting their repeats.
inline constexpr size_t kMostScheduled = 2'000'000;

inline constexpr uint64_t kMostPlanPixels = 500'000'000;
/// This limits the number of runs of floor pixels in the rows of a picture.
inline constexpr size_t kMostPictureEdges = 5'000'000;
inline constexpr uint64_t kMostGroundPixels = 5'000'000'000;

}  // namespace crowdsim
